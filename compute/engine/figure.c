#include "engine/figure.h"

#include "engine/figure-attachment.h"
#include "engine/figure-join.h"

struct AssayFigure
{
  GStringChunk *texts;
  const char *name, *title;
  GArray *axes;                 /* AssayAxis */
  GArray *panels;               /* AssayPanel */
  GPtrArray *layers;            /* For each panel, a GArray of AssayLayer. */
  GPtrArray *columns, *rasters; /* The references that layers need. */
  gpointer attachment;
  GDestroyNotify free_attachment;
  AssayFigureJoiner joiner;
};

static const char *
keep_text (AssayFigure *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert (self->texts, text) : NULL;
}

static void
keep_column (AssayFigure *self, const AssayColumn *column)
{
  if (column != NULL)
    g_ptr_array_add (self->columns, assay_column_ref (column));
}

/* Replaces a layer's text categories by their numbers and names. */
static void
number_categories (AssayFigure *self, AssayLayer *layer)
{
  const char *name = assay_column_get_name (layer->categories);
  const gsize rows = assay_column_get_rows (layer->categories);
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  double *numbers = g_new (double, rows);

  for (gsize row = 0; row < rows; row++)
    {
      char *text = (char *) assay_column_get_text (layer->categories, row);

      if (text != NULL && !g_hash_table_contains (known, text))
        {
          g_ptr_array_add (names, text);
          g_hash_table_insert (known, text, GUINT_TO_POINTER (names->len));
        }
      numbers[row] = text != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (known, text)) : 0;
    }

  g_autoptr (AssayColumn) numbered = assay_column_new_numbers (name, NULL, numbers, rows);
  g_autoptr (AssayColumn) named =
      assay_column_new_texts (name, (const char *const *) names->pdata, names->len);

  keep_column (self, numbered);
  keep_column (self, named);
  layer->categories = numbered;
  layer->category_names = named;
}

AssayFigure *
assay_figure_new (const char *name, const char *title)
{
  AssayFigure *self = g_atomic_rc_box_new0 (AssayFigure);

  self->texts = g_string_chunk_new (256);
  self->name = keep_text (self, name);
  self->title = keep_text (self, title);
  self->axes = g_array_new (FALSE, FALSE, sizeof (AssayAxis));
  self->panels = g_array_new (FALSE, FALSE, sizeof (AssayPanel));
  self->layers = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->columns = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  self->rasters = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_raster_unref);
  return self;
}

AssayFigure *
assay_figure_ref (const AssayFigure *self)
{
  return g_atomic_rc_box_acquire ((AssayFigure *) self);
}

static void
clear (gpointer data)
{
  AssayFigure *self = data;

  if (self->attachment != NULL)
    self->free_attachment (self->attachment);
  if (self->joiner.data != NULL)
    self->joiner.free_data (self->joiner.data);
  g_ptr_array_unref (self->rasters);
  g_ptr_array_unref (self->columns);
  g_ptr_array_unref (self->layers);
  g_array_unref (self->panels);
  g_array_unref (self->axes);
  g_string_chunk_free (self->texts);
}

void
assay_figure_unref (AssayFigure *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

guint
assay_figure_add_axis (AssayFigure *self, const AssayAxis *axis)
{
  AssayAxis copy = *axis;

  copy.title = keep_text (self, axis->title);
  copy.unit = keep_text (self, axis->unit);
  copy.whole |= axis->names != NULL;
  keep_column (self, axis->names);
  g_array_append_val (self->axes, copy);
  return self->axes->len - 1;
}

guint
assay_figure_add_panel (AssayFigure *self, const AssayPanel *panel)
{
  AssayPanel copy = *panel;

  g_return_val_if_fail (panel->x_axis < self->axes->len && panel->y_axis < self->axes->len, 0);
  copy.title = keep_text (self, panel->title);
  g_array_append_val (self->panels, copy);
  g_ptr_array_add (self->layers, g_array_new (FALSE, FALSE, sizeof (AssayLayer)));
  return self->panels->len - 1;
}

void
assay_figure_add_layer (AssayFigure *self, guint panel, const AssayLayer *layer)
{
  AssayLayer copy = *layer;

  g_return_if_fail (panel < self->panels->len);
  copy.label = keep_text (self, layer->label);
  keep_column (self, layer->x);
  keep_column (self, layer->y);
  keep_column (self, layer->y_high);
  keep_column (self, layer->rows);
  keep_column (self, layer->labels);
  keep_column (self, layer->x_high);
  keep_column (self, layer->categories);
  keep_column (self, layer->category_names);
  keep_column (self, layer->weights);
  for (int i = 0; i < ASSAY_MAX_LAYER_NOTES; i++)
    keep_column (self, layer->notes[i]);
  if (layer->categories != NULL && assay_column_get_type (layer->categories) == ASSAY_COLUMN_TEXT)
    number_categories (self, &copy);
  if (layer->raster != NULL)
    g_ptr_array_add (self->rasters, assay_raster_ref (layer->raster));
  g_array_append_val (self->layers->pdata[panel], copy);
}

guint
assay_figure_add_plot (AssayFigure *self, const AssayAxis *x, const AssayAxis *y)
{
  AssayPanel panel = { .row = self->panels->len };

  panel.x_axis = assay_figure_add_axis (self, x);
  panel.y_axis = assay_figure_add_axis (self, y);
  return assay_figure_add_panel (self, &panel);
}

const char *
assay_figure_get_name (const AssayFigure *self)
{
  return self->name;
}

const char *
assay_figure_get_title (const AssayFigure *self)
{
  return self->title;
}

static gconstpointer
get_items (const GArray *array, guint *n)
{
  *n = array->len;
  return array->data;
}

const AssayAxis *
assay_figure_get_axes (const AssayFigure *self, guint *n)
{
  return get_items (self->axes, n);
}

const AssayPanel *
assay_figure_get_panels (const AssayFigure *self, guint *n)
{
  return get_items (self->panels, n);
}

const AssayLayer *
assay_figure_get_layers (const AssayFigure *self, guint panel, guint *n)
{
  return get_items (self->layers->pdata[panel], n);
}

void
assay_figure_attach (AssayFigure *self, gpointer data, GDestroyNotify free_data)
{
  g_return_if_fail (self->attachment == NULL);
  self->attachment = data;
  self->free_attachment = free_data;
}

gconstpointer
assay_figure_get_attachment (const AssayFigure *self)
{
  return self->attachment;
}

void
assay_figure_set_joiner (AssayFigure *self, const AssayFigureJoiner *joiner)
{
  g_return_if_fail (self->joiner.join == NULL);
  self->joiner = *joiner;
}

const AssayFigureJoiner *
assay_figure_get_joiner (const AssayFigure *self)
{
  return &self->joiner;
}
