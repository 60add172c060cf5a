#include "preview.h"

#include "engine/settings-private.h"

static const char *const column_options[] = { "time", "time-format", "define", NULL };
static const char *const cut_options[] = { "where", "exclude-rows", NULL };
static const char *const filter_options[] = { "where", NULL };

static gboolean
agree (const AssaySettings *a, const AssaySettings *b, const char *const *options)
{
  for (; *options != NULL; options++)
    {
      const char *first = assay_settings_get (a, *options),
                 *second = assay_settings_get (b, *options);

      if (first != second && g_strcmp0 (first, second) != 0)
        return FALSE;
    }
  return TRUE;
}

static gboolean
sets_any (const AssayOrder *order, const char *const *options)
{
  return !agree (order->settings, NULL, options);
}

static AssaySynonyms
get_synonyms (const AssayOrder *order)
{
  return order->plugin != NULL ? order->plugin->synonyms : NULL;
}

static gboolean
have_same_inputs (const AssayOrder *a, const AssayOrder *b)
{
  return a->inputs[0] == b->inputs[0] && a->inputs[1] == b->inputs[1];
}

static gboolean
are_alike_in (const AssayOrder *a, const AssayOrder *b, const char *const *options)
{
  return have_same_inputs (a, b) && agree (a->settings, b->settings, options)
         && (get_synonyms (a) == get_synonyms (b) || !sets_any (a, options));
}

gboolean
assay_orders_shape_alike (const AssayOrder *a, const AssayOrder *b)
{
  return are_alike_in (a, b, column_options) && are_alike_in (a, b, cut_options);
}

/* Whether it neither adds columns nor cuts rows. */
static gboolean
is_unshaped (const AssayOrder *order)
{
  return !sets_any (order, column_options) && !sets_any (order, cut_options);
}

/* Shapes `tables` by just these options of the order. */
static AssayShaping *
shape (AssayPreview *self, const AssayTable *const *tables, const char *const *options,
       AssayJob *job, GError **error)
{
  const AssayOrder *order = self->order;
  g_autoptr (AssaySettings) settings = assay_settings_new ();
  g_autoptr (GPtrArray) inputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);

  for (; *options != NULL; options++)
    assay_settings_share (settings, *options, order->settings);
  for (guint i = 0; i < order->n_inputs; i++)
    g_ptr_array_add (
        inputs, assay_input_new_for_table (assay_input_get_path (order->inputs[i]), tables[i]));

  const AssayShapingRequest request = { order->plugin, settings,
                                        (const AssayInput *const *) inputs->pdata, inputs->len };

  return assay_shaping_new (&request, job, &self->fault, error);
}

static void
keep_columns (AssayPreview *self, const AssayPreview *earlier)
{
  self->columns_order = assay_order_copy (earlier->columns_order);
  self->column_warnings = g_strdupv (earlier->column_warnings);
  for (guint i = 0; i < self->columns_order->n_inputs; i++)
    self->columns[i] = assay_table_ref (earlier->columns[i]);
}

static gboolean
make_columns (AssayPreview *self, AssayJob *job, GError **error)
{
  const AssayTable *tables[ASSAY_ORDER_MAX_INPUTS] = { NULL };
  g_autoptr (AssayShaping) shaping = NULL;

  for (guint i = 0; i < self->order->n_inputs; i++)
    tables[i] = assay_input_get_table (self->order->inputs[i]);
  if (sets_any (self->order, column_options))
    {
      shaping = shape (self, tables, column_options, job, error);
      if (shaping == NULL)
        return FALSE;
      self->column_warnings = g_strdupv ((char **) assay_shaping_get_warnings (shaping));
    }
  self->columns_order = assay_order_copy (self->order);
  for (guint i = 0; i < self->order->n_inputs; i++)
    self->columns[i] =
        assay_table_ref (shaping != NULL ? assay_shaping_get_uncut (shaping, i) : tables[i]);
  return TRUE;
}

