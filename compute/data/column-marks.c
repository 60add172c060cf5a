#include "data/column-marks.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "data/column-private.h"
#include "data/column-traits.h"
#include "data/names.h"

/* NULL for a mark that is for every column. */
static char *
split (const char *entry, const char **mark)
{
  const char *sign = strrchr (entry, '=');

  if (sign == NULL || sign == entry || sign[1] == '\0')
    return NULL;
  *mark = sign + 1;
  return g_strndup (entry, sign - entry);
}

char *
assay_column_marks_dup (const AssayMarks *marks, const char *column)
{
  g_autoptr (GString) list = g_string_new (NULL);
  const char *mark;

  for (guint i = 0; i < marks->n_words; i++)
    {
      g_autofree char *name = split (marks->words[i], &mark);

      if (name != NULL && assay_names_match (name, column))
        g_string_append_printf (list, "%s,", mark);
    }

  g_autofree char *general = list->len > 0 ? g_strjoinv (",", marks->words) : NULL;
  return general != NULL ? g_strconcat (list->str, general, NULL) : NULL;
}

typedef struct
{
  AssayColumn *base;
  double mark;
} Marked;

static void
marked_free (gpointer data)
{
  assay_column_unref (((Marked *) data)->base);
  g_free (data);
}

/* A file of floats holds the mark as a float. */
static gboolean
read_marked (gpointer source, guint index, gsize first, gsize rows, double *values, GError **error)
{
  const Marked *self = source;

  if (!assay_column_read (self->base, first, rows, values, error))
    return FALSE;
  for (gsize i = 0; i < rows; i++)
    if (values[i] == self->mark || values[i] == (float) self->mark)
      values[i] = NAN;
  return TRUE;
}

static AssayColumn *
mark_numbers (const AssayColumn *column, double mark, GError **error)
{
  const char *name = assay_column_get_name (column), *unit = assay_column_get_unit (column);
  const AssayColumnType type = assay_column_get_type (column);
  const gsize rows = assay_column_get_rows (column);
  g_autoptr (AssayColumn) marked = assay_column_new_streamed (
      name, unit, type, rows, read_marked,
      g_memdup2 (&(Marked){ assay_column_ref (column), mark }, sizeof (Marked)), 0, marked_free);

  if (assay_column_peek (column) == NULL)
    return g_steal_pointer (&marked);

  g_autofree double *values = assay_new (double, rows, _ ("the table"), error);
  if (values == NULL || !assay_column_read (marked, 0, rows, values, error))
    return NULL;
  return assay_column_new_doubles (name, unit, type, g_steal_pointer (&values), rows);
}

static AssayColumn *
mark_texts (const AssayColumn *column, const char *mark, GError **error)
{
  const gsize rows = assay_column_get_rows (column);
  const char **cells = assay_new (const char *, rows, _ ("the table"), error);
  g_autoptr (GPtrArray) storage =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  gboolean any = FALSE;

  if (cells == NULL)
    return NULL;
  for (gsize row = 0; row < rows; row++)
    {
      const char *cell = assay_column_get_text (column, row);

      cells[row] = cell != NULL && g_ascii_strcasecmp (cell, mark) != 0 ? cell : NULL;
      any |= cells[row] != cell;
    }
  if (!any)
    {
      g_free (cells);
      return assay_column_ref (column);
    }
  g_ptr_array_add (storage, assay_column_ref (column));
  return assay_column_new_stored_texts (assay_column_get_name (column),
                                        assay_column_get_unit (column), cells, rows, storage);
}

static AssayColumn *
mark_column (const AssayColumn *column, const char *mark, GError **error)
{
  const AssayParsedCell cell =
      assay_cell_read (assay_span_trim ((AssaySpan){ mark, mark + strlen (mark) }),
                       &(AssayCellRules){ &(AssayMarks){ 0 } });

  if (assay_column_get_type (column) == ASSAY_COLUMN_TEXT)
    return mark_texts (column, mark + strspn (mark, " "), error);
  return assay_cell_is_value (cell.kind) ? mark_numbers (column, cell.value[0], error)
                                         : assay_column_ref (column);
}

gboolean
assay_column_marks_apply (AssayReading *reading, GError **error)
{
  const AssayMarks *marks = &reading->options->missing;
  const char *mark;

  for (guint i = 0; i < marks->n_words; i++)
    {
      g_autofree char *name = split (marks->words[i], &mark);
      g_autoptr (GError) absence = NULL;
      const AssayColumn *column =
          name != NULL ? assay_table_find (reading->table, name, &absence) : NULL;

      /* No error, since the option holds for every file of a run. */
      if (absence != NULL)
        assay_reading_warn (reading, _ ("--missing “%s” marks no column. %s"), marks->words[i],
                            absence->message);
      if (column == NULL)
        continue;

      AssayColumn *marked = mark_column (column, mark, error);
      if (marked == NULL)
        return FALSE;
      assay_column_add_traits (marked, assay_column_get_traits (column));
      assay_table_replace (reading->table, column, marked);
    }
  return TRUE;
}
