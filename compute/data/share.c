#include "data/share.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "data/column-private.h"
#include "data/column-traits.h"

gboolean
assay_share_can_read (const AssayFile *file)
{
  static const char *const magics[] = { "\x93NUMPY", "CDF\1", "CDF\2", "CDF\5" };
  char start[8];

  if (assay_file_peek_bytes (file) != NULL || !assay_file_read (file, 0, sizeof start, start, NULL))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (magics); i++)
    if (memcmp (start, magics[i], strlen (magics[i])) == 0)
      return TRUE;
  return FALSE;
}

gsize
assay_share_find (const AssayRanks *ranks, gsize rows, gsize *first)
{
  const gsize each = rows / ranks->count, over = rows % ranks->count;

  *first = ranks->rank * each + MIN (ranks->rank, over);
  return each + (ranks->rank < over);
}

static AssayColumn *
copy_texts (const AssayColumn *column, gsize first, gsize rows, GError **error)
{
  g_autofree const char **cells = assay_new (const char *, rows, _ ("the table"), error);
  g_autoptr (GError) doubt = NULL;

  if (cells == NULL)
    return NULL;
  for (gsize row = 0; row < rows; row++)
    cells[row] = assay_column_get_text (column, first + row);

  AssayColumn *copy = assay_column_new_texts (assay_column_get_name (column), cells, rows);

  if (!assay_column_check_numeric (column, &doubt))
    assay_column_set_doubt (copy, doubt->message);
  return copy;
}

static AssayColumn *
copy_numbers (const AssayColumn *column, gsize first, gsize rows, GError **error)
{
  g_autofree double *values = assay_new (double, rows, _ ("the table"), error);

  if (values == NULL || !assay_column_read (column, first, rows, values, error))
    return NULL;
  return assay_column_new_doubles (assay_column_get_name (column), assay_column_get_unit (column),
                                   assay_column_get_type (column), g_steal_pointer (&values), rows);
}

AssayTable *
assay_share_copy (const AssayTable *table, gsize first, gsize rows, GError **error)
{
  g_autoptr (AssayTable) share = assay_table_new ();

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      AssayColumn *copy = assay_column_get_type (column) == ASSAY_COLUMN_TEXT
                              ? copy_texts (column, first, rows, error)
                              : copy_numbers (column, first, rows, error);

      if (copy == NULL)
        return NULL;
      assay_column_add_traits (copy, assay_column_get_traits (column));
      assay_table_add (share, copy);
    }
  return g_steal_pointer (&share);
}
