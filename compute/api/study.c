/* A run of a declared analysis: what it reads, and how it fails. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "api/adapter-private.h"
#include "base/memory.h"
#include "engine/registry.h"

gboolean
api_study_keep_failure (AssayStudy *self, GError *error)
{
  if (self->failure == NULL)
    self->failure = g_steal_pointer (&error);
  g_clear_error (&error);
  return FALSE;
}

gboolean
api_study_require (AssayStudy *self, gboolean holds, const char *function, const char *subject)
{
  if (holds)
    return TRUE;

  /* Not an error of the input, for which a group would be passed over. */
  g_autofree char *name = g_utf8_make_valid (subject != NULL ? subject : "", -1);
  return api_study_keep_failure (
      self, g_error_new (G_IO_ERROR, G_IO_ERROR_FAILED,
                         _ ("The plugin “%s” is faulty: it calls %s (%s) with a wrong argument or "
                            "out of turn."),
                         self->plugin->name, function, name));
}

char *
api_study_translate (const AssayStudy *self, const char *text)
{
  return text != NULL ? g_utf8_make_valid (assay_plugin_translate (self->plugin, text), -1) : NULL;
}

char *
api_study_format (const AssayStudy *self, const char *format, va_list arguments)
{
  g_autofree char *text =
      g_strdup_vprintf (assay_plugin_translate (self->plugin, format), arguments);

  return g_utf8_make_valid (text, -1);
}

void
assay_study_fail (AssayStudy *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = api_study_format (self, format, arguments);
  va_end (arguments);
  api_study_keep_failure (self, g_error_new_literal (ASSAY_ERROR, ASSAY_ERROR_INPUT, message));
}

int
assay_study_goes_on (AssayStudy *self)
{
  GError *error = NULL;

  return assay_job_check (self->job, &error) ? self->failure == NULL
                                             : api_study_keep_failure (self, error);
}

/* NULL, and a failure, unless there is such an option and its type is among the bits of `types`. */
static const ApiField *
find_field (AssayStudy *self, const char *function, const char *name, guint types,
            const AssayOption **option)
{
  *option = name != NULL ? assay_options_find (self->plugin->options, name) : NULL;
  if (*option != NULL && (types & 1U << (*option)->type) != 0)
    return G_STRUCT_MEMBER_P (self->call->params, (*option)->offset);
  api_study_require (self, FALSE, function, name);
  return NULL;
}

double
assay_study_get_number (AssayStudy *self, const char *option)
{
  const AssayOption *found;
  const ApiField *field = find_field (
      self, __func__, option, ~(1U << ASSAY_OPTION_TEXT | 1U << ASSAY_OPTION_COLUMNS), &found);

  if (field == NULL)
    return NAN;
  if (found->type == ASSAY_OPTION_INTEGER)
    return field->integer != ASSAY_UNSET ? (double) field->integer : NAN;
  if (found->type == ASSAY_OPTION_NUMBER)
    return field->number;
  return found->type == ASSAY_OPTION_FLAG ? field->flag : field->choice;
}

const char *
assay_study_get_text (AssayStudy *self, const char *option)
{
  const AssayOption *found;
  const ApiField *field = find_field (self, __func__, option,
                                      1U << ASSAY_OPTION_TEXT | 1U << ASSAY_OPTION_CHOICE, &found);

  if (field == NULL)
    return NULL;
  return found->type == ASSAY_OPTION_TEXT ? field->text : found->choices[field->choice].name;
}

uint64_t
assay_study_get_seed (AssayStudy *self)
{
  return assay_job_get_seed (self->job);
}

size_t
assay_study_count_rows (AssayStudy *self)
{
  return assay_table_get_rows (self->call->tables[0]);
}

size_t
assay_study_get_row_number (AssayStudy *self, size_t row)
{
  if (!api_study_require (self, row < assay_study_count_rows (self), __func__, NULL))
    return 0;
  return assay_column_get_row_number (assay_table_get_column (self->call->tables[0], 0), row);
}

static AssayColumns
find_columns (AssayStudy *self, const char *function, const char *option)
{
  const AssayOption *found;
  const ApiField *field = find_field (self, function, option, 1U << ASSAY_OPTION_COLUMNS, &found);

  return field != NULL ? field->columns : (AssayColumns){ NULL };
}

static const AssayColumn *
find_column (AssayStudy *self, const char *function, const char *option, gsize index)
{
  const AssayColumns columns = find_columns (self, function, option);

  if (index < columns.n)
    return columns.items[index];
  api_study_require (self, FALSE, function, option);
  return NULL;
}

size_t
assay_study_count_columns (AssayStudy *self, const char *option)
{
  return find_columns (self, __func__, option).n;
}

const char *
assay_study_get_header (AssayStudy *self, const char *option, size_t column)
{
  const AssayColumn *found = find_column (self, __func__, option, column);

  return found != NULL ? assay_column_get_name (found) : "";
}

int
assay_study_read (AssayStudy *self, const char *option, size_t column, size_t first, size_t rows,
                  double *values)
{
  const AssayColumn *found = find_column (self, __func__, option, column);
  const gsize all = assay_study_count_rows (self);
  GError *error = NULL;

  if (found == NULL
      || !api_study_require (self, first <= all && rows <= all - first && values != NULL, __func__,
                             option))
    return FALSE;
  return assay_column_read (found, first, rows, values, &error)
         || api_study_keep_failure (self, error);
}

void *
assay_study_allocate (AssayStudy *self, size_t count, size_t item_size)
{
  g_autofree char *title = api_study_translate (self, self->plugin->title);
  GError *error = NULL;
  gpointer memory = assay_alloc (count, MAX (item_size, 1), title, &error);

  if (memory == NULL)
    {
      api_study_keep_failure (self, error);
      return NULL;
    }
  g_ptr_array_add (self->memory, memory);
  return memory;
}

gboolean
api_adapted_run (const AssayPlugin *plugin, const AssayCall *call, AssayJob *job,
                 AssayResult *result, GError **error)
{
  g_autoptr (GPtrArray) memory = g_ptr_array_new_with_free_func (g_free);
  AssayStudy study = { plugin, call, job, result, .memory = memory };

  assay_job_set_size (job, (double) assay_study_count_rows (&study), _ ("rows"));
  ((const AssayAnalysis *) plugin)->run (&study);
  if (study.failure != NULL)
    g_propagate_error (error, study.failure);
  return study.failure == NULL;
}
