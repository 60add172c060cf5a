/* Random tables, written in random dialects, must read back equal . */
#include <math.h>
#include <string.h>

#include "base/format.h"
#include "data/calendar.h"
#include "data/output.h"
#include "support.h"
#include "support/tools.h"

#define TRIALS 400
#define PICK(...) pick ((const char *[]){ __VA_ARGS__, NULL })

/* A file can leave a question open, so the last rows have no gaps and settle mark and order. */
#define TELLING_ROWS 9

typedef struct
{
  const char *delimiter, *padding, *line_end, *missing, *group, *date_format, *encoding;
  char mark;
  gboolean quote_all;
} Dialect;

static const char *
pick (const char **choices)
{
  return choices[g_test_rand_int_range (0, (int) g_strv_length ((char **) choices))];
}

static gboolean
one_in (int n)
{
  return g_test_rand_int_range (0, n) == 0;
}

static double
random_number (gboolean telling)
{
  if (telling)
    return g_test_rand_int_range (-5000, 5000) + 0.5;
  if (one_in (3))
    return ldexp (g_test_rand_double_range (-1, 1), g_test_rand_int_range (-1000, 1000));
  return g_test_rand_int_range (-2000000, 2000000) / pow (10, g_test_rand_int_range (0, 5));
}

static double
random_time (gboolean telling)
{
  const gint64 days =
      assay_date_to_days (g_test_rand_int_range (1900, 2100), g_test_rand_int_range (1, 13),
                          g_test_rand_int_range (telling ? 13 : 1, 29));

  return (double) (days * ASSAY_SECONDS_PER_DAY + g_test_rand_int_range (0, ASSAY_SECONDS_PER_DAY));
}

static AssayColumn *
random_column (guint index, gsize rows)
{
  g_autofree char *name =
      g_strdup_printf ("%s %c", PICK ("mass (g)", "Höhe", "a,b", "#"), 'a' + index);
  const int kind = index < 2 ? 0 : g_test_rand_int_range (0, 3);
  g_autofree const char **texts = g_new0 (const char *, rows);
  g_autofree double *values = g_new (double, rows);

  for (gsize row = 0; row < rows; row++)
    {
      const gboolean telling = row + TELLING_ROWS >= rows;

      /* The first column has no gaps, or a row might be nothing but delimiters. */
      values[row] = NAN;
      if (!telling && index > 0 && one_in (6))
        continue;
      values[row] = kind == 1 ? random_time (telling) : random_number (telling);
      texts[row] = PICK ("north", "süd", "a, b", "c;d", "say \"e\"", "two\nlines", "f\n# g\r\n\"h");
    }
  if (kind == 2)
    return assay_column_new_texts (name, texts, rows);
  return kind == 1 ? assay_column_new_times (name, g_steal_pointer (&values), rows)
                   : assay_column_new_numbers (name, NULL, g_steal_pointer (&values), rows);
}

static AssayTable *
random_table (void)
{
  const gsize rows = g_test_rand_int_range (TELLING_ROWS + 3, one_in (30) ? 1500 : 60);
  const guint n_columns = g_test_rand_int_range (2, 8);
  AssayTable *table = assay_table_new ();

  for (guint c = 0; c < n_columns; c++)
    assay_table_add (table, random_column (c, rows));
  return table;
}

static Dialect
random_dialect (void)
{
  Dialect dialect = {
    .delimiter = PICK (",", ";", "\t", "|", " "),
    .padding = PICK ("", "", " "),
    .line_end = PICK ("\n", "\r\n", "\r"),
    .missing = PICK ("", "NA", "nan", "#N/A", "?", "-"),
    .date_format = PICK ("%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M:%S", "%d.%m.%Y %H:%M:%S",
                         "%d/%m/%Y %H:%M:%S", "%-m/%-d/%Y %H:%M:%S"),
    .encoding = PICK ("UTF-8", "UTF-8", "UTF-16", "UTF-16BE", "UTF-32", "windows-1252"),
    .mark = one_in (2) ? ',' : '.',
    .quote_all = one_in (5),
  };

  dialect.group = PICK ("", "", "'", "\u00a0", dialect.mark == '.' ? "," : ".");
  if (*dialect.delimiter == ' ' && *dialect.missing == '\0')
    dialect.missing = "NA";
  return dialect;
}

static char *
spell_number (double value, const Dialect *dialect)
{
  GString *text = g_string_new (assay_format_exact (value).text);
  gssize whole_end = (gssize) strcspn (text->str, ".");

  g_strdelimit (text->str, ".", dialect->mark);
  while (strchr (text->str, 'e') == NULL && (whole_end -= 3) > (value < 0))
    g_string_insert (text, whole_end, dialect->group);
  return g_string_free (text, FALSE);
}

static char *
spell_cell (const AssayColumn *column, gsize row, const Dialect *dialect)
{
  const double value = assay_column_get_number (column, row);

  if (assay_column_get_type (column) == ASSAY_COLUMN_TEXT)
    return g_strdup (
        assay_column_get_text (column, row) != NULL ? assay_column_get_text (column, row) : "NA");
  if (isnan (value))
    return g_strdup (dialect->missing);
  if (assay_column_get_type (column) == ASSAY_COLUMN_NUMBER)
    return spell_number (value, dialect);

  g_autoptr (GDateTime) time = g_date_time_new_from_unix_utc ((gint64) value);

  return g_date_time_format (time, dialect->date_format);
}

