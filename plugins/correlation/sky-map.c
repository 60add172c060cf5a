#include "sky-map.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "base/select.h"

#define DEGREE (G_PI / 180)

/* A field with no wider gap in RA goes all the way round. */
#define SMALLEST_GAP 10

/* A plain map stretches RA by at most a tenth. */
#define PLAIN_DEC 25
#define PLAIN_WIDTH 40

#define LAMBERT_WIDTH 150
#define LAMBERT_HEIGHT 120
#define POLAR_DEC 60

#define LINES_ACROSS 8
#define LINE_STEPS 90
#define SMALLEST_SPAN 1e-7

double
sky_map_wrap (double ra)
{
  const double rest = fmod (ra, 360);

  return rest < 0 ? rest + 360 : rest;
}

/* The rest of the circle, beside the widest gap. */
static Range
find_ra_range (double *ra, gsize n)
{
  for (gsize i = 0; i < n; i++)
    ra[i] = sky_map_wrap (ra[i]);
  assay_sort (ra, n);

  Range range = { ra[0], ra[n - 1] };

  for (gsize i = 1; i < n; i++)
    if (ra[i - 1] + 360 - ra[i] < range.high - range.low)
      range = (Range){ ra[i], ra[i - 1] + 360 };
  return range.high - range.low > 360 - SMALLEST_GAP ? (Range){ 0, 360 } : range;
}

SkyMap
sky_map_frame (double *ra, const double *dec, gsize n)
{
  SkyMap map = { MAP_LAMBERT, find_ra_range (ra, n), { 90, -90 } };

  for (gsize i = 0; i < n; i++)
    map.dec = (Range){ MIN (map.dec.low, dec[i]), MAX (map.dec.high, dec[i]) };
  map.centre_ra = (map.ra.low + map.ra.high) / 2;
  map.centre_dec = (map.dec.low + map.dec.high) / 2;

  const double width = map.ra.high - map.ra.low, farthest = MAX (-map.dec.low, map.dec.high);

  if (width <= PLAIN_WIDTH && farthest <= PLAIN_DEC)
    map.kind = MAP_PLAIN;
  else if (width > LAMBERT_WIDTH && map.dec.low * map.dec.high > 0 && farthest > POLAR_DEC)
    map.centre_dec = copysign (90, map.centre_dec);
  else if (width > LAMBERT_WIDTH || map.dec.high - map.dec.low > LAMBERT_HEIGHT)
    map.kind = MAP_HAMMER;
  return map;
}

/* `east` is the RA from the centre's, within ±180. */
static void
project_offset (const SkyMap *self, double east, double dec, double *x, double *y)
{
  if (self->kind == MAP_PLAIN)
    {
      *x = self->centre_ra + east;
      *y = dec;
      return;
    }

  /* Hammer's map is Lambert's about the equator, of half the longitude, and twice as wide. */
  const double stretch = self->kind == MAP_HAMMER ? 2 : 1;
  const double tilt = self->kind == MAP_HAMMER ? 0 : self->centre_dec * DEGREE;
  const double turn = east * DEGREE / stretch, up = sin (dec * DEGREE), out = cos (dec * DEGREE);
  const double nearness = 1 + sin (tilt) * up + cos (tilt) * out * cos (turn);
  const double scale = sqrt (2 / MAX (nearness, 1e-12)) / DEGREE;

  *x = stretch * scale * out * sin (turn);
  *y = scale * (cos (tilt) * up - sin (tilt) * out * cos (turn));
}

void
sky_map_project (const SkyMap *self, double ra, double dec, double *x, double *y)
{
  project_offset (self, sky_map_wrap (sky_map_wrap (ra) - self->centre_ra + 180) - 180, dec, x, y);
}

/* Meridians and parallels, and the ends where their labels stand. */
typedef struct
{
  const SkyMap *map;
  Range east, dec; /* Where they run. */
  GArray *lines[2], *ends[4];
  GPtrArray *labels;
} Graticule;

static double
choose_step (double span)
{
  static const double steps[] = { 1, 2, 5, 10, 15, 30, 60 };
  const double least = MAX (span, SMALLEST_SPAN) / LINES_ACROSS;
  const double unit = MIN (pow (10, floor (log10 (least))), 1);
  gsize k = 0;

  while (k + 1 < G_N_ELEMENTS (steps) && steps[k] * unit < least)
    k++;
  return steps[k] * unit;
}

/* A line runs between two places, each an offset in RA and a Dec. */
static void
locate (const Graticule *self, const double from[2], const double to[2], double share,
        double place[2])
{
  project_offset (self->map, from[0] + share * (to[0] - from[0]),
                  from[1] + share * (to[1] - from[1]), &place[0], &place[1]);
}

/* The label stands beyond the share `labelled` of the way; NaN for none. */
static void
add_line (Graticule *self, const double from[2], const double to[2], double labelled, double value)
{
  double place[4];

  for (int step = 0; step <= LINE_STEPS + 1; step++)
    {
      locate (self, from, to, step <= LINE_STEPS ? (double) step / LINE_STEPS : NAN, place);
      for (int k = 0; k < 2; k++)
        g_array_append_val (self->lines[k], place[k]);
    }

  locate (self, from, to, labelled - 1.0 / LINE_STEPS, place);
  locate (self, from, to, labelled, place + 2);
  for (int k = 0; k < 4; k++)
    g_array_append_val (self->ends[k], place[k]);

  /* A sign tells a parallel from a meridian. */
  const char *plus = from[1] == to[1] && value > 0 ? "+" : "";
  const AssayText size = assay_format_rounded (fabs (value), 12);
  g_ptr_array_add (self->labels, g_strdup_printf ("%s%s°", value < 0 ? "−" : plus, size.text));
}

