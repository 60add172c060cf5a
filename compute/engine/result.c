#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "engine/result-document.h"
#include "engine/result-private.h"

#define DIGITS_FOR_READING 5

static void
clear_named_table (gpointer data)
{
  assay_table_unref (((AssayNamedTable *) data)->table);
}

static void
clear_named_image (gpointer data)
{
  const AssayNamedImage *image = data;

  assay_stack_unref ((AssayStack *) image->stack);
  assay_stack_unref ((AssayStack *) image->before);
}

AssayResult *
assay_result_new (void)
{
  AssayResult *self = g_atomic_rc_box_new0 (AssayResult);

  self->texts = g_string_chunk_new (1024);
  self->values = g_array_new (FALSE, FALSE, sizeof (AssayValue));
  self->tables = g_array_new (FALSE, FALSE, sizeof (AssayNamedTable));
  g_array_set_clear_func (self->tables, clear_named_table);
  self->images = g_array_new (FALSE, FALSE, sizeof (AssayNamedImage));
  g_array_set_clear_func (self->images, clear_named_image);
  self->figures = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_figure_unref);
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  self->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);
  self->arguments = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_arguments_free);
  self->taken = assay_settings_new ();
  self->timings = g_array_new (FALSE, FALSE, sizeof (AssayTiming));
  return self;
}

AssayResult *
assay_result_ref (const AssayResult *self)
{
  return g_atomic_rc_box_acquire ((AssayResult *) self);
}

static void
clear (gpointer data)
{
  AssayResult *self = data;

  g_array_unref (self->timings);
  assay_settings_free (self->taken);
  g_ptr_array_unref (self->arguments);
  g_ptr_array_unref (self->inputs);
  g_ptr_array_unref (self->warnings);
  g_ptr_array_unref (self->notes);
  g_ptr_array_unref (self->figures);
  g_array_unref (self->images);
  g_array_unref (self->tables);
  g_array_unref (self->values);
  g_string_chunk_free (self->texts);
}

