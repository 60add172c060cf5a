#include "data/read-options.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/error.h"
#include "data/input.h"

static const AssayChoice decimals[] = { { ".", N_ ("Point (.)") },
                                        { ",", N_ ("Comma (,)") },
                                        { NULL } };

static const AssayChoice headers[] = {
  { "auto", N_ ("Detected") },
  { "yes", N_ ("First Line") },
  { "no", N_ ("None") },
  { NULL },
};

static const AssayChoice date_orders[] = {
  { "dmy", N_ ("Day First (dmy)") },
  { "mdy", N_ ("Month First (mdy)") },
  { NULL },
};

static const AssayOption options[] = {
  { "delimiter", N_ ("Delimiter"), N_ ("What parts the fields: one character, tab or whitespace."),
    ASSAY_FIELD (TEXT, AssayReadOptions, delimiter_text), .unset_label = N_ ("Detected") },
  { "decimal", N_ ("Decimal Mark"), N_ ("The decimal mark; the other mark then groups thousands."),
    ASSAY_FIELD (CHOICE, AssayReadOptions, decimal), .choices = decimals,
    .unset_label = N_ ("Detected") },
  { "skip", N_ ("Skip Lines"), N_ ("Lines or sheet rows to drop before anything else."),
    ASSAY_FIELD (INTEGER, AssayReadOptions, skip), .initial = "0", .min = 0, .max = G_MAXINT32 },
  { "header", N_ ("Header"), N_ ("Whether the first line that is not blank holds the names."),
    ASSAY_FIELD (CHOICE, AssayReadOptions, header), .choices = headers, .initial = "auto" },
  { "comment", N_ ("Comment Mark"), N_ ("What starts a comment line, or none."),
    ASSAY_FIELD (TEXT, AssayReadOptions, comment), .initial = "#", .advanced = TRUE },
  { "encoding", N_ ("Encoding"), N_ ("The character set, by any name that iconv knows."),
    ASSAY_FIELD (TEXT, AssayReadOptions, encoding), .unset_label = N_ ("Detected"),
    .advanced = TRUE },
  { "missing", N_ ("Missing Marks"),
    N_ ("More marks for a missing cell, or COL=MARK for one column; numbers match by value."),
    ASSAY_FIELD (TEXT, AssayReadOptions, missing_text), .unset_label = N_ ("The Usual Ones") },
  { "date-order", N_ ("Date Order"), N_ ("How to read a date like 01/02/2020."),
    ASSAY_FIELD (CHOICE, AssayReadOptions, date_order), .choices = date_orders,
    .unset_label = N_ ("Detected"), .advanced = TRUE },
  { "sheet", N_ ("Sheet"), N_ ("The sheet of a workbook, by name or from 1."),
    ASSAY_FIELD (TEXT, AssayReadOptions, sheet), .unset_label = N_ ("First With Values"),
    .advanced = TRUE },
  { "hdu", N_ ("HDU"), N_ ("The table of a FITS file, by name or number; 0 is the primary HDU."),
    ASSAY_FIELD (TEXT, AssayReadOptions, hdu), .unset_label = N_ ("First Table"),
    .advanced = TRUE },
  { "variable", N_ ("Variables"), N_ ("The variables of a netCDF file, in the order wanted."),
    ASSAY_FIELD (TEXT, AssayReadOptions, variable), .unset_label = N_ ("Detected"),
    .advanced = TRUE },
  { NULL },
};

const AssayOption *
assay_input_get_options (void)
{
  return options;
}

AssayText
assay_delimiter_name (char delimiter)
{
  if (delimiter == '\t')
    return (AssayText){ "tab" };
  if (delimiter == ASSAY_WHITESPACE)
    return (AssayText){ "whitespace" };
  return (AssayText){ { delimiter } };
}

static gboolean
parse_delimiter (const char *text, char *delimiter, GError **error)
{
  if (text == NULL)
    *delimiter = 0;
  else if (g_ascii_strcasecmp (text, "tab") == 0 || g_str_equal (text, "\t")
           || g_str_equal (text, "\\t"))
    *delimiter = '\t';
  else if (g_ascii_strcasecmp (text, "whitespace") == 0 || g_str_equal (text, " "))
    *delimiter = ASSAY_WHITESPACE;
  else if (strlen (text) == 1 && (guchar) *text < 0x80 && !g_ascii_isalnum (*text)
           && strchr ("\"+-.\r\n", *text) == NULL)
    *delimiter = *text;
  else
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--delimiter must be tab, whitespace, or one ASCII character that is "
                          "neither a quote nor part of a number, not “%s”."),
                       text);
  return TRUE;
}

static gboolean
check_encoding (const char *name, GError **error)
{
  if (name == NULL)
    return TRUE;

  g_autoptr (GCharsetConverter) converter = g_charset_converter_new ("UTF-8", name, NULL);

  return converter != NULL
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        _ ("--encoding “%s” is unknown. “iconv --list” gives the names."), name);
}

gboolean
assay_read_options_init (AssayReadOptions *self, const AssaySettings *settings, GError **error)
{
  AssayArguments *arguments = assay_arguments_new (options, sizeof *self, settings, NULL, 0, error);

  if (arguments == NULL)
    return FALSE;
  *self = *(const AssayReadOptions *) assay_arguments_get (arguments);
  self->arguments = arguments;
  assay_marks_init (&self->missing, self->missing_text);
  if (self->comment != NULL
      && (*self->comment == '\0' || g_ascii_strcasecmp (self->comment, "none") == 0))
    self->comment = NULL;
  if (self->comment != NULL && strpbrk (self->comment, "\r\n") != NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--comment cannot hold a line end."));
  return parse_delimiter (self->delimiter_text, &self->delimiter, error)
         && check_encoding (self->encoding, error);
}

void
assay_read_options_clear (AssayReadOptions *self)
{
  assay_marks_clear (&self->missing);
  g_clear_pointer (&self->arguments, assay_arguments_free);
}