/* The same table as before if that will do, so that a view of it keeps its place. */
static AssayTable *
dup_listed (AssayPreview *self, const AssayPreview *earlier, AssayJob *job, GError **error)
{
  if (self->excluded == NULL)
    return assay_table_ref (self->kept);
  if (!sets_any (self->order, filter_options))
    return assay_table_ref (self->columns[0]);
  if (earlier->message == NULL && earlier->columns[0] == self->columns[0]
      && are_alike_in (self->order, earlier->order, filter_options))
    return assay_table_ref (earlier->listed);

  g_autoptr (AssayShaping) shaping =
      shape (self, (const AssayTable *const *) self->columns, filter_options, job, error);

  return shaping != NULL ? assay_shaping_dup_kept (shaping, error) : NULL;
}

static void
take_cut (AssayPreview *self, const AssayTable *listed, const AssayTable *kept,
          const AssayRowSet *excluded)
{
  g_clear_pointer (&self->kept, assay_table_unref);
  g_clear_pointer (&self->excluded, assay_row_set_unref);
  self->listed = assay_table_ref (listed);
  self->kept = assay_table_ref (kept);
  self->excluded = excluded != NULL ? assay_row_set_ref (excluded) : NULL;
}

static void
cut (AssayPreview *self, const AssayPreview *earlier, AssayJob *job, GError **error)
{
  if (earlier == NULL || !sets_any (self->order, cut_options))
    {
      take_cut (self, self->columns[0], self->columns[0], NULL);
      return;
    }

  g_autoptr (AssayShaping) shaping =
      shape (self, (const AssayTable *const *) self->columns, cut_options, job, error);

  if (shaping == NULL)
    return;
  self->kept = assay_shaping_dup_kept (shaping, error);
  if (assay_shaping_get_excluded (shaping) != NULL)
    self->excluded = assay_row_set_ref (assay_shaping_get_excluded (shaping));
  if (self->kept != NULL)
    self->listed = dup_listed (self, earlier, job, error);
  self->fault = (AssayFault){ 0 };
  self->cut_warnings = g_strdupv ((char **) assay_shaping_get_warnings (shaping));
}

AssayPreview *
assay_preview_new (const AssayOrder *order, const AssayPreview *earlier, AssayJob *job)
{
  g_return_val_if_fail (earlier != NULL || is_unshaped (order), NULL);

  AssayPreview *self = g_atomic_rc_box_new0 (AssayPreview);
  g_autoptr (GError) error = NULL;

  self->order = assay_order_copy (order);
  if (earlier == NULL)
    make_columns (self, job, NULL);
  else if (are_alike_in (order, earlier->columns_order, column_options)
           || !make_columns (self, job, &error))
    keep_columns (self, earlier);
  if (error == NULL)
    cut (self, earlier, job, &error);
  if (error == NULL)
    return self;

  /* What belongs to no step, such as a lack of memory, is shown at the filter. */
  if (self->fault.option == NULL)
    self->fault.option = "where";
  self->message = g_strdup (error->message);
  if (earlier != NULL && earlier->columns[0] == self->columns[0])
    take_cut (self, earlier->listed, earlier->kept, earlier->excluded);
  else
    take_cut (self, self->columns[0], self->columns[0], NULL);
  return self;
}

AssayPreview *
assay_preview_ref (const AssayPreview *self)
{
  return g_atomic_rc_box_acquire ((AssayPreview *) self);
}

static void
clear (gpointer data)
{
  AssayPreview *self = data;

  for (guint i = 0; i < ASSAY_ORDER_MAX_INPUTS; i++)
    g_clear_pointer (&self->columns[i], assay_table_unref);
  assay_table_unref (self->listed);
  assay_table_unref (self->kept);
  g_clear_pointer (&self->excluded, assay_row_set_unref);
  assay_order_free (self->order);
  assay_order_free (self->columns_order);
  g_strfreev (self->column_warnings);
  g_strfreev (self->cut_warnings);
  g_free (self->message);
}

void
assay_preview_unref (AssayPreview *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

GStrv
assay_preview_dup_warnings (const AssayPreview *self)
{
  const char **lists[] = { (const char **) assay_input_get_warnings (self->order->inputs[0]),
                           (const char **) self->column_warnings,
                           (const char **) self->cut_warnings };
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (lists[i] != NULL)
      g_strv_builder_addv (builder, lists[i]);
  return g_strv_builder_end (builder);
}