void
assay_result_unref (AssayResult *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static const char *
keep_text (AssayResult *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert (self->texts, text) : NULL;
}

void
assay_result_begin_section (AssayResult *self, const char *title)
{
  self->section = keep_text (self, title);
}

static void
add_value (AssayResult *self, const char *name, const char *label, AssayValue value)
{
  value.name = keep_text (self, name);
  value.label = keep_text (self, label);
  value.section = self->section;
  g_array_append_val (self->values, value);
}

void
assay_result_add_number (AssayResult *self, const char *name, const char *label, double number)
{
  add_value (self, name, label, (AssayValue){ .kind = ASSAY_VALUE_NUMBER, .number = number });
}

void
assay_result_add_count (AssayResult *self, const char *name, const char *label, guint64 count)
{
  add_value (self, name, label, (AssayValue){ .kind = ASSAY_VALUE_COUNT, .count = count });
}

void
assay_result_add_text (AssayResult *self, const char *name, const char *label, const char *text)
{
  add_value (self, name, label,
             (AssayValue){ .kind = ASSAY_VALUE_TEXT, .text = keep_text (self, text) });
}

void
assay_result_add_flag (AssayResult *self, const char *name, const char *label, gboolean flag)
{
  add_value (self, name, label,
             (AssayValue){ .kind = ASSAY_VALUE_COUNT,
                           .count = flag != FALSE,
                           .text = flag ? _ ("Yes") : _ ("No") });
}

void
assay_result_add_boolean (AssayResult *self, const char *name, const char *label, gboolean flag)
{
  assay_result_add_flag (self, name, label, flag);
  g_array_index (self->values, AssayValue, self->values->len - 1).is_boolean = TRUE;
}

void
assay_result_add_table (AssayResult *self, const char *name, const char *title,
                        const AssayTable *table)
{
  const AssayNamedTable named = { keep_text (self, name), keep_text (self, title),
                                  assay_table_ref (table) };

  g_array_append_val (self->tables, named);
}

void
assay_result_add_row_table (AssayResult *self, const char *name, const char *title,
                            const AssayTable *table)
{
  assay_result_add_table (self, name, title, table);
  g_array_index (self->tables, AssayNamedTable, self->tables->len - 1).per_row = TRUE;
}

void
assay_result_set_whole_table (AssayResult *self, guint index, const AssayTable *whole)
{
  AssayNamedTable *named = &g_array_index (self->tables, AssayNamedTable, index);

  assay_table_unref (named->table);
  named->table = whole != NULL ? assay_table_ref (whole) : assay_table_new ();
}

gboolean
assay_named_table_is_elsewhere (const AssayNamedTable *self)
{
  return self->per_row && assay_table_get_n_columns (self->table) == 0;
}

void
assay_result_add_figure (AssayResult *self, const AssayFigure *figure)
{
  g_ptr_array_add (self->figures, assay_figure_ref (figure));
}

void
assay_result_add_image (AssayResult *self, const AssayNamedImage *image)
{
  AssayNamedImage kept = *image;

  kept.name = keep_text (self, image->name);
  kept.title = keep_text (self, image->title);
  kept.stack = assay_stack_ref (image->stack);
  kept.before = assay_stack_ref (image->before);
  g_array_append_val (self->images, kept);
}

void
assay_result_add_failure (AssayResult *self, const char *message)
{
  self->failures++;
  assay_result_warn (self, "%s", message);
}

void
assay_result_set_parameter (AssayResult *self, const char *option, double value)
{
  assay_settings_set (self->taken, option, assay_format_exact (value).text);
}

void
assay_result_set_text_parameter (AssayResult *self, const char *option, const char *text)
{
  assay_settings_set (self->taken, option, text);
}

void
assay_result_set_rows_dropped (AssayResult *self, guint input, gsize rows)
{
  g_return_if_fail (input < ASSAY_MAX_INPUTS);
  self->rows_dropped[input] = rows;
}

void
assay_result_note (AssayResult *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->notes, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
assay_result_warn (AssayResult *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->warnings, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static gconstpointer
get_items (const GArray *array, guint *n)
{
  *n = array->len;
  return array->data;
}

static gconstpointer
get_pointers (const GPtrArray *array, guint *n)
{
  *n = array->len;
  return array->pdata;
}

const AssayValue *
assay_result_get_values (const AssayResult *self, guint *n)
{
  return get_items (self->values, n);
}

const AssayNamedTable *
assay_result_get_tables (const AssayResult *self, guint *n)
{
  return get_items (self->tables, n);
}

const AssayTiming *
assay_result_get_timings (const AssayResult *self, guint *n)
{
  return get_items (self->timings, n);
}

const AssayNamedImage *
assay_result_get_images (const AssayResult *self, guint *n)
{
  return get_items (self->images, n);
}

guint
assay_result_count_failures (const AssayResult *self)
{
  return self->failures;
}

const AssayFigure *const *
assay_result_get_figures (const AssayResult *self, guint *n)
{
  return get_pointers (self->figures, n);
}

const char *const *
assay_result_get_notes (const AssayResult *self, guint *n)
{
  return get_pointers (self->notes, n);
}

const char *const *
assay_result_get_warnings (const AssayResult *self, guint *n)
{
  return get_pointers (self->warnings, n);
}

const AssayInput *const *
assay_result_get_inputs (const AssayResult *self, guint *n)
{
  return get_pointers (self->inputs, n);
}

AssayAgreement
assay_result_get_agreement (const AssayResult *self)
{
  return self->agreement;
}

const AssayValue *
assay_result_find_value (const AssayResult *self, const char *name)
{
  for (guint i = 0; i < self->values->len; i++)
    if (g_str_equal (g_array_index (self->values, AssayValue, i).name, name))
      return &g_array_index (self->values, AssayValue, i);
  return NULL;
}

const AssayTable *
assay_result_find_table (const AssayResult *self, const char *name)
{
  for (guint i = 0; i < self->tables->len; i++)
    if (g_str_equal (g_array_index (self->tables, AssayNamedTable, i).name, name))
      return g_array_index (self->tables, AssayNamedTable, i).table;
  return NULL;
}

char *
assay_value_format (const AssayValue *value, gboolean in_full)
{
  if (value->kind == ASSAY_VALUE_TEXT || (value->text != NULL && !in_full))
    return g_strdup (value->text != NULL ? value->text : "");
  if (value->kind == ASSAY_VALUE_COUNT && value->count == ASSAY_COUNT_MISSING)
    return g_strdup (in_full ? "" : assay_format_rounded (NAN, 1).text);
  if (value->kind == ASSAY_VALUE_COUNT)
    return in_full ? g_strdup_printf ("%" G_GUINT64_FORMAT, value->count)
                   : g_strdup (assay_format_count (value->count).text);
  if (in_full)
    return g_strdup (isnan (value->number) ? "" : assay_format_exact (value->number).text);
  return g_strdup (assay_format_rounded (value->number, DIGITS_FOR_READING).text);
}
