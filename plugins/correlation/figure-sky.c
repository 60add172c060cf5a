/* The sky map: the data over the randoms, with the patches in colour. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "figures.h"
#include "sky-map.h"

/* The rows of each catalogue by which the map is framed. */
#define FRAMING_ROWS ((gsize) 16384)

/* More would show the footprint no better. */
#define MOST_RANDOMS ((gsize) 1 << 20)

/* The grey of more randoms than this is paled, or their crowd would be as dark as the data. */
#define FEW_RANDOMS 15000.0
#define PALEST 0.2

/* The palette's first, which all eyes tell apart. */
#define PATCH_COLOURS 6

enum
{
  CELL_X,
  CELL_Y,
  CELL_RA, /* This and the next two are for the pointer. */
  CELL_DEC,
  CELL_PATCH,
  CELL_COLOUR,
  CELL_STRENGTH,
  CELL_ROW,
  N_CELLS
};

typedef struct
{
  const Study *study;
  SkyMap map;
  guint *colours; /* Of each patch. */

  /* The current layer. */
  const Catalogue *catalogue;
  gsize n;
  double *cells[N_CELLS];
} Drawing;

/* Of the k-th of `n` evenly spread rows. */
static double
get_degrees (const Catalogue *catalogue, Role role, gsize k, gsize n)
{
  const double degrees = catalogue_peek (catalogue, role)[k * catalogue->n / n]
                         * angle_unit_degrees (catalogue->layout.units[role]);

  return isfinite (degrees) ? degrees : 0;
}

static SkyMap
frame (const Study *study)
{
  g_autofree double *ra = g_new (double, N_SLOTS *FRAMING_ROWS);
  g_autofree double *dec = g_new (double, N_SLOTS *FRAMING_ROWS);
  gsize n = 0;

  for (Slot slot = 0; slot < N_SLOTS; slot++)
    {
      const Catalogue *catalogue = study->catalogues[slot];
      const gsize rows = catalogue != NULL ? MIN (catalogue->n, FRAMING_ROWS) : 0;

      for (gsize k = 0; k < rows; k++, n++)
        {
          ra[n] = get_degrees (catalogue, ROLE_RA, k, rows);
          dec[n] = get_degrees (catalogue, ROLE_DEC, k, rows);
        }
    }
  return sky_map_frame (ra, dec, n);
}

/* Each patch in turn takes the colour whose nearest patch is the farthest. */
static guint *
colour_patches (const Study *study)
{
  const Catalogue *randoms = study->catalogues[SLOT_RANDOMS];
  const gsize rows = MIN (randoms->n, MOST_RANDOMS);
  g_autofree double (*centres)[4] = g_malloc0_n (study->n_patches, sizeof *centres);
  guint *colours = g_new0 (guint, study->n_patches);

  for (gsize k = 0; k < rows; k++)
    {
      const gsize row = k * randoms->n / rows;
      double *centre = centres[randoms->patches[row]];

      centre[3]++;
      for (int axis = 0; axis < 3; axis++)
        centre[axis] += (randoms->vectors[axis][row] - centre[axis]) / centre[3];
    }

  for (guint p = 0; p < study->n_patches; p++)
    {
      double nearest[PATCH_COLOURS];

      for (guint c = 0; c < PATCH_COLOURS; c++)
        nearest[c] = INFINITY;
      for (guint other = 0; other < p; other++)
        {
          double distance = 0;

          for (int axis = 0; axis < 3; axis++)
            distance += pow (centres[p][axis] - centres[other][axis], 2);
          nearest[colours[other]] = MIN (nearest[colours[other]], distance);
        }
      for (guint c = 1; c < PATCH_COLOURS; c++)
        if (nearest[c] > nearest[colours[p]])
          colours[p] = c;
    }
  return colours;
}

static gboolean
place_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Drawing *self = data;
  const Catalogue *catalogue = self->catalogue;
  double *const *cells = self->cells;

  for (gsize k = block * BLOCK_ROWS; k < get_block_end (block, self->n); k++)
    {
      const double ra = get_degrees (catalogue, ROLE_RA, k, self->n);
      const double dec = get_degrees (catalogue, ROLE_DEC, k, self->n);

      sky_map_project (&self->map, ra, dec, &cells[CELL_X][k], &cells[CELL_Y][k]);
      if (cells[CELL_STRENGTH] != NULL)
        cells[CELL_STRENGTH][k] = CLAMP (FEW_RANDOMS / (double) self->n, PALEST, 1);
      if (cells[CELL_RA] != NULL)
        {
          cells[CELL_RA][k] = sky_map_wrap (ra);
          cells[CELL_DEC][k] = dec;
        }
      if (cells[CELL_ROW] != NULL)
        cells[CELL_ROW][k] = (double) assay_column_get_row_number (
            catalogue->layout.columns[ROLE_RA], catalogue->kept != NULL ? catalogue->kept[k] : k);
      if (cells[CELL_PATCH] != NULL)
        {
          cells[CELL_PATCH][k] = self->study->patch_labels[catalogue->patches[k]];
          cells[CELL_COLOUR][k] = self->colours[catalogue->patches[k]] + 1;
        }
    }
  return TRUE;
}

