/* Tables for spreadsheets and programs, with commas or tabs. */
#include <string.h>

#include "base/format.h"
#include "data/cells/cell.h"
#include "data/output-dialect.h"

/* Such as -1.5, -1,5 or --, which compute nothing. */
static gboolean
is_signed_number (const char *text)
{
  const AssaySpan span = assay_span_trim ((AssaySpan){ text, text + strlen (text) });
  const AssayCellKind kind =
      assay_cell_read (span, &(AssayCellRules){ &(AssayMarks){ 0 }, TRUE }).kind;

  return kind >= ASSAY_CELL_MISSING && kind <= ASSAY_CELL_UNSURE_COMMA;
}

static void
append_text (GString *out, const char *text, const char *needing_quotes)
{
  /* The apostrophe stops a spreadsheet from running the text as a formula. */
  const char first = text[strspn (text, " \t\r\n")];
  const gboolean like_formula =
      first != '\0' && strchr ("=+-@", first) != NULL && !is_signed_number (text);

  if (!like_formula && strpbrk (text, needing_quotes) == NULL)
    {
      g_string_append (out, text);
      return;
    }
  g_string_append (out, like_formula ? "\"'" : "\"");
  for (; *text != '\0'; text++)
    {
      if (*text == '"')
        g_string_append_c (out, '"');
      g_string_append_c (out, *text);
    }
  g_string_append_c (out, '"');
}

/* Whatever might be taken for a delimiter or a comment is quoted. */
static void
append_csv_text (GString *out, const char *text)
{
  append_text (out, text, ",;|#\" \t\r\n");
}

/* Many readers of TSV know no quotes, so there are as few as can be. */
static void
append_tsv_text (GString *out, const char *text)
{
  append_text (out, text, "#\"\t\r\n");
}

static void
append_number (GString *out, double number)
{
  g_string_append (out, assay_format_exact (number).text);
}

static void
append_names (GString *out, const AssayTable *table, const AssayDialect *dialect)
{
  const guint n = assay_table_get_n_columns (table);

  for (guint c = 0; c < n; c++)
    {
      dialect->append_text (out, assay_column_get_name (assay_table_get_column (table, c)));
      g_string_append (out, c + 1 < n ? dialect->separator : dialect->row_end);
    }
}

static void
append_csv_head (GString *out, const AssayTable *table)
{
  append_names (out, table, &assay_csv_dialect);
}

static void
append_tsv_head (GString *out, const AssayTable *table)
{
  append_names (out, table, &assay_tsv_dialect);
}

const AssayDialect assay_csv_dialect = {
  "csv", ",", "\n", append_csv_head, append_csv_text, append_number, .for_spreadsheets = TRUE,
};

const AssayDialect assay_tsv_dialect = {
  "tsv", "\t", "\n", append_tsv_head, append_tsv_text, append_number, .for_spreadsheets = TRUE,
};
