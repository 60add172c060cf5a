#include "data/groups.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "base/memory.h"
#include "base/random.h"
#include "data/column-private.h"
#include "data/column-traits.h"

/* Rows between two looks at the job, and in one read of a column that is still in its file. */
#define BLOCK 2048

typedef struct
{
  const AssayColumn *column;
  GHashTable *known; /* From a cell (its text, or the bits of its number) to its group plus 1. */
  GPtrArray *names;
  guint32 *of_row;
} Grouping;

/* Whole numbers differ only in their high bits, which g_direct_hash() would drop. */
static guint
hash_bits (gconstpointer bits)
{
  return (guint) assay_random (GPOINTER_TO_SIZE (bits), 0);
}

/* A float goes by the fewest digits that lead to it, as in a file of text. */
static char *
make_name (const AssayColumn *column, gsize row)
{
  if (assay_column_get_traits (column) & ASSAY_TRAIT_SINGLE)
    {
      const double cell = assay_column_get_number (column, row) + 0.0;

      for (int digits = 0; digits < FLT_DECIMAL_DIG; digits++)
        {
          char text[G_ASCII_DTOSTR_BUF_SIZE];

          g_ascii_formatd (text, sizeof text, (char[]){ '%', '.', (char) ('0' + digits), 'e', 0 },
                           cell);

          const double shorter = g_ascii_strtod (text, NULL);
          if ((float) shorter == cell)
            return g_strdup (assay_format_exact (shorter).text);
        }
    }
  return assay_column_format_cell (column, row);
}

static guint32
find_or_add (Grouping *self, gconstpointer key, gsize row)
{
  const guint found = GPOINTER_TO_UINT (g_hash_table_lookup (self->known, key));

  if (found > 0)
    return found - 1;
  g_ptr_array_add (self->names, make_name (self->column, row));
  g_hash_table_insert (self->known, (gpointer) key, GUINT_TO_POINTER (self->names->len));
  return self->names->len - 1;
}

/* Groups mostly come in runs, so both kinds of cell are first compared with the one before. */
static void
group_texts (Grouping *self, gsize first, gsize rows)
{
  const char *last = NULL;
  guint32 group = ASSAY_NO_GROUP;

  for (gsize row = first; row < first + rows; row++)
    {
      const char *cell = assay_column_get_text (self->column, row);

      if (cell == NULL)
        group = ASSAY_NO_GROUP;
      else if (last == NULL || strcmp (cell, last) != 0)
        group = find_or_add (self, cell, row);
      self->of_row[row] = group;
      last = cell;
    }
}

static gboolean
group_numbers (Grouping *self, gsize first, gsize rows, GError **error)
{
  double cells[BLOCK];
  guint32 group = ASSAY_NO_GROUP;

  G_STATIC_ASSERT (sizeof (gpointer) == sizeof (double));
  if (!assay_column_read (self->column, first, rows, cells, error))
    return FALSE;
  for (gsize i = 0; i < rows; i++)
    {
      const double cell = cells[i] + 0.0; /* −0 becomes 0. */
      gpointer bits;

      memcpy (&bits, &cell, sizeof bits);
      if (isnan (cell))
        group = ASSAY_NO_GROUP;
      else if (i == 0 || cell != cells[i - 1])
        group = find_or_add (self, bits, first + i);
      self->of_row[first + i] = group;
    }
  return TRUE;
}

AssayGroups *
assay_groups_new (const AssayColumn *column, const AssayJob *job, GError **error)
{
  const gsize rows = assay_column_get_rows (column);
  const gboolean is_text = assay_column_get_type (column) == ASSAY_COLUMN_TEXT;
  g_autoptr (AssayGroups) self = g_new0 (AssayGroups, 1);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) known =
      is_text ? g_hash_table_new (g_str_hash, g_str_equal) : g_hash_table_new (hash_bits, NULL);

  self->of_row = assay_new (guint32, rows, _ ("the groups"), error);
  if (self->of_row == NULL)
    return NULL;

  Grouping grouping = { column, known, names, self->of_row };
  for (gsize first = 0; first < rows; first += BLOCK)
    {
      if (!assay_job_check (job, error))
        return NULL;
      if (is_text)
        group_texts (&grouping, first, MIN (BLOCK, rows - first));
      else if (!group_numbers (&grouping, first, MIN (BLOCK, rows - first), error))
        return NULL;
      if (names->len > ASSAY_MAX_GROUPS)
        {
          g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                       _ ("Column “%s” has more than %s distinct values, too many to group by. "
                          "Choose another column."),
                       assay_column_get_name (column), assay_format_count (ASSAY_MAX_GROUPS).text);
          return NULL;
        }
    }

  self->n = names->len;
  g_ptr_array_add (names, NULL);
  self->names = (char **) g_ptr_array_free (g_steal_pointer (&names), FALSE);
  self->sizes = g_new0 (gsize, self->n + 1);
  for (gsize row = 0; row < rows; row++)
    if (self->of_row[row] != ASSAY_NO_GROUP)
      self->sizes[self->of_row[row]]++;
  return g_steal_pointer (&self);
}

void
assay_groups_free (AssayGroups *self)
{
  g_strfreev (self->names);
  g_free (self->sizes);
  g_free (self->of_row);
  g_free (self);
}

AssayColumn *
assay_groups_make_column (const AssayGroups *self, const char *name, const guint32 *groups,
                          gsize rows, GError **error)
{
  const char **cells = assay_new (const char *, rows, _ ("the groups"), error);

  if (cells == NULL)
    return NULL;

  g_autoptr (GPtrArray) names = g_ptr_array_new_full (self->n, g_free);
  for (guint32 i = 0; i < self->n; i++)
    g_ptr_array_add (names, g_strdup (self->names[i]));
  for (gsize row = 0; row < rows; row++)
    cells[row] = names->pdata[groups[row]];
  return assay_column_new_stored_texts (name, NULL, cells, rows, names);
}
