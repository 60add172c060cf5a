/* What sets each cluster apart: its centre in every column, in standard deviations from the mean.
 */
#include <glib/gi18n-lib.h>

#include "columns.h"
#include "figures.h"

/* More lines than this, or lines through more columns, are a tangle; a heat map is drawn instead.
 */
#define MOST_LINES 8
#define MOST_LINE_COLUMNS 30

static double
standardise (const Study *self, gsize cluster, gsize j)
{
  const MiningColumn *column = &self->rows->columns[j];

  if (self->rows->scaled)
    return self->fit->centres[cluster * self->rows->d + j];
  return column->sd > 0 ? (study_get_centre (self, cluster, j) - column->mean) / column->sd : 0;
}

static const char *
get_measure (void)
{
  return _ ("Standard deviations from the mean");
}

static void
add_lines (const Study *self, AssayFigure *figure, const AssayAxis *columns,
           const AssayColumn *numbers)
{
  const guint panel = assay_figure_add_plot (figure, columns, &(AssayAxis){ get_measure () });
  g_auto (Sheet) sheet = { 0 };

  for (gsize c = 0; c < self->fit->k; c++)
    for (gsize j = 0; j < self->rows->d; j++)
      sheet_add (&sheet, (double[SHEET_WIDTH]){ (double) j + 1, standardise (self, c, j),
                                                (double) c + 1, study_get_centre (self, c, j) });

  AssayLayer layer = { ASSAY_LAYER_LINE,
                       .x = sheet_get (&sheet, 0, "column"),
                       .y = sheet_get (&sheet, 1, "score"),
                       .categories = sheet_get (&sheet, 2, "cluster"),
                       .category_names = numbers,
                       .inert = TRUE };

  assay_figure_add_layer (
      figure, panel,
      &(AssayLayer){ ASSAY_LAYER_MARK, .colour = ASSAY_COLOUR_MUTED, .horizontal = TRUE });
  assay_figure_add_layer (figure, panel, &layer);
  layer.kind = ASSAY_LAYER_POINTS;
  layer.label = _ ("Cluster");
  layer.notes[0] = sheet_get (&sheet, 3, _ ("Centre"));
  layer.inert = FALSE;
  assay_figure_add_layer (figure, panel, &layer);
}

static void
add_heat_map (const Study *self, AssayFigure *figure, const AssayAxis *columns,
              const AssayColumn *numbers)
{
  const gsize k = self->fit->k, d = self->rows->d;
  const AssayRasterInfo info = { d,
                                 k,
                                 0.5,
                                 (double) d + 0.5,
                                 0.5,
                                 (double) k + 0.5,
                                 1,
                                 1,
                                 get_measure (),
                                 .palette = ASSAY_PALETTE_DIVERGING };
  const guint panel = assay_figure_add_plot (
      figure, columns, &(AssayAxis){ _ ("Cluster"), .names = numbers, .reversed = TRUE });
  g_autofree double *values = g_new (double, k *d);

  for (gsize i = 0; i < k * d; i++)
    values[i] = standardise (self, i / d, i % d);

  g_autoptr (AssayRaster) raster = assay_raster_new_matrix (&info, self->job, values);

  assay_figure_add_layer (figure, panel, &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });
}

void
figure_add_profiles (const Study *self)
{
  /* With one column, the scatter plot has said it all. */
  if (self->rows->d < 2)
    return;

  g_autoptr (AssayFigure) figure = assay_figure_new ("profiles", _ ("Profiles"));
  g_autoptr (AssayColumn) names = mining_make_names_column ("column", self->columns);
  g_autoptr (AssayColumn) numbers = assay_column_new_ordinals ("cluster", NULL, self->fit->k);
  const AssayAxis columns = { .names = names };

  if (self->fit->k <= MOST_LINES && self->rows->d <= MOST_LINE_COLUMNS)
    add_lines (self, figure, &columns, numbers);
  else
    add_heat_map (self, figure, &columns, numbers);
  assay_result_add_figure (self->result, figure);
}
