#include "data/formats/xlsx/sheet.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "data/calendar.h"
#include "data/cells/number.h"

/* Excel's own limits are 16,384 and 1,048,576; LibreOffice can go to 16 times the rows. */
#define MAX_SHEET_COLUMNS 16384
#define MAX_SHEET_ROWS 16777216

#define MS_PER_DAY (1000.0 * ASSAY_SECONDS_PER_DAY)

typedef struct
{
  AssaySheet *sheet;
  const AssayWorkbook *book;
  const AssayReadOptions *options;
  guint64 row; /* In hand, from 1. */

  /* The cell in hand. */
  guint64 column; /* From 1. */
  char type[16];
  AssayShownAs shown;
  GString *value;
  gboolean in_cell, has_formula, in_phonetics;
} Parser;

static gboolean
is_skipped (const Parser *self)
{
  return self->row <= (guint64) self->options->skip;
}

static gboolean
fail_as_disordered (GError **error)
{
  return assay_fail_damaged (_ ("a sheet's cells are out of order or out of bounds"), error);
}

static gboolean
move_to_row (Parser *self, guint64 row, GError **error)
{
  for (; self->row < row; self->row++)
    if (!is_skipped (self) && !assay_grid_end_row (&self->sheet->grid, FALSE, error))
      return FALSE;
  self->column = 0;
  return TRUE;
}

static gboolean
start_row (Parser *self, const char *reference, GError **error)
{
  const guint64 row = *reference != '\0' ? g_ascii_strtoull (reference, NULL, 10) : self->row + 1;

  if (row <= self->row || row > MAX_SHEET_ROWS || self->in_cell)
    return fail_as_disordered (error);
  return move_to_row (self, row, error);
}

static gboolean
start_cell (Parser *self, const char **attributes, GError **error)
{
  const char *letter = assay_xml_get (attributes, "r");
  const guint64 style = g_ascii_strtoull (assay_xml_get (attributes, "s"), NULL, 10);
  guint64 column = g_ascii_isalpha (*letter) ? 0 : self->column + 1;

  for (; g_ascii_isalpha (*letter) && column <= MAX_SHEET_COLUMNS; letter++)
    column = column * 26 + (g_ascii_toupper (*letter) - 'A' + 1);
  if (column <= self->column || column > MAX_SHEET_COLUMNS || self->in_cell)
    return fail_as_disordered (error);

  self->column = column;
  self->shown =
      style < self->book->styles->len ? self->book->styles->data[style] : ASSAY_SHOWN_AS_NUMBER;
  self->in_cell = TRUE;
  self->has_formula = FALSE;
  g_strlcpy (self->type, assay_xml_get (attributes, "t"), sizeof self->type);
  g_string_truncate (self->value, 0);
  return TRUE;
}

static gboolean
start_cb (gpointer data, const char *name, const char **attributes, GError **error)
{
  Parser *self = data;

  if (g_str_equal (name, "c"))
    return start_cell (self, attributes, error);
  if (g_str_equal (name, "row"))
    return start_row (self, assay_xml_get (attributes, "r"), error);
  self->has_formula |= g_str_equal (name, "f");
  self->in_phonetics |= g_str_equal (name, "rPh");
  return TRUE;
}

static gboolean
add_string (Parser *self, const char *string, GError **error)
{
  if (!self->sheet->has_values)
    {
      const AssaySpan text = assay_span_trim ((AssaySpan){ string, string + strlen (string) });
      const AssayCellRules rules = { &self->options->missing, TRUE };

      self->sheet->has_values = assay_cell_is_value (assay_cell_read (text, &rules).kind);
    }
  return assay_grid_add_string (&self->sheet->grid, self->column - 1, string, error);
}

/* In whole milliseconds, since a serial day number is no more exact than some microseconds. */
static double
to_seconds (double serial, gboolean from_1904)
{
  /* The 1900 system counts a 29 February 1900, which never was. */
  const gint64 epoch = from_1904 ? assay_date_to_days (1904, 1, 1)
                                 : assay_date_to_days (1899, 12, serial < 60 ? 31 : 30);

  return (round (serial * MS_PER_DAY) + (double) epoch * MS_PER_DAY) / 1000;
}

static gboolean
add_number (Parser *self, double number, GError **error)
{
  if (self->shown == ASSAY_SHOWN_AS_NUMBER || !(fabs (number) < 3e6)
      || assay_marks_have_number (&self->options->missing, number))
    {
      self->sheet->has_values = TRUE;
      return assay_grid_add_number (&self->sheet->grid, self->column - 1, number, error);
    }

  AssayText time = assay_format_time (to_seconds (number, self->book->from_1904));

  /* A clock time alone is text. */
  if (self->shown == ASSAY_SHOWN_AS_CLOCK && number >= 0 && number < 1)
    {
      time.text[strlen (time.text) - 1] = '\0';
      return add_string (self, time.text + strlen ("1899-12-31T"), error);
    }
  return add_string (self, time.text, error);
}

static gboolean
add_cell (Parser *self, GError **error)
{
  const char *value = self->value->str;
  guint64 index;

  if (*value == '\0')
    {
      self->sheet->uncomputed += self->has_formula && !g_str_equal (self->type, "str");
      return TRUE;
    }
  if (g_str_equal (self->type, "s"))
    {
      if (!g_ascii_string_to_unsigned (g_strstrip (self->value->str), 10, 0, G_MAXUINT, &index,
                                       NULL)
          || index >= self->book->strings->len)
        return assay_fail_damaged (_ ("a cell refers to a string that is not there"), error);
      return add_string (self, self->book->strings->pdata[index], error);
    }
  if (g_str_equal (self->type, "b"))
    return add_string (self, *value == '0' || *value == 'f' ? "FALSE" : "TRUE", error);
  if (g_str_equal (self->type, "e"))
    return add_string (self, "#N/A", error);

  const AssaySpan text = assay_span_trim ((AssaySpan){ value, value + self->value->len });
  const double number = *self->type == '\0' || g_str_equal (self->type, "n")
                            ? assay_parse_number (text, '.', FALSE)
                            : NAN;

  return isnan (number) ? add_string (self, value, error) : add_number (self, number, error);
}

static gboolean
end_cb (gpointer data, const char *name, const char *text, GError **error)
{
  Parser *self = data;

  if (g_str_equal (name, "c"))
    {
      self->in_cell = FALSE;
      return is_skipped (self) || add_cell (self, error);
    }
  if (self->in_cell
      && (g_str_equal (name, "v") || (g_str_equal (name, "t") && !self->in_phonetics)))
    assay_append_run (self->value, text);
  self->in_phonetics &= !g_str_equal (name, "rPh");
  return TRUE;
}

gboolean
assay_sheet_read (AssaySheet *self, const AssayWorkbook *book, guint index,
                  const AssayReadOptions *options, GError **error)
{
  g_autoptr (GString) value = g_string_new (NULL);
  Parser parser = { self, book, options, .value = value };

  return assay_package_parse (book->package, book->sheet_parts->pdata[index],
                              &(AssayXmlHandler){ start_cb, end_cb }, &parser, error)
         && move_to_row (&parser, parser.row + 1, error);
}

void
assay_sheet_clear (AssaySheet *self)
{
  assay_grid_clear (&self->grid);
  *self = (AssaySheet){ 0 };
}