static void
write_field (GString *out, const char *text, gboolean last, const Dialect *dialect)
{
  g_autoptr (GString) field = g_string_new (text);
  const gboolean quoted =
      dialect->quote_all || strpbrk (text, "\"\r\n#") != NULL || strstr (text, dialect->delimiter);

  g_string_replace (field, "\"", "\"\"", 0);
  g_string_append_printf (out, quoted ? "%s\"%s\"%s" : "%s%s%s", dialect->padding, field->str,
                          last ? dialect->line_end : dialect->delimiter);
}

static GBytes *
write_table (const AssayTable *table, const Dialect *dialect)
{
  const guint n = assay_table_get_n_columns (table);
  const char *end = dialect->line_end;
  g_autoptr (GString) out = g_string_new (NULL);
  gsize size;

  if (one_in (3))
    g_string_append_printf (out, "Field notes%s%s", end, end);
  for (guint c = 0; c < n; c++)
    write_field (out, assay_column_get_name (assay_table_get_column (table, c)), c + 1 == n,
                 dialect);
  for (gsize row = 0; row < assay_table_get_rows (table); row++)
    {
      if (one_in (15))
        g_string_append_printf (out, "%s%s", PICK ("", "# it's \"open"), end);
      for (guint c = 0; c < n; c++)
        {
          g_autofree char *cell = spell_cell (assay_table_get_column (table, c), row, dialect);

          write_field (out, cell, c + 1 == n, dialect);
        }
    }
  if (one_in (3))
    g_string_append_printf (out, "%sSource: lab", end);

  char *bytes = g_convert (out->str, -1, dialect->encoding, "UTF-8", NULL, &size, NULL);

  return g_bytes_new_take (bytes, size);
}

static void
check_reads_back (const AssayTable *table, GBytes *bytes, const char *options)
{
  g_autofree char *expected = dump_table (table);
  g_autofree char *piece = g_strdup_printf ("%d", 1 << g_test_rand_int_range (3, 16));

  g_setenv ("ASSAY_TEXT_PIECE", piece, TRUE);
  check_bytes (bytes, options, expected, "");
}

static void
test_dialects (void)
{
  for (int trial = 0; trial < TRIALS; trial++)
    {
      const Dialect dialect = random_dialect ();
      g_autoptr (AssayTable) table = random_table ();
      g_autoptr (GBytes) text = write_table (table, &dialect);
      g_autoptr (GBytes) bytes = one_in (8) ? make_gzip (text) : g_bytes_ref (text);

      /* Blanks are detected only where they leave no words, or nothing else splits the rows. */
      check_reads_back (table, bytes, *dialect.delimiter == ' ' ? "--delimiter whitespace" : "");
    }
}

static GBytes *
write_csv (const AssayTable *table)
{
  g_autofree char *path = scratch_path ("written.csv");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  g_assert_true (assay_table_write_csv (table, path, NULL, NULL));
  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static void
test_written_csv (void)
{
  for (int trial = 0; trial < TRIALS / 4; trial++)
    {
      g_autoptr (AssayTable) table = random_table ();
      g_autoptr (GBytes) bytes = write_csv (table);

      check_reads_back (table, bytes, "");
    }
}

static void
test_written_text (void)
{
  const char *const texts[] = { "=1+1", "-", NULL, "@a \"b\"", "é" };
  const guint64 counts[] = { 9007199254740993, 0, ASSAY_COUNT_MISSING, 1, 2 };
  g_autoptr (AssayTable) table = assay_table_new ();

  g_test_summary ("Text is never a formula, counts are exact, and a row of gaps is not lost.");
  assay_table_add (table, assay_column_new_texts ("+s", texts, 5));
  assay_table_add (table, assay_column_new_counts ("n", g_memdup2 (counts, sizeof counts), 5));

  g_autoptr (GBytes) bytes = write_csv (table);

  g_assert_cmpstr (g_bytes_get_data (bytes, NULL), ==,
                   "\ufeff\"'+s\",n\n\"'=1+1\",9007199254740993\n-,0\nNA,\n"
                   "\"'@a \"\"b\"\"\",1\né,2\n");
}

static void
test_comma_locale (void)
{
  g_autoptr (GBytes) json = g_bytes_new_static ("{\"x\":[1.5]}", strlen ("{\"x\":[1.5]}"));

  if (!use_german_locale ())
    return;
  test_written_csv ();
  check_bytes (json, "", "x=1.5", NULL);
  use_plain_locale ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/round-trip/dialects", test_dialects);
  g_test_add_func ("/round-trip/written-csv", test_written_csv);
  g_test_add_func ("/round-trip/written-text", test_written_text);
  g_test_add_func ("/round-trip/comma-locale", test_comma_locale);
  return g_test_run ();
}
