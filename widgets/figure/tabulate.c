#include "figure/tabulate.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"

static void
find_axes (const AssayFigure *figure, guint panel, const AssayAxis **x, const AssayAxis **y)
{
  guint n = 0;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n);
  const AssayPanel *panels = assay_figure_get_panels (figure, &n);

  *x = &axes[panels[panel].x_axis];
  *y = &axes[panels[panel].y_axis];
}

static const char *
name_axis (const AssayAxis *axis, const char *letter)
{
  return axis->title != NULL && *axis->title != '\0' ? axis->title : letter;
}

gboolean
assay_layer_has_table (const AssayLayer *layer)
{
  return !layer->inert
         && (layer->kind == ASSAY_LAYER_RASTER || layer->kind == ASSAY_LAYER_MARK
             || assay_layer_count_samples (layer) > 0);
}

char *
assay_layer_describe (const AssayFigure *figure, guint panel, const AssayLayer *layer)
{
  guint n = 0;
  const char *place = assay_figure_get_panels (figure, &n)[panel].title;
  const char *label =
      layer->raster != NULL ? assay_raster_get_info (layer->raster)->label : layer->label;
  const AssayAxis *x, *y;

  find_axes (figure, panel, &x, &y);

  g_autofree char *axes =
      g_strdup_printf (_ ("%s against %s"), name_axis (y, "y"), name_axis (x, "x"));

  if (place == NULL && (label == NULL || n == 1))
    return g_strdup (label != NULL ? label : axes);
  if (place == NULL)
    return g_strdup_printf (_ ("%s: %s"), axes, label);
  return g_strdup_printf (_ ("%s: %s"), place, label != NULL ? label : axes);
}

typedef struct
{
  AssayTable *table;
  gsize *indices; /* Of the rows that it takes from the layer. */
  gsize n;
  GError *error;
} Sheet;

/* NULL once anything has failed. */
static gpointer
allocate (Sheet *self, gsize item_size)
{
  return self->error == NULL ? assay_alloc (self->n, item_size, _ ("the table"), &self->error)
                             : NULL;
}

static double *
gather (Sheet *self, const AssayColumn *column)
{
  double *values = allocate (self, sizeof *values);

  for (gsize i = 0; values != NULL && i < self->n; i++)
    values[i] = assay_column_get_number (column, self->indices[i]);
  return values;
}

/* Takes over `values`, and writes them as the axis does: as numbers, times or names. */
static void
add_values (Sheet *self, const AssayAxis *axis, const char *name, double *values)
{
  if (values == NULL)
    return;
  if (axis->names == NULL || assay_column_get_type (axis->names) != ASSAY_COLUMN_TEXT)
    {
      assay_table_add (self->table,
                       axis->scale == ASSAY_SCALE_TIME
                           ? assay_column_new_times (name, values, self->n)
                           : assay_column_new_numbers (name, axis->unit, values, self->n));
      return;
    }

  g_autofree const char **texts = allocate (self, sizeof *texts);

  for (gsize i = 0; texts != NULL && i < self->n; i++)
    if (values[i] >= 0.5 && values[i] < (double) assay_column_get_rows (axis->names) + 0.5)
      texts[i] = assay_column_get_text (axis->names, (gsize) round (values[i]) - 1);
  if (texts != NULL)
    assay_table_add (self->table, assay_column_new_texts (name, texts, self->n));
  g_free (values);
}

static void
add_column (Sheet *self, const AssayColumn *column, const char *name)
{
  const AssayColumnType type = assay_column_get_type (column);

  if (type == ASSAY_COLUMN_TEXT)
    {
      double *places = allocate (self, sizeof *places);

      for (gsize i = 0; places != NULL && i < self->n; i++)
        places[i] = (double) self->indices[i] + 1;
      add_values (self, &(AssayAxis){ .names = column }, name, places);
      return;
    }
  add_values (
      self,
      &(AssayAxis){ .unit = assay_column_get_unit (column),
                    .scale = type == ASSAY_COLUMN_TIME ? ASSAY_SCALE_TIME : ASSAY_SCALE_LINEAR },
      name, gather (self, column));
}

