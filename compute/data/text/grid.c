#include "data/text/grid.h"

#include <string.h>

#include "data/text/document.h"

/* Not a comma, under which "1,250" would be taken for 1250 unasked. */
#define DELIMITER ';'

/* Moves on to `column`, and makes room for `size` bytes there. */
static gboolean
begin_cell (AssayGrid *self, guint column, gsize size, GError **error)
{
  const gsize gap = column - self->column;

  if (!self->row_has_cells
      && !assay_buffer_append (&self->row_starts, &self->text.size, sizeof (gsize), error))
    return FALSE;
  if (!assay_buffer_reserve (&self->text, gap + size, error))
    return FALSE;
  memset (self->text.data + self->text.size, DELIMITER, gap);
  self->text.size += gap;
  self->first_column = self->width == 0 ? column : MIN (self->first_column, column);
  self->width = MAX (self->width, column + 1);
  self->column = column;
  self->row_has_cells = TRUE;
  return TRUE;
}

gboolean
assay_grid_add_string (AssayGrid *self, guint column, const char *string, GError **error)
{
  return assay_grid_add_span (self, column, (AssaySpan){ string, string + strlen (string) }, error);
}

gboolean
assay_grid_add_span (AssayGrid *self, guint column, AssaySpan string, GError **error)
{
  const AssaySpan text = assay_span_trim (string);

  if (text.start == text.end)
    return TRUE;
  if (!begin_cell (self, column, 2 * (text.end - text.start) + 2, error))
    return FALSE;

  char *to = self->text.data + self->text.size;

  *to++ = '"';
  for (const char *from = text.start; from < text.end; *to++ = *from++)
    if (*from == '"')
      *to++ = '"';
  *to++ = '"';
  self->text.size = to - self->text.data;
  return TRUE;
}

gboolean
assay_grid_add_number (AssayGrid *self, guint column, double number, GError **error)
{
  const AssayText digits = assay_format_exact (number);

  return begin_cell (self, column, 0, error)
         && assay_buffer_append (&self->text, digits.text, strlen (digits.text), error);
}

gboolean
assay_grid_end_row (AssayGrid *self, gboolean keep, GError **error)
{
  const char *end = keep && !self->row_has_cells ? "\"\"\n" : "\n";

  self->column = 0;
  self->row_has_cells = FALSE;
  return assay_buffer_append (&self->text, end, strlen (end), error);
}

gboolean
assay_grid_add_records (AssayGrid *self, const AssayGrid *more, GError **error)
{
  return assay_buffer_append (&self->text, more->text.data, more->text.size, error);
}

/* Every row with cells starts with at least `first_column` delimiters. */
static void
drop_empty_margin (AssayGrid *self)
{
  const gsize *starts = (const gsize *) self->row_starts.data;
  const gsize n = self->row_starts.size / sizeof (gsize);

  for (gsize i = 0; i < n; i++)
    {
      const gsize from = starts[i] + self->first_column;
      const gsize end = i + 1 < n ? starts[i + 1] : self->text.size;

      memmove (self->text.data + starts[i] - i * self->first_column, self->text.data + from,
               end - from);
    }
  self->text.size -= n * self->first_column;
  self->width -= self->first_column;
}

static gboolean
read_grid (AssayGrid *self, AssayReading *reading, AssayOrigin origin, gsize first_row, guint width,
           GPtrArray *names, GError **error)
{
  if (width == 0 || self->text.size == 0)
    return assay_fail_no_data (error);

  const AssayDialect dialect = { origin, DELIMITER, NULL, { &reading->options->missing, TRUE } };
  g_autoptr (GBytes) bytes = assay_buffer_finish (&self->text);
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);

  return assay_read_delimited (reading, &dialect, (AssayCursor){ text, first_row }, text + size,
                               width, names, error);
}

gboolean
assay_grid_read_sheet (AssayGrid *self, AssayReading *reading, gsize first_row, GError **error)
{
  drop_empty_margin (self);
  return read_grid (self, reading, ASSAY_ORIGIN_SHEET, first_row, self->width, NULL, error);
}

gboolean
assay_grid_read_records (AssayGrid *self, AssayReading *reading, GPtrArray *names, GError **error)
{
  return read_grid (self, reading, ASSAY_ORIGIN_JSON, 1, names->len, names, error);
}

void
assay_grid_clear (AssayGrid *self)
{
  assay_buffer_clear (&self->text);
  assay_buffer_clear (&self->row_starts);
  *self = (AssayGrid){ 0 };
}
