#include "data/column-builder.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "data/column-private.h"

#define BLOCK 2048

AssayColumnType
assay_column_type_join (AssayColumnType a, AssayColumnType b)
{
  if (a == b)
    return a;
  return a == ASSAY_COLUMN_TEXT || b == ASSAY_COLUMN_TEXT ? ASSAY_COLUMN_TEXT : ASSAY_COLUMN_NUMBER;
}

gboolean
assay_column_builder_init (AssayColumnBuilder *self, AssayColumnType type, gsize rows,
                           GError **error)
{
  *self = (AssayColumnBuilder){ type, rows,
                                assay_alloc (rows, sizeof (double), _ ("the result"), error) };
  if (self->cells == NULL)
    return FALSE;

  if (type == ASSAY_COLUMN_TEXT)
    self->texts = g_string_chunk_new (1024);
  else if (type == ASSAY_COLUMN_COUNT)
    for (gsize row = 0; row < rows; row++)
      ((guint64 *) self->cells)[row] = ASSAY_COUNT_MISSING;
  else
    for (gsize row = 0; row < rows; row++)
      ((double *) self->cells)[row] = NAN;
  return TRUE;
}

static const char *
keep_text (AssayColumnBuilder *self, const AssayColumn *column, gsize row)
{
  g_autofree char *formatted = assay_column_get_type (column) != ASSAY_COLUMN_TEXT
                                   ? assay_column_format_cell (column, row)
                                   : NULL;
  const char *text = formatted != NULL ? formatted : assay_column_get_text (column, row);

  return text != NULL && *text != '\0' ? g_string_chunk_insert_const (self->texts, text) : NULL;
}

gboolean
assay_column_builder_scatter (AssayColumnBuilder *self, const AssayColumn *column,
                              const gsize *places, GError **error)
{
  const gsize rows = assay_column_get_rows (column);
  double block[BLOCK];

  if (self->type == ASSAY_COLUMN_TEXT)
    for (gsize row = 0; row < rows; row++)
      ((const char **) self->cells)[places[row]] = keep_text (self, column, row);
  else if (self->type == ASSAY_COLUMN_COUNT)
    for (gsize row = 0; row < rows; row++)
      ((guint64 *) self->cells)[places[row]] = assay_column_get_count (column, row);
  else
    for (gsize first = 0; first < rows; first += BLOCK)
      {
        if (!assay_column_read (column, first, MIN (BLOCK, rows - first), block, error))
          return FALSE;
        for (gsize i = 0; i < MIN (BLOCK, rows - first); i++)
          ((double *) self->cells)[places[first + i]] = block[i];
      }
  return TRUE;
}

AssayColumn *
assay_column_builder_finish (AssayColumnBuilder *self, const char *name, const char *unit)
{
  gpointer cells = g_steal_pointer (&self->cells);

  if (self->type == ASSAY_COLUMN_COUNT)
    return assay_column_new_counts (name, cells, self->rows);
  if (self->type != ASSAY_COLUMN_TEXT)
    return assay_column_new_doubles (name, unit, self->type, cells, self->rows);

  g_autoptr (GPtrArray) storage =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_string_chunk_free);
  g_ptr_array_add (storage, g_steal_pointer (&self->texts));
  return assay_column_new_stored_texts (name, unit, cells, self->rows, storage);
}

void
assay_column_builder_clear (AssayColumnBuilder *self)
{
  g_clear_pointer (&self->cells, g_free);
  g_clear_pointer (&self->texts, g_string_chunk_free);
}