static void
add_side (Sheet *self, const AssayAxis *axis, const char *letter, const AssayColumn *low,
          const AssayColumn *high)
{
  /* Translators: the heading of a column, with the title of an axis. */
  g_autofree char *end = g_strdup_printf (_ ("%s, end"), name_axis (axis, letter));

  add_values (self, axis, name_axis (axis, letter), gather (self, low));
  if (high != NULL)
    add_values (self, axis, end, gather (self, high));
}

static void
list_placed (gpointer data, const AssaySample *samples, gsize n)
{
  Sheet *self = data;

  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    if (!isnan (sample->x) && !(isnan (sample->y) && isnan (sample->y_high)))
      self->indices[self->n++] = sample->index;
}

static void
add_samples (Sheet *self, const AssayLayer *layer, const AssayAxis *x, const AssayAxis *y)
{
  self->n = assay_layer_count_samples (layer);
  self->indices = allocate (self, sizeof *self->indices);
  self->n = 0;
  if (self->indices == NULL || !assay_layer_scan (layer, list_placed, self, NULL, &self->error))
    return;

  if (layer->rows != NULL)
    add_column (self, layer->rows, _ ("Row"));
  if (layer->x != layer->rows)
    add_side (self, x, "x", layer->x, layer->x_high);
  add_side (self, y, "y", layer->y, layer->y_high);
  if (layer->categories != NULL)
    add_values (self, &(AssayAxis){ .names = layer->category_names },
                assay_column_get_name (layer->categories), gather (self, layer->categories));
  if (layer->labels != NULL && layer->labels != layer->rows)
    add_column (self, layer->labels, assay_column_get_name (layer->labels));
  for (int i = 0; i < ASSAY_MAX_LAYER_NOTES; i++)
    if (layer->notes[i] != NULL)
      add_column (self, layer->notes[i], assay_column_get_name (layer->notes[i]));
}

static void
add_cells (Sheet *self, const AssayLayer *layer, const AssayDetail *detail, const AssayAxis *x,
           const AssayAxis *y)
{
  const char *label = assay_raster_get_info (layer->raster)->label;
  const AssayRegion region =
      detail != NULL && detail->values != NULL ? detail->region : (AssayRegion){ 0 };

  self->n = (gsize) region.width * region.height;

  double *across = g_new (double, self->n), *up = g_new (double, self->n);
  double *values = g_new (double, self->n);

  for (gsize row = 0, i = 0; row < region.height; row++)
    for (gsize column = 0; column < region.width; column++, i++)
      {
        across[i] = assay_unmeasure (
            assay_range_at (detail->picture.x, ((double) column + 0.5) / region.width),
            x->scale == ASSAY_SCALE_LOG);
        up[i] = assay_unmeasure (
            assay_range_at (detail->picture.y, ((double) row + 0.5) / region.height),
            y->scale == ASSAY_SCALE_LOG);
        values[i] = detail->values[i];
      }
  add_values (self, x, name_axis (x, "x"), across);
  add_values (self, y, name_axis (y, "y"), up);
  add_values (self, &(AssayAxis){ 0 }, label != NULL ? label : _ ("Value"), values);
}

AssayTable *
assay_layer_tabulate (const AssayFigure *figure, guint panel, const AssayLayer *layer,
                      const AssayDetail *detail, GError **error)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  Sheet sheet = { table, .n = 1 };
  const AssayAxis *x, *y;

  find_axes (figure, panel, &x, &y);
  if (layer->kind == ASSAY_LAYER_RASTER)
    add_cells (&sheet, layer, detail, x, y);
  else if (layer->kind == ASSAY_LAYER_MARK)
    add_values (&sheet, layer->horizontal ? y : x,
                layer->horizontal ? name_axis (y, "y") : name_axis (x, "x"),
                g_memdup2 (&layer->position, sizeof layer->position));
  else
    add_samples (&sheet, layer, x, y);
  g_free (sheet.indices);
  if (sheet.error == NULL)
    return g_steal_pointer (&table);
  g_propagate_error (error, sheet.error);
  return NULL;
}
