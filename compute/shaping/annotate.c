/* The first input as it was written, with each row's results beside it. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "data/column-builder.h"
#include "data/input-private.h"
#include "data/names.h"
#include "shaping/merge.h"
#include "shaping/shaping-private.h"

/* `name`, or `name_2` and so on if the table has that. */
static char *
make_name (const AssayTable *table, const char *name)
{
  char *unique = g_strdup (name);

  for (guint i = 2; assay_table_find (table, unique, NULL) != NULL; i++)
    {
      g_free (unique);
      unique = g_strdup_printf ("%s_%u", name, i);
    }
  return unique;
}

static gboolean
append (AssayTable *annotated, const AssayTable *table, const AssayColumn *rows, GError **error)
{
  const gsize n = assay_table_get_rows (table), in_file = assay_table_get_rows (annotated);
  g_autofree gsize *places = assay_new (gsize, n, _ ("the annotated table"), error);

  if (places == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    {
      const double row = assay_column_get_number (rows, i);

      g_return_val_if_fail (row >= 1 && row <= (double) in_file, FALSE);
      places[i] = (gsize) row - 1;
    }

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      g_auto (AssayColumnBuilder) builder = { 0 };

      /* The input says already which row and group it is. */
      if (column == rows || (c == 0 && g_str_equal (assay_column_get_name (column), "group")))
        continue;
      if (!assay_column_builder_init (&builder, assay_column_get_type (column), in_file, error)
          || !assay_column_builder_scatter (&builder, column, places, error))
        return FALSE;

      g_autofree char *name = make_name (annotated, assay_column_get_name (column));
      assay_table_add (
          annotated, assay_column_builder_finish (&builder, name, assay_column_get_unit (column)));
    }
  return TRUE;
}

static AssayTable *
dup_cells (const AssayInput *input, AssayResult *result, AssayJob *job, GError **error)
{
  if (assay_input_can_read_again (input))
    return assay_input_read_verbatim (input, job, error);
  if (assay_input_get_format (input) != NULL)
    assay_result_warn (result, _ ("--with-input could not read the file again, so “annotated” has "
                                  "its values as they were read, not its cells as written."));
  return assay_table_copy (assay_input_get_table (input));
}

gboolean
shaping_annotate (const AssayInput *input, AssayResult *result, AssayJob *job, GError **error)
{
  g_autoptr (AssayTable) annotated = dup_cells (input, result, job, error);
  gboolean any = FALSE;
  guint n;
  const AssayNamedTable *tables = assay_result_get_tables (result, &n);

  if (annotated == NULL)
    return FALSE;
  for (guint t = 0; t < n; t++)
    {
      const AssayColumn *rows = shaping_find_rows (result, tables[t].name);

      if (rows != NULL && !append (annotated, tables[t].table, rows, error))
        return FALSE;
      any |= rows != NULL;
    }
  if (!any)
    assay_result_warn (result,
                       _ ("--with-input has nothing to put beside the rows, since this run has "
                          "no result for each."));
  assay_result_add_row_table (result, "annotated", _ ("Annotated Input"), annotated);
  return TRUE;
}
