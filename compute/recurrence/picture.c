#include "recurrence/picture.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define OVERVIEW_PIXELS 2048

/* The overview still serves when its pixels are this much larger than the screen's. */
#define MOST_STRETCH 1.25

/* Counts of 1s in pixels of 2^shift cells, from cell (x_first, y_first) on. */
typedef struct
{
  gsize x_first, y_first, columns, rows;
  guint shift_x, shift_y;
  guint32 *points;
  gsize pitch;
} Grid;

typedef struct
{
  RecurrenceShape shape;
  RecurrencePlot plot;
  Grid overview;
} Density;

/* What one pixel of a region takes from a grid along one axis: the grid's pixels `first` to `last`,
 * of which it covers only a share at either end. */
typedef struct
{
  gsize first, last;
  double first_share, last_share;
  double present; /* The vectors in it that are not missing. */
} Footprint;

static guint
get_overview_shift (gsize cells)
{
  guint shift = 0;

  while ((cells - 1) >> shift >= OVERVIEW_PIXELS)
    shift++;
  return shift;
}

RecurrenceWanted
recurrence_want_overview (const RecurrenceShape *shape)
{
  return (RecurrenceWanted){ TRUE, TRUE, get_overview_shift (shape->width),
                             get_overview_shift (shape->height) };
}

static double
get_share (const Footprint *footprint, gsize index)
{
  if (index == footprint->first)
    return footprint->first_share;
  return index == footprint->last ? footprint->last_share : 1;
}

/* `kinds` and `first` count from the grid's first cell, and it has `extent` cells. */
static Footprint *
make_footprints (const guint8 *kinds, gsize extent, guint shift, gsize first, gsize cells,
                 guint pixels)
{
  Footprint *footprints = g_new (Footprint, pixels);
  const gsize size = (gsize) 1 << shift;

  for (gsize p = 0; p < pixels; p++)
    {
      /* Whole cells, so that none is blurred over two pixels. */
      const gsize begin = first + p * cells / pixels, end = first + (p + 1) * cells / pixels;
      Footprint *footprint = &footprints[p];

      *footprint = (Footprint){ begin >> shift, (end - 1) >> shift };
      for (gsize index = footprint->first; index <= footprint->last; index++)
        {
          const gsize low = index * size, high = MIN (low + size, extent);
          const double share =
              (double) (MIN (high, end) - MAX (low, begin)) / (double) (high - low);
          gsize present = 0;

          for (gsize v = low; v < high; v++)
            present += kinds[v] != RECURRENCE_VECTOR_MISSING;
          footprint->present += share * (double) present;
          footprint->last_share = share;
          if (index == footprint->first)
            footprint->first_share = share;
        }
    }
  return footprints;
}

static void
resample (const RecurrenceSpace *space, const Grid *grid, const AssayRegion *region, float *values)
{
  g_autofree Footprint *across =
      make_footprints (space->x.kinds + grid->x_first, grid->columns, grid->shift_x,
                       region->column - grid->x_first, region->columns, region->width);
  g_autofree Footprint *up =
      make_footprints (space->y.kinds + grid->y_first, grid->rows, grid->shift_y,
                       region->row - grid->y_first, region->rows, region->height);
  const gsize first = across[0].first, end = across[region->width - 1].last + 1;
  g_autofree double *sums = g_new (double, end);

  for (const Footprint *y = up; y < up + region->height; y++)
    {
      memset (sums + first, 0, (end - first) * sizeof *sums);
      for (gsize row = y->first; row <= y->last; row++)
        {
          const guint32 *points = grid->points + row * grid->pitch;
          const double share = get_share (y, row);

          for (gsize column = first; column < end; column++)
            sums[column] += points[column] * share;
        }

      for (const Footprint *x = across; x < across + region->width; x++)
        {
          const double cells = x->present * y->present;
          double points = sums[x->first] * x->first_share
                          + sums[x->last] * (x->last > x->first ? x->last_share : 0);

          for (gsize column = x->first + 1; column < x->last; column++)
            points += sums[column];
          *values++ = cells > 0 ? (float) MIN (points / cells, 1) : NAN;
        }
    }
}

static gboolean
take_picture (gpointer data, gsize plot, RecurrenceCounts *counts, GError **error)
{
  Grid *grid = data;

  grid->points = g_steal_pointer (&counts->picture);
  grid->pitch = counts->picture_width;
  return TRUE;
}

static gboolean
is_fine_enough (guint shift, gsize cells, guint pixels)
{
  return shift == 0 || ldexp (pixels, (int) shift) <= MOST_STRETCH * (double) cells;
}

static guint
get_fine_shift (guint shift, gsize cells, guint pixels)
{
  while ((gsize) pixels << shift > cells)
    shift--;
  return shift;
}

static gboolean
render_density (gconstpointer data, const AssayRegion *region, float *values, AssayJob *job,
                GError **error)
{
  const Density *self = data;
  const Grid *overview = &self->overview;

  if (is_fine_enough (overview->shift_x, region->columns, region->width)
      && is_fine_enough (overview->shift_y, region->rows, region->height))
    {
      resample (self->shape.space, overview, region, values);
      return TRUE;
    }

  Grid grid = { region->column,
                region->row,
                region->columns,
                region->rows,
                get_fine_shift (overview->shift_x, region->columns, region->width),
                get_fine_shift (overview->shift_y, region->rows, region->height) };
  const RecurrenceWanted wanted = { FALSE, TRUE, grid.shift_x, grid.shift_y };
  RecurrenceShape shape = self->shape;
  RecurrencePlot plot = self->plot;

  shape.width = grid.columns;
  shape.height = grid.rows;
  shape.symmetric = FALSE;
  plot.x_first = grid.x_first;
  plot.y_first = grid.y_first;
  if (!recurrence_count (job, &shape, &wanted, &plot, 1, take_picture, &grid, error))
    return FALSE;

  resample (shape.space, &grid, region, values);
  g_free (grid.points);
  return TRUE;
}

static void
density_free (gpointer data)
{
  Density *self = data;

  recurrence_space_unref ((RecurrenceSpace *) self->shape.space);
  if (self->shape.joint != NULL)
    recurrence_space_unref ((RecurrenceSpace *) self->shape.joint);
  g_free (self->overview.points);
  g_free (self);
}

AssayRaster *
recurrence_density_raster_new (AssayRasterInfo info, const AssayJob *job,
                               const RecurrenceShape *shape, const RecurrencePlot *plot,
                               RecurrenceCounts *counts)
{
  const RecurrenceWanted wanted = recurrence_want_overview (shape);
  Density *self = g_new (Density, 1);

  *self = (Density){ *shape,
                     *plot,
                     { 0, 0, shape->width, shape->height, wanted.shift_x, wanted.shift_y } };
  take_picture (&self->overview, 0, counts, NULL);
  recurrence_space_ref (shape->space);
  if (shape->joint != NULL)
    recurrence_space_ref (shape->joint);

  info.label = _ ("Share of recurrences");
  info.low = 0;
  info.high = 1;
  info.palette = ASSAY_PALETTE_INK;
  return assay_raster_new (&info, job, render_density, self, density_free);
}