static gboolean
needs_cells (const Drawing *self, Slot slot, int which)
{
  const gboolean is_data = slot <= SLOT_DATA2;

  /* A selection is of the first input's rows. */
  if (which == CELL_ROW)
    return slot == SLOT_DATA;
  if (which == CELL_RA || which == CELL_DEC)
    return is_data && self->map.kind != MAP_PLAIN;
  if (which == CELL_PATCH || which == CELL_COLOUR)
    return is_data && self->colours != NULL;
  return which != CELL_STRENGTH || !is_data;
}

static gboolean
add_catalogue (Drawing *self, AssayFigure *figure, Slot slot, GError **error)
{
  const char *const names[N_CELLS] = { "", "", _ ("RA"), _ ("Dec"), _ ("Patch"), "", "", "" };
  const gboolean is_data = slot <= SLOT_DATA2;
  g_autoptr (AssayTable) owner = assay_table_new ();
  const AssayColumn *columns[N_CELLS] = { NULL };

  self->catalogue = self->study->catalogues[slot];
  self->n = is_data ? self->catalogue->n : MIN (self->catalogue->n, MOST_RANDOMS);
  for (int c = 0; c < N_CELLS; c++)
    {
      const gboolean is_angle = c == CELL_RA || c == CELL_DEC;

      self->cells[c] = NULL;
      if (!needs_cells (self, slot, c))
        continue;
      self->cells[c] = assay_new (double, self->n, _ ("the sky map"), error);
      if (self->cells[c] == NULL)
        return FALSE;

      AssayColumn *column =
          assay_column_new_numbers (names[c], is_angle ? "deg" : NULL, self->cells[c], self->n);

      assay_table_add (owner, column);
      columns[c] = column;
    }
  if (!assay_job_for_each (self->study->job, count_blocks (self->n), 0, place_block, self, error))
    return FALSE;

  /* Colours repeat, so the legend names no patch. */
  g_autoptr (AssayColumn) no_names = assay_column_new_texts ("", NULL, 0);
  g_autofree char *by_patch = g_strdup_printf (_ ("%s: coloured by patch"), slot_get_title (slot));
  const gboolean coloured = columns[CELL_COLOUR] != NULL;
  const AssayLayer layer = {
    ASSAY_LAYER_POINTS,
    coloured ? by_patch : slot_get_title (slot),
    is_data ? slot : ASSAY_COLOUR_MUTED,
    .shape =
        slot == SLOT_DATA2 || slot == SLOT_RANDOMS2 ? ASSAY_SHAPE_TRIANGLE : ASSAY_SHAPE_CIRCLE,
    .x = columns[CELL_X],
    .y = columns[CELL_Y],
    .rows = columns[CELL_ROW],
    .inert = !is_data,
    .categories = columns[CELL_COLOUR],
    .category_names = coloured ? no_names : NULL,
    .weights = columns[CELL_STRENGTH],
    .notes = { columns[CELL_RA], columns[CELL_DEC], columns[CELL_PATCH] },
  };

  assay_figure_add_layer (figure, 0, &layer);
  return TRUE;
}

gboolean
figure_add_sky (const Study *study, GError **error)
{
  static const Slot upwards[] = { SLOT_RANDOMS2, SLOT_RANDOMS, SLOT_DATA2, SLOT_DATA };
  g_autoptr (AssayFigure) figure = assay_figure_new ("sky", _ ("Sky Map"));
  g_autofree guint *colours = study->n_patches > 0 ? colour_patches (study) : NULL;
  Drawing drawing = { study, frame (study), colours };

  assay_job_rename_stage (study->job, _ ("Drawing the sky map"));
  sky_map_add_panel (&drawing.map, figure);
  for (gsize k = 0; k < G_N_ELEMENTS (upwards); k++)
    if (study->catalogues[upwards[k]] != NULL
        && !add_catalogue (&drawing, figure, upwards[k], error))
      return FALSE;
  assay_result_add_figure (study->result, figure);
  return TRUE;
}
