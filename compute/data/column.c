#include "data/column-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "data/calendar.h"
#include "data/column-traits.h"

struct AssayColumn
{
  char *name;
  char *unit;
  char *doubt;
  AssayColumnType type;
  gsize rows;
  gsize first_row; /* In the file, from 0. */
  guint traits;
  gboolean borrows_numbers;

  /* One of these four holds the cells. */
  double *numbers;
  guint64 *counts;
  const char **texts;
  AssayColumnReadFunc read;

  gpointer source; /* What `texts` point into, or what `read` reads. */
  GDestroyNotify unref_source;
  guint index;

  /* Of a selection: the column with all rows, and which of them these are. */
  const AssayColumn *uncut;
  const gsize *selected;
};

static AssayColumn *
column_new (const char *name, const char *unit, AssayColumnType type, gsize rows)
{
  AssayColumn *self = g_atomic_rc_box_new0 (AssayColumn);

  self->name = g_strdup (name);
  self->unit = unit != NULL && *unit != '\0' ? g_strdup (unit) : NULL;
  self->type = type;
  self->rows = rows;
  return self;
}

AssayColumn *
assay_column_new_doubles (const char *name, const char *unit, AssayColumnType type, double *values,
                          gsize rows)
{
  AssayColumn *self = column_new (name, unit, type, rows);

  /* An empty column is in memory too, so assay_column_peek() must not give NULL. */
  self->numbers = values != NULL ? values : g_new0 (double, 1);
  return self;
}

AssayColumn *
assay_column_new_borrowed (const char *name, AssayColumnType type, const double *values, gsize rows)
{
  AssayColumn *self = assay_column_new_doubles (name, NULL, type, (double *) values, rows);

  self->borrows_numbers = values != NULL;
  return self;
}

AssayColumn *
assay_column_new_numbers (const char *name, const char *unit, double *values, gsize rows)
{
  return assay_column_new_doubles (name, unit, ASSAY_COLUMN_NUMBER, values, rows);
}

AssayColumn *
assay_column_new_times (const char *name, double *values, gsize rows)
{
  return assay_column_new_doubles (name, NULL, ASSAY_COLUMN_TIME, values, rows);
}

AssayColumn *
assay_column_new_counts (const char *name, guint64 *values, gsize rows)
{
  AssayColumn *self = column_new (name, NULL, ASSAY_COLUMN_COUNT, rows);

  self->counts = values;
  return self;
}

static gboolean
read_ordinals (gpointer source, guint index, gsize first, gsize rows, double *values,
               GError **error)
{
  const guint32 *indices = source;

  for (gsize i = 0; i < rows; i++)
    values[i] = 1.0 + (indices != NULL ? indices[first + i] : (double) (first + i));
  return TRUE;
}

AssayColumn *
assay_column_new_ordinals (const char *name, guint32 *indices, gsize rows)
{
  return assay_column_new_streamed (name, NULL, ASSAY_COLUMN_COUNT, rows, read_ordinals, indices, 0,
                                    g_free);
}

AssayColumn *
assay_column_new_stored_texts (const char *name, const char *unit, const char **cells, gsize rows,
                               GPtrArray *storage)
{
  AssayColumn *self = column_new (name, unit, ASSAY_COLUMN_TEXT, rows);

  self->texts = cells;
  self->source = g_ptr_array_ref (storage);
  self->unref_source = (GDestroyNotify) g_ptr_array_unref;
  return self;
}

AssayColumn *
assay_column_new_texts (const char *name, const char *const *cells, gsize rows)
{
  AssayColumn *self = column_new (name, NULL, ASSAY_COLUMN_TEXT, rows);
  GStringChunk *chunk = g_string_chunk_new (1024);

  self->texts = g_new (const char *, rows);
  for (gsize row = 0; row < rows; row++)
    self->texts[row] = cells[row] != NULL ? g_string_chunk_insert (chunk, cells[row]) : NULL;
  self->source = chunk;
  self->unref_source = (GDestroyNotify) g_string_chunk_free;
  return self;
}

AssayColumn *
assay_column_new_streamed (const char *name, const char *unit, AssayColumnType type, gsize rows,
                           AssayColumnReadFunc read, gpointer source, guint index,
                           GDestroyNotify unref_source)
{
  AssayColumn *self = column_new (name, unit, type, rows);

  self->read = read;
  self->source = source;
  self->index = index;
  self->unref_source = unref_source;
  return self;
}

void
assay_column_set_origin (AssayColumn *self, const AssayColumn *uncut, const gsize *rows)
{
  self->uncut = uncut;
  self->selected = rows;
}

void
assay_column_set_first_row (const AssayColumn *self, gsize first)
{
  ((AssayColumn *) self)->first_row = first;
}

guint
assay_column_get_traits (const AssayColumn *self)
{
  return self->traits;
}

void
assay_column_add_traits (const AssayColumn *self, guint traits)
{
  ((AssayColumn *) self)->traits |= traits;
}

const AssayColumn *
assay_column_get_uncut (const AssayColumn *self)
{
  return self->uncut != NULL ? self->uncut : self;
}