static void
add_meridians (Graticule *self, double step)
{
  const SkyMap *map = self->map;
  const gboolean whole = self->east.high - self->east.low >= 360;
  const gint64 first = (gint64) ceil ((map->centre_ra + self->east.low) / step);
  const gint64 last = (gint64) floor ((map->centre_ra + self->east.high) / step);

  /* Labels stand at the end where the lines are farther apart. */
  const gboolean northwards = map->kind == MAP_LAMBERT && map->centre_dec < -POLAR_DEC;

  for (gint64 k = first; k <= last; k++)
    {
      const double east = (double) k * step - map->centre_ra;
      const double north[] = { east, self->dec.high }, south[] = { east, self->dec.low };

      if (!whole || fabs (east) < 180 || (map->kind == MAP_LAMBERT && k == first))
        add_line (self, northwards ? south : north, northwards ? north : south,
                  map->kind == MAP_HAMMER ? 0.5 : 1, sky_map_wrap ((double) k * step));
    }
}

static void
add_parallels (Graticule *self, double step)
{
  for (gint64 k = (gint64) ceil (self->dec.low / step); (double) k * step <= self->dec.high; k++)
    {
      const double dec = (double) k * step;

      if (fabs (dec) < 90)
        add_line (self, (double[]){ self->east.low, dec }, (double[]){ self->east.high, dec }, 1,
                  dec);
    }
}

static void
add_outline (Graticule *self)
{
  for (int side = -1; side <= 1; side += 2)
    add_line (self, (double[]){ 180.0 * side, -90 }, (double[]){ 180.0 * side, 90 }, NAN, 0);
}

static AssayColumn *
take_column (GArray *array)
{
  const gsize n = array->len;

  return assay_column_new_numbers ("", NULL, (gpointer) g_array_free (array, FALSE), n);
}

static void
draw_lines (Graticule *self)
{
  const SkyMap *map = self->map;
  const double width = map->ra.high - map->ra.low, height = map->dec.high - map->dec.low;

  if (map->kind == MAP_HAMMER)
    {
      self->east = (Range){ -180, 180 };
      self->dec = (Range){ -90, 90 };
      add_parallels (self, 30);
      add_meridians (self, 60);
      add_outline (self);
      return;
    }

  /* The lines stand out a little from the field, and make cells that are about square. */
  const gboolean polar = fabs (map->centre_dec) == 90;
  const double shrinking = MAX (cos (map->centre_dec * DEGREE), 0.01);
  const double size = MAX (MAX (polar ? 2 * height : height, width * shrinking), SMALLEST_SPAN);
  const double reach = polar ? 180 : MIN (width / 2 + 0.04 * size / shrinking, 180);

  self->east = (Range){ -reach, reach };
  self->dec =
      (Range){ MAX (map->dec.low - 0.04 * size, -90), MIN (map->dec.high + 0.04 * size, 90) };
  add_meridians (self, polar ? 30 : MIN (choose_step (size / shrinking), choose_step (8 * reach)));
  add_parallels (self,
                 MIN (choose_step (size), choose_step (2 * (self->dec.high - self->dec.low))));
}

static void
add_graticule (const SkyMap *map, AssayFigure *figure)
{
  Graticule graticule = { map };
  g_autoptr (GPtrArray) labels = graticule.labels = g_ptr_array_new_with_free_func (g_free);

  for (int k = 0; k < 2; k++)
    graticule.lines[k] = g_array_new (FALSE, FALSE, sizeof (double));
  for (int k = 0; k < 4; k++)
    graticule.ends[k] = g_array_new (FALSE, FALSE, sizeof (double));
  draw_lines (&graticule);

  g_autoptr (AssayColumn) x = take_column (graticule.lines[0]);
  g_autoptr (AssayColumn) y = take_column (graticule.lines[1]);
  g_autoptr (AssayColumn) x0 = take_column (graticule.ends[0]);
  g_autoptr (AssayColumn) y0 = take_column (graticule.ends[1]);
  g_autoptr (AssayColumn) x1 = take_column (graticule.ends[2]);
  g_autoptr (AssayColumn) y1 = take_column (graticule.ends[3]);
  g_autoptr (AssayColumn) texts =
      assay_column_new_texts ("", (const char *const *) labels->pdata, labels->len);

  assay_figure_add_layer (
      figure, 0,
      &(AssayLayer){ ASSAY_LAYER_LINE, NULL, ASSAY_COLOUR_MUTED, .x = x, .y = y, .inert = TRUE });
  assay_figure_add_layer (figure, 0,
                          &(AssayLayer){ ASSAY_LAYER_SEGMENTS, NULL, ASSAY_COLOUR_MUTED, .x = x0,
                                         .y = y0, .x_high = x1, .y_high = y1, .labels = texts,
                                         .inert = TRUE });
}

void
sky_map_add_panel (const SkyMap *self, AssayFigure *figure)
{
  static const char *const titles[] = {
    [MAP_LAMBERT] = N_ ("RA and Dec, in Lambert's equal-area projection"),
    [MAP_HAMMER] = N_ ("RA and Dec, in Hammer's equal-area projection"),
  };
  const gboolean plain = self->kind == MAP_PLAIN;
  const AssayAxis x = { _ ("RA"), "deg", .reversed = TRUE, .hidden = !plain, .period = 360 };
  const AssayAxis y = { _ ("Dec"), "deg", .hidden = !plain };
  AssayPanel panel = { .title = plain ? NULL : _ (titles[self->kind]), .square = TRUE };

  panel.x_axis = assay_figure_add_axis (figure, &x);
  panel.y_axis = assay_figure_add_axis (figure, &y);
  assay_figure_add_panel (figure, &panel);
  if (!plain)
    add_graticule (self, figure);
}
