/* Excel's xlsx: one sheet becomes a grid, in which the table is then found as in a text file. */
#include "data/formats/formats.h"

#include <glib/gi18n-lib.h>

#include "data/formats/xlsx/sheet.h"
#include "data/names.h"

static gboolean
find_sheet (const AssayWorkbook *book, const char *wanted, guint *index, GError **error)
{
  guint64 position;

  for (*index = 0; *index < book->sheet_names->len; ++*index)
    if (assay_names_match (book->sheet_names->pdata[*index], wanted))
      return TRUE;
  if (g_ascii_string_to_unsigned (wanted, 10, 1, book->sheet_names->len, &position, NULL))
    {
      *index = position - 1;
      return TRUE;
    }

  g_autofree char *list = assay_names_join (book->sheet_names);

  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("There is no sheet “%s”. For --sheet there are %s."), wanted, list);
}

static gboolean
read_first_with_values (AssaySheet *sheet, const AssayWorkbook *book, AssayReading *reading,
                        guint *index, GError **error)
{
  for (*index = 0; *index < book->sheet_names->len; ++*index)
    {
      if (!assay_sheet_read (sheet, book, *index, reading->options, error))
        return FALSE;
      if (sheet->has_values || book->sheet_names->len == 1)
        return TRUE;
      assay_sheet_clear (sheet);
    }
  *index = 0;
  return assay_sheet_read (sheet, book, 0, reading->options, error);
}

static void
warn_of_other_sheets (const AssayWorkbook *book, guint index, AssayReading *reading)
{
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  for (guint i = 0; i < book->sheet_names->len; i++)
    if (i != index)
      g_ptr_array_add (others, book->sheet_names->pdata[i]);
  if (others->len == 0)
    return;

  g_autofree char *list = assay_names_join (others);

  assay_reading_warn (reading, _ ("Read the sheet “%s”. For --sheet there is also: %s."),
                      (const char *) book->sheet_names->pdata[index], list);
  for (guint i = 0; i < others->len; i++)
    assay_reading_suggest (reading, "sheet", others->pdata[i]);
  reading->in_doubt |= reading->options->sheet == NULL;
}

gboolean
assay_read_xlsx (AssayReading *reading, GError **error)
{
  const AssayReadOptions *options = reading->options;
  g_auto (AssayWorkbook) book = { 0 };
  g_auto (AssaySheet) sheet = { 0 };
  guint index = 0;

  if (!assay_workbook_open (&book, reading, error))
    return FALSE;
  if (options->sheet == NULL ? !read_first_with_values (&sheet, &book, reading, &index, error)
                             : !find_sheet (&book, options->sheet, &index, error)
                                   || !assay_sheet_read (&sheet, &book, index, options, error))
    return FALSE;

  warn_of_other_sheets (&book, index, reading);
  if (sheet.uncomputed > 0)
    assay_reading_warn (reading,
                        _ ("Formulas with no stored result were made missing: %s. Open the "
                           "workbook in a spreadsheet program and save it."),
                        assay_format_count (sheet.uncomputed).text);
  if (assay_grid_read_sheet (&sheet.grid, reading, options->skip + 1, error))
    return TRUE;
  g_prefix_error (error, _ ("Sheet “%s”: "), (const char *) book.sheet_names->pdata[index]);
  return FALSE;
}
