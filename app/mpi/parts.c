#include "parts.h"

#include <string.h>

#include "data/column-private.h"

#define WORD 8

Part *
part_new (AssayRanks *ranks, const char *name, const AssayTable *table, GError **error)
{
  g_autofree gsize *rows = team_gather_sizes (ranks, assay_table_get_rows (table), error);

  if (rows == NULL)
    return NULL;

  Part *self = g_new (Part, 1);

  *self = (Part){ g_strdup (name), assay_table_ref (table) };
  for (guint rank = 0; rank < ranks->count; rank++)
    {
      self->first += rank < ranks->rank ? rows[rank] : 0;
      self->whole_rows += rows[rank];
    }
  return self;
}

void
part_free (Part *self)
{
  g_free (self->name);
  assay_table_unref (self->table);
  g_free (self);
}

GPtrArray *
part_list_numbers (const Part *self)
{
  GPtrArray *columns = g_ptr_array_new ();

  for (guint c = 0; c < assay_table_get_n_columns (self->table); c++)
    if (assay_column_get_type (assay_table_get_column (self->table, c)) != ASSAY_COLUMN_TEXT)
      g_ptr_array_add (columns, (gpointer) assay_table_get_column (self->table, c));
  return columns;
}

gboolean
part_read_words (const AssayColumn *column, gsize first, gsize rows, gpointer words, GError **error)
{
  if (assay_column_get_type (column) != ASSAY_COLUMN_COUNT)
    return assay_column_read (column, first, rows, words, error);
  for (gsize i = 0; i < rows; i++)
    ((guint64 *) words)[i] = assay_column_get_count (column, first + i);
  return TRUE;
}

static AssayColumn *
gather_numbers (const Part *self, const AssayColumn *column, AssayRanks *ranks, GError **error)
{
  const gsize rows = assay_column_get_rows (column);
  g_autofree gpointer mine = g_malloc_n (rows, WORD);
  GBytes *all = part_read_words (column, 0, rows, mine, error)
                    ? team_concatenate (ranks, mine, rows * WORD, error)
                    : NULL;
  gsize size;

  if (all == NULL)
    return NULL;

  gpointer cells = g_bytes_unref_to_data (all, &size);

  if (assay_column_get_type (column) == ASSAY_COLUMN_COUNT)
    return assay_column_new_counts (assay_column_get_name (column), cells, self->whole_rows);
  return assay_column_new_doubles (assay_column_get_name (column), assay_column_get_unit (column),
                                   assay_column_get_type (column), cells, self->whole_rows);
}

/* A cell travels as a string with a mark before it; a missing one has none. */
static AssayColumn *
gather_texts (const Part *self, const AssayColumn *column, AssayRanks *ranks, GError **error)
{
  g_autoptr (GString) mine = g_string_new (NULL);

  for (gsize row = 0; row < assay_column_get_rows (column); row++)
    {
      if (assay_column_get_text (column, row) != NULL)
        g_string_append_printf (mine, "+%s", assay_column_get_text (column, row));
      g_string_append_c (mine, '\0');
    }

  g_autoptr (GBytes) all = team_concatenate (ranks, mine->str, mine->len, error);
  if (all == NULL)
    return NULL;

  g_autofree const char **cells = g_new (const char *, self->whole_rows);
  const char *cell = g_bytes_get_data (all, NULL);

  for (gsize row = 0; row < self->whole_rows; row++, cell += strlen (cell) + 1)
    cells[row] = *cell != '\0' ? cell + 1 : NULL;
  return assay_column_new_texts (assay_column_get_name (column), cells, self->whole_rows);
}

AssayTable *
part_gather (const Part *self, AssayRanks *ranks, GError **error)
{
  g_autoptr (AssayTable) whole = assay_table_new ();

  for (guint c = 0; c < assay_table_get_n_columns (self->table); c++)
    {
      const AssayColumn *column = assay_table_get_column (self->table, c);
      AssayColumn *all = assay_column_get_type (column) == ASSAY_COLUMN_TEXT
                             ? gather_texts (self, column, ranks, error)
                             : gather_numbers (self, column, ranks, error);

      if (all == NULL)
        return NULL;
      assay_table_add (whole, all);
    }
  return g_steal_pointer (&whole);
}
