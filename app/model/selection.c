#include "selection.h"

#include "data/row-numbers.h"
#include "document-private.h"

static gsize
count_rows (const AssaySource *source)
{
  return assay_table_get_rows (assay_input_get_table (source->input));
}

static AssayRowSet *
dup_rows_but (const AssaySource *source, const AssayRowSet *rows)
{
  g_autoptr (AssayRowSet) all = assay_row_set_new_range (1, count_rows (source));

  return assay_row_set_change (all, ASSAY_ROWS_SUBTRACT, rows);
}

/* A selection may be from before the file was read again. */
static AssayRowSet *
dup_within_file (const AssaySource *source, const AssayRowSet *rows)
{
  if (rows != NULL && assay_row_set_next (rows, count_rows (source)) == 0)
    return assay_row_set_ref (rows);

  g_autoptr (AssayRowSet) others = dup_rows_but (source, rows);

  return dup_rows_but (source, others);
}

void
assay_document_select_rows (AssayDocument *self, AssayRowsChange change, const AssayRowSet *rows)
{
  AssaySource *source = self->current;

  g_return_if_fail (source != NULL && !assay_source_is_image (source));

  g_autoptr (AssayRowSet) changed = assay_row_set_change (source->selection, change, rows);
  g_autoptr (AssayRowSet) selection = dup_within_file (source, changed);

  if (assay_row_set_equal (selection, source->selection))
    return;
  g_clear_pointer (&source->selection, assay_row_set_unref);
  if (assay_row_set_count (selection) > 0)
    source->selection = g_steal_pointer (&selection);
  assay_document_changed (self);
}

/* The preview has read the list already, unless that has only just changed. */
static AssayRowSet *
dup_excluded (const AssaySource *source, GError **error)
{
  const AssayPreview *preview = source->preview;
  const char *list = assay_settings_get (source->shaping, "exclude-rows");

  if (list == NULL)
    return assay_row_set_new (NULL, 0);
  if (preview->message == NULL && assay_source_is_previewed (source))
    return assay_row_set_ref (preview->excluded);
  return assay_row_set_parse (list, count_rows (source), error);
}

static gboolean
change_excluded (AssaySource *source, AssayCut cut, const AssayRowSet *rows, GError **error)
{
  g_autoptr (AssayRowSet) before =
      cut == ASSAY_CUT_KEEP_ONLY ? dup_rows_but (source, NULL) : dup_excluded (source, error);

  if (before == NULL)
    return FALSE;

  g_autoptr (AssayRowSet) after = assay_row_set_change (
      before, cut == ASSAY_CUT_EXCLUDE ? ASSAY_ROWS_ADD : ASSAY_ROWS_SUBTRACT, rows);
  g_autofree char *list = assay_row_set_count (after) > 0 ? assay_row_set_format (after) : NULL;

  assay_settings_set (source->shaping, "exclude-rows", list);
  return TRUE;
}

/* Excluding the rest of a series would leave it as long as it was, but full of gaps. */
static gboolean
keep_as_span (AssaySource *source, const AssayRowSet *rows)
{
  const AssayPlugin *plugin = source->chosen != NULL ? source->chosen->plugin : NULL;
  const AssayOption *option = plugin != NULL && plugin->row_order != ASSAY_ROWS_INDEPENDENT
                                  ? assay_options_find (plugin->options, "rows")
                                  : NULL;
  const gsize first = assay_row_set_next (rows, 0), last = assay_row_set_previous (rows, G_MAXSIZE);

  if (option == NULL || option->type != ASSAY_OPTION_RANGE
      || assay_row_set_count (rows) != last - first + 1)
    return FALSE;

  g_autofree char *span = g_strdup_printf ("%zu:%zu", first, last);

  assay_settings_set (source->chosen->settings, "rows", span);
  return TRUE;
}

void
assay_document_cut_selection (AssayDocument *self, AssayCut cut)
{
  AssaySource *source = self->current;

  g_return_if_fail (source != NULL && source->selection != NULL);

  g_autoptr (AssayRowSet) rows = dup_within_file (source, source->selection);
  const gboolean is_span = cut == ASSAY_CUT_KEEP_ONLY && keep_as_span (source, rows);
  g_autoptr (GError) error = NULL;

  if (!is_span && !change_excluded (source, cut, rows, &error))
    {
      g_prefix_error (&error, "--exclude-rows: ");
      assay_document_report (self, error->message);
      return;
    }
  g_clear_pointer (&source->selection, assay_row_set_unref);
  if (source->result != NULL)
    assay_document_run (self);
  if (is_span)
    assay_document_setup_changed (self);
  else if (source->result == NULL)
    assay_document_changed (self);
}

gsize
assay_source_count_selected_excluded (const AssaySource *self)
{
  if (self->selection == NULL || self->preview == NULL || self->preview->excluded == NULL)
    return 0;

  g_autoptr (AssayRowSet) others =
      assay_row_set_change (self->selection, ASSAY_ROWS_SUBTRACT, self->preview->excluded);

  return assay_row_set_count (self->selection) - assay_row_set_count (others);
}

AssayColumn *
assay_source_dup_row_numbers (const AssaySource *self, const AssayNamedTable *table)
{
  if (!table->per_row || assay_source_is_image (self))
    return NULL;

  /* Only results have counts, so a column of the user's is never taken for this one. */
  const AssayColumn *column = assay_table_find (table->table, "row", NULL);

  if (column != NULL && assay_column_get_type (column) == ASSAY_COLUMN_COUNT)
    return assay_column_ref (column);
  return assay_table_get_rows (table->table) == count_rows (self)
             ? assay_table_new_row_numbers (table->table)
             : NULL;
}
