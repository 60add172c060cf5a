#include "data/table.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "data/names.h"

struct AssayTable
{
  GPtrArray *columns;
  GHashTable *by_name; /* The first column of each folded name. */
};

AssayTable *
assay_table_new (void)
{
  AssayTable *self = g_atomic_rc_box_new0 (AssayTable);

  self->columns = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  self->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

AssayTable *
assay_table_ref (const AssayTable *self)
{
  return g_atomic_rc_box_acquire ((AssayTable *) self);
}

static void
table_clear (gpointer data)
{
  AssayTable *self = data;

  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->columns);
}

void
assay_table_unref (AssayTable *self)
{
  g_atomic_rc_box_release_full (self, table_clear);
}

void
assay_table_add (AssayTable *self, AssayColumn *column)
{
  g_return_if_fail (self->columns->len == 0
                    || assay_column_get_rows (column) == assay_table_get_rows (self));

  g_autofree char *key = assay_name_fold (assay_column_get_name (column));

  g_ptr_array_add (self->columns, column);
  if (!g_hash_table_contains (self->by_name, key))
    g_hash_table_insert (self->by_name, g_steal_pointer (&key), column);
}

void
assay_table_replace (AssayTable *self, const AssayColumn *old, AssayColumn *column)
{
  guint index;
  const gboolean found = g_ptr_array_find (self->columns, old, &index);

  g_return_if_fail (found);
  g_hash_table_insert (self->by_name, assay_name_fold (assay_column_get_name (old)), column);
  assay_column_unref (self->columns->pdata[index]);
  self->columns->pdata[index] = column;
}

AssayTable *
assay_table_copy (const AssayTable *self)
{
  AssayTable *copy = assay_table_new ();

  for (guint c = 0; c < self->columns->len; c++)
    assay_table_add (copy, assay_column_ref (self->columns->pdata[c]));
  return copy;
}

gsize
assay_table_get_rows (const AssayTable *self)
{
  return self->columns->len > 0 ? assay_column_get_rows (self->columns->pdata[0]) : 0;
}

guint
assay_table_get_n_columns (const AssayTable *self)
{
  return self->columns->len;
}

const AssayColumn *
assay_table_get_column (const AssayTable *self, guint index)
{
  g_return_val_if_fail (index < self->columns->len, NULL);

  return self->columns->pdata[index];
}

const AssayColumn *
assay_table_find (const AssayTable *self, const char *name, GError **error)
{
  g_autofree char *wanted = assay_name_fold (name);
  const AssayColumn *named = g_hash_table_lookup (self->by_name, wanted);
  guint64 position;

  if (named != NULL)
    return named;
  if (self->columns->len > 0
      && g_ascii_string_to_unsigned (wanted, 10, 1, self->columns->len, &position, NULL))
    return self->columns->pdata[position - 1];
  if (error == NULL)
    return NULL;

  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  for (guint i = 0; i < self->columns->len; i++)
    g_ptr_array_add (names, (char *) assay_column_get_name (self->columns->pdata[i]));

  g_autofree char *list = assay_names_join (names);
  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
               _ ("There is no column “%s”. The columns are %s."), name, list);
  return NULL;
}

const AssayColumn *
assay_table_find_usual (const AssayTable *self, const char *const *usual)
{
  const AssayColumn *best = NULL;
  int best_rank = G_MAXINT;

  for (guint c = 0; c < self->columns->len && best_rank > 0; c++)
    {
      const int rank = assay_name_rank (assay_column_get_name (self->columns->pdata[c]), usual);

      if (rank >= 0 && rank < best_rank)
        {
          best = self->columns->pdata[c];
          best_rank = rank;
        }
    }
  return best;
}
