/* What results weigh, and which of them give way. */
#include "run-log.h"

/* A raster does not say what it holds. A large one computes its cells, and holds far less. */
#define MAX_RASTER_BYTES ((guint64) 16 << 20)

/* Columns and images are shared, so each is counted only when it is first seen. */
static guint64
weigh_column (GHashTable *seen, const AssayColumn *column)
{
  if (column == NULL || !g_hash_table_add (seen, (gpointer) column))
    return 0;
  return (guint64) assay_column_get_rows (column) * sizeof (double);
}

static guint64
weigh_table (GHashTable *seen, const AssayTable *table)
{
  guint64 bytes = 0;

  for (guint i = 0; i < assay_table_get_n_columns (table); i++)
    bytes += weigh_column (seen, assay_table_get_column (table, i));
  return bytes;
}

static guint64
weigh_stack (GHashTable *seen, const AssayStack *stack)
{
  return stack != NULL && g_hash_table_add (seen, (gpointer) stack)
             ? assay_stack_count_bytes (stack)
             : 0;
}

static guint64
weigh_input (GHashTable *seen, const AssayInput *input)
{
  return weigh_table (seen, assay_input_get_table (input))
         + weigh_stack (seen, assay_input_get_stack (input));
}

static guint64
weigh_layer (GHashTable *seen, const AssayLayer *layer)
{
  const AssayColumn *columns[] = { layer->x,    layer->y,      layer->x_high,     layer->y_high,
                                   layer->rows, layer->labels, layer->categories, layer->weights };
  guint64 bytes = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    bytes += weigh_column (seen, columns[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (layer->notes); i++)
    bytes += weigh_column (seen, layer->notes[i]);
  if (layer->raster != NULL)
    {
      const AssayRasterInfo *info = assay_raster_get_info (layer->raster);

      bytes += MIN ((guint64) info->columns * info->rows * sizeof (float), MAX_RASTER_BYTES);
    }
  return bytes;
}

static guint64
weigh_figure (GHashTable *seen, const AssayFigure *figure)
{
  guint n_panels = 0, n = 0;
  guint64 bytes = 0;

  assay_figure_get_panels (figure, &n_panels);
  for (guint panel = 0; panel < n_panels; panel++)
    {
      const AssayLayer *layers = assay_figure_get_layers (figure, panel, &n);

      for (guint i = 0; i < n; i++)
        bytes += weigh_layer (seen, &layers[i]);
    }
  return bytes;
}

/* Without its inputs. */
static guint64
weigh_result (const AssayResult *result, const AssayOrder *order)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  guint n_tables = 0, n_figures = 0, n_images = 0;
  const AssayNamedTable *tables = assay_result_get_tables (result, &n_tables);
  const AssayFigure *const *figures = assay_result_get_figures (result, &n_figures);
  const AssayNamedImage *images = assay_result_get_images (result, &n_images);
  guint64 bytes = 0;

  for (guint i = 0; i < order->n_inputs; i++)
    weigh_input (seen, order->inputs[i]);
  for (guint i = 0; i < n_tables; i++)
    bytes += weigh_table (seen, tables[i].table);
  for (guint i = 0; i < n_figures; i++)
    bytes += weigh_figure (seen, figures[i]);
  for (guint i = 0; i < n_images; i++)
    bytes += weigh_stack (seen, images[i].stack) + weigh_stack (seen, images[i].before);
  return bytes;
}

guint64
assay_input_estimate_bytes (const AssayInput *input)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  return weigh_input (seen, input);
}

void
assay_kept_run_drop_result (AssayKeptRun *self)
{
  g_clear_pointer (&self->run.result, assay_result_unref);
  g_clear_pointer (&self->order, assay_order_free);
  self->bytes = 0;
}

void
assay_kept_run_set_result (AssayKeptRun *self, const AssayOrder *order, const AssayResult *result)
{
  assay_kept_run_drop_result (self);
  self->run.result = assay_result_ref (result);
  self->order = assay_order_copy (order);
  self->bytes = weigh_result (result, order);
}

/* A result also keeps its input in memory when the file has been read again. */
static guint64
weigh_runs (const AssayRunLog *log)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  guint64 bytes = 0;

  for (guint i = 0; i < log->all->len; i++)
    {
      const AssayKeptRun *kept = g_ptr_array_index (log->all, i);
      const AssaySource *sources[] = { kept->run.source, kept->run.second };

      bytes += kept->bytes;
      for (guint k = 0; kept->order != NULL && k < G_N_ELEMENTS (sources); k++)
        if (sources[k] != NULL && kept->order->inputs[k] != sources[k]->input
            && g_hash_table_add (seen, kept->order->inputs[k]))
          bytes += weigh_input (seen, kept->order->inputs[k]);
    }
  return bytes;
}

/* First those that are not listed, then the one that was looked at longest ago. */
static AssayKeptRun *
find_least_wanted (const AssayRunLog *log)
{
  AssayKeptRun *least = NULL;
  guint next_listed = 0;

  for (guint i = 0; i < log->all->len; i++)
    {
      AssayKeptRun *kept = g_ptr_array_index (log->all, i);
      const gboolean listed =
          next_listed < log->listed->len && g_ptr_array_index (log->listed, next_listed) == kept;

      next_listed += listed;
      if (kept->run.result == NULL || kept->run.result == kept->run.source->result)
        continue;
      if (!listed)
        return kept;
      if (!kept->run.pinned && (least == NULL || kept->last_used < least->last_used))
        least = kept;
    }
  return least;
}

void
assay_document_keep_to_budget (AssayDocument *self)
{
  AssayKeptRun *kept = NULL;

  while (weigh_runs (self->log) > self->log->budget
         && (kept = find_least_wanted (self->log)) != NULL)
    assay_kept_run_drop_result (kept);
}

void
assay_document_set_memory_budget (AssayDocument *self, guint64 bytes)
{
  self->log->budget = bytes;
  assay_document_changed (self);
}
