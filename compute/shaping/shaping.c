#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "data/views.h"
#include "shaping/shaping-private.h"

/* `group` is first so that it can be left out. */
static const AssayOption options[] = {
  { "group", N_ ("Group By"), N_ ("Makes one run for each distinct cell of this column."),
    ASSAY_FIELD (TEXT, ShapingParams, group), .placeholder = "COL" },
  { "where", N_ ("Filter"), N_ ("Keeps the rows where this is true, such as '0.3 <= z < 0.5'."),
    ASSAY_FIELD (TEXT, ShapingParams, where), .placeholder = "EXPR" },
  { "exclude-rows", N_ ("Excluded Rows"),
    N_ ("Leaves out these rows of the first file: 3,7:12, or @FILE that holds such a list."),
    ASSAY_FIELD (TEXT, ShapingParams, exclude_rows), .placeholder = "LIST" },
  { "define", N_ ("Added Columns"), N_ ("Adds a column, such as 'f[MHz]=beat/1e6'; repeatable."),
    ASSAY_FIELD (TEXT, ShapingParams, define), .placeholder = "NAME[unit]=EXPR",
    .repeatable = TRUE },
  { "time", N_ ("Time"),
    N_ ("Makes the column “time” from year, month, day, hour… columns, from a date and its time of "
        "day, or by a format."),
    ASSAY_FIELD (TEXT, ShapingParams, time), .placeholder = "COL[,COL...]" },
  { "time-format", N_ ("Time Format"),
    /* xgettext:no-c-format */
    N_ ("How those columns write a time, for strptime: %Y%m%d%H."),
    ASSAY_FIELD (TEXT, ShapingParams, time_format), .placeholder = "FORMAT", .shown_if = "time" },
  { "with-input", N_ ("With Input"),
    N_ ("Adds the table “annotated”: the first file as it was, with each row’s results beside it."),
    ASSAY_FIELD (FLAG, ShapingParams, with_input) },
  { NULL },
};

const AssayOption *
assay_shaping_get_options (const AssayPlugin *plugin)
{
  if (plugin != NULL && plugin->takes_images)
    return options + G_N_ELEMENTS (options) - 1;
  return options + (plugin != NULL && assay_options_find (plugin->options, "group") != NULL);
}

/* Groups and the annotated table span the file, and so does what --time finds wrong. */
gboolean
assay_shaping_suits_shares (const AssaySettings *settings)
{
  return assay_settings_get (settings, "group") == NULL
         && assay_settings_get (settings, "time") == NULL
         && assay_settings_get (settings, "with-input") == NULL;
}

AssayShaping *
assay_shaping_new (const AssayShapingRequest *request, AssayJob *job, AssayFault *fault,
                   GError **error)
{
  g_return_val_if_fail (request->n_inputs > 0 && request->n_inputs <= ASSAY_MAX_INPUTS, NULL);

  g_autoptr (AssayShaping) self = g_new0 (AssayShaping, 1);

  if (fault != NULL)
    *fault = (AssayFault){ 0 };
  self->plugin = request->plugin;
  self->warnings = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->notes = g_ptr_array_new_with_free_func (g_free);
  for (; self->n_inputs < request->n_inputs; self->n_inputs++)
    {
      const AssayInput *input = request->inputs[self->n_inputs];

      self->inputs[self->n_inputs] =
          (ShapedInput){ assay_input_ref (input), assay_table_ref (assay_input_get_table (input)) };
    }
  self->arguments = assay_arguments_new (assay_shaping_get_options (request->plugin),
                                         sizeof (ShapingParams), request->settings, NULL, 0, error);
  if (self->arguments == NULL)
    return NULL;

  self->params = assay_arguments_get (self->arguments);
  return shaping_take_steps (self, request->settings, job, fault, error) ? g_steal_pointer (&self)
                                                                         : NULL;
}

void
assay_shaping_free (AssayShaping *self)
{
  for (ShapedInput *input = self->inputs; input < self->inputs + self->n_inputs; input++)
    {
      assay_input_unref (input->input);
      assay_table_unref (input->uncut);
      g_clear_pointer (&input->kept, g_bytes_unref);
      g_clear_pointer (&input->groups, assay_groups_free);
    }
  g_clear_pointer (&self->arguments, assay_arguments_free);
  g_clear_pointer (&self->excluded, assay_row_set_unref);
  g_clear_pointer (&self->row_list, assay_input_unref);
  g_ptr_array_unref (self->warnings);
  g_ptr_array_unref (self->notes);
  g_free (self);
}

const AssayTable *
assay_shaping_get_uncut (const AssayShaping *self, guint input)
{
  return self->inputs[input].uncut;
}

AssayTable *
assay_shaping_dup_kept (const AssayShaping *self, GError **error)
{
  const ShapedInput *shaped = &self->inputs[0];

  if (shaped->kept == NULL)
    return assay_table_ref (shaped->uncut);

  const guint8 *flags = g_bytes_get_data (shaped->kept, NULL);
  gsize *rows = assay_new (gsize, shaped->n_kept, _ ("the cut"), error);
  if (rows == NULL)
    return NULL;
  for (gsize row = 0, n = 0; n < shaped->n_kept; n += flags[row++])
    rows[n] = row;

  g_autoptr (GBytes) list = g_bytes_new_take (rows, shaped->n_kept * sizeof *rows);
  return assay_table_new_selection (shaped->uncut, list);
}

const AssayRowSet *
assay_shaping_get_excluded (const AssayShaping *self)
{
  return self->excluded;
}

const char *const *
assay_shaping_get_warnings (const AssayShaping *self)
{
  return (const char *const *) self->warnings->pdata;
}