static gsize
find_uncut_row (const AssayColumn *self, gsize row)
{
  return self->uncut != NULL ? self->selected[row] : row;
}

gsize
assay_column_get_row_number (const AssayColumn *self, gsize row)
{
  return 1 + assay_column_get_uncut (self)->first_row + find_uncut_row (self, row);
}

/* NULL unless its rows are one stretch of a column in memory. */
static const double *
peek_selection (const AssayColumn *self)
{
  const gboolean unbroken =
      self->rows > 0 && self->selected[self->rows - 1] - self->selected[0] == self->rows - 1;

  return unbroken && self->uncut->numbers != NULL ? self->uncut->numbers + self->selected[0] : NULL;
}

void
assay_column_set_doubt (AssayColumn *self, const char *message)
{
  g_free (self->doubt);
  self->doubt = g_strdup (message);
}

static void
column_clear (gpointer data)
{
  AssayColumn *self = data;

  g_free (self->name);
  g_free (self->unit);
  g_free (self->doubt);
  if (!self->borrows_numbers)
    g_free (self->numbers);
  g_free (self->counts);
  g_free (self->texts);
  if (self->unref_source != NULL)
    self->unref_source (self->source);
}

AssayColumn *
assay_column_ref (const AssayColumn *self)
{
  return g_atomic_rc_box_acquire ((AssayColumn *) self);
}

void
assay_column_unref (AssayColumn *self)
{
  g_atomic_rc_box_release_full (self, column_clear);
}

const char *
assay_column_get_name (const AssayColumn *self)
{
  return self->name;
}

const char *
assay_column_get_unit (const AssayColumn *self)
{
  return self->unit;
}

AssayColumnType
assay_column_get_type (const AssayColumn *self)
{
  return self->type;
}

gsize
assay_column_get_rows (const AssayColumn *self)
{
  return self->rows;
}

gboolean
assay_column_read (const AssayColumn *self, gsize first, gsize rows, double *values, GError **error)
{
  g_return_val_if_fail (first <= self->rows && rows <= self->rows - first, FALSE);

  if (!assay_column_check_numeric (self, error))
    return FALSE;
  if (rows == 0)
    return TRUE;
  if (self->read != NULL)
    return self->read (self->source, self->index, first, rows, values, error);

  if (self->numbers != NULL)
    memcpy (values, self->numbers + first, rows * sizeof (double));
  else
    for (gsize i = 0; i < rows; i++)
      values[i] =
          self->counts[first + i] == ASSAY_COUNT_MISSING ? NAN : (double) self->counts[first + i];
  return TRUE;
}

const double *
assay_column_peek (const AssayColumn *self)
{
  return self->uncut != NULL ? peek_selection (self) : self->numbers;
}

double
assay_column_get_number (const AssayColumn *self, gsize row)
{
  double value = NAN;

  if (self->type == ASSAY_COLUMN_TEXT || !assay_column_read (self, row, 1, &value, NULL))
    return NAN;
  return value;
}

guint64
assay_column_get_count (const AssayColumn *self, gsize row)
{
  g_return_val_if_fail (row < self->rows, ASSAY_COUNT_MISSING);

  if (self->uncut != NULL)
    return assay_column_get_count (self->uncut, self->selected[row]);
  if (self->counts != NULL)
    return self->counts[row];

  const double count = self->type == ASSAY_COLUMN_COUNT ? assay_column_get_number (self, row) : NAN;

  return isnan (count) ? ASSAY_COUNT_MISSING : (guint64) count;
}

const char *
assay_column_get_text (const AssayColumn *self, gsize row)
{
  g_return_val_if_fail (row < self->rows, NULL);

  const char **texts = assay_column_get_uncut (self)->texts;

  return texts != NULL ? texts[find_uncut_row (self, row)] : NULL;
}

char *
assay_column_format_cell (const AssayColumn *self, gsize row)
{
  if (self->type == ASSAY_COLUMN_TEXT)
    {
      const char *text = assay_column_get_text (self, row);

      return g_strdup (text != NULL ? text : "");
    }

  const double value = assay_column_get_number (self, row);

  if (isnan (value))
    return g_strdup ("");
  if (self->type == ASSAY_COLUMN_COUNT)
    return g_strdup_printf ("%" G_GUINT64_FORMAT, assay_column_get_count (self, row));
  if (self->type == ASSAY_COLUMN_TIME)
    return g_strdup (assay_format_time (value).text);
  return g_strdup (assay_format_exact (value).text);
}

gboolean
assay_column_check_numeric (const AssayColumn *self, GError **error)
{
  if (self->type != ASSAY_COLUMN_TEXT)
    return TRUE;
  if (assay_column_get_uncut (self)->doubt != NULL)
    return assay_fail (error, ASSAY_ERROR_INPUT, "%s", assay_column_get_uncut (self)->doubt);
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("Column “%s” holds text, not numbers. Choose another column, or take signs "
                        "such as %% and units out of its cells. List words that stand for gaps in "
                        "--missing; read unusual times with --time and --time-format."),
                     self->name);
}
