/* The short cuts of the text reader, against the scanner and the full rules for a cell. */
#include <math.h>
#include <string.h>

#include "data/text/rows.h"
#include "support.h"

#define TRIALS 400
#define LINES 120
#define MOST_COLUMNS 5

static const char *const oddities[] = {
  "",
  "NA",
  "-",
  ".",
  "-.",
  "1.",
  "1.250",
  "0.250",
  "1,250",
  "1 2.50",
  "1-.5",
  "--1",
  "1.2.34",
  "1e",
  "1e+",
  "1.250e3",
  "1e999",
  "+1.50",
  "-0.00",
  "-0",
  "None",
  "Inf",
  "north",
  "\"a\"\"b\"",
  "\"a\"b",
  "5\"",
  "\"\"",
  " \"a;b,c d\"",
  "\"a\nb\"",
  "\" 1.5\" ",
  "\u00a0",
  "1.50\u00a0",
  "2020-02-30",
  "01/02/2020",
  "123456789012345678901234567890123.5",
};

#define PICK(items) (items)[g_test_rand_int_range (0, G_N_ELEMENTS (items))]

static void
append_cell (GString *text, int style, char mark)
{
  static const char *const formats[] = { "%.0f",  "%.1f", "%.3f", "%.6f",    "%9.2f",
                                         "%.17g", "%g",   "%.4e", "\"%.2f\"" };
  char cell[64];

  if (g_test_rand_int_range (0, 40) == 0)
    g_string_append (text, PICK (oddities));
  else if (style == G_N_ELEMENTS (formats))
    g_string_append_printf (text, "2020-03-%dT10:00", g_test_rand_int_range (10, 32));
  else if (style > (int) G_N_ELEMENTS (formats))
    g_string_append (text, g_test_rand_bit () ? "word" : "\"two, words\"");
  else
    {
      g_snprintf (cell, sizeof cell, formats[style],
                  g_test_rand_double_range (-1, 1) * pow (10, g_test_rand_int_range (0, 8)));
      g_string_append (text, g_strdelimit (cell, ".", mark));
    }
}

static GString *
make_text (guint width, char delimiter, char mark, AssayTarget *targets)
{
  static const char *const line_ends[] = { "\n", "\r\n", "\r", " \n" };
  static const char *const between[] = { "\n", " \t\r\n", "# it\"s 1,2\n", "\ufeff" };
  const char *line_end = PICK (line_ends);
  GString *text = g_string_new (NULL);
  int styles[MOST_COLUMNS];

  for (guint c = 0; c < width; c++)
    {
      styles[c] = g_test_rand_int_range (0, 11);
      targets[c].verdict = (AssayVerdict){ styles[c] < 9    ? ASSAY_COLUMN_NUMBER
                                           : styles[c] == 9 ? ASSAY_COLUMN_TIME
                                                            : ASSAY_COLUMN_TEXT,
                                           mark == ',', G_MAXUINT };
    }
  for (int line = 0; line < LINES; line++)
    {
      if (g_test_rand_int_range (0, 50) == 0)
        g_string_append (text, PICK (between));
      for (guint c = 0; c < width; c++)
        {
          if (c > 0)
            g_string_append_c (text, delimiter);
          append_cell (text, styles[c], mark);
        }
      g_string_append (text, line_end);
    }
  return text;
}

static void
check_cell (const AssayTarget *target, gsize row, AssayField field, AssayTally *tally)
{
  const AssayParsedCell cell = assay_field_read (target->dialect, field);
  g_autofree char *text = cell.kind > ASSAY_CELL_DECLARED ? assay_field_dup (field) : NULL;

  assay_tally_note (tally, cell.kind, field.text.start);
  if (target->verdict.type == ASSAY_COLUMN_TEXT)
    g_assert_cmpstr (((char **) target->cells)[row], ==, text);
  else
    g_assert_cmpmem ((double *) target->cells + row, sizeof (double),
                     &cell.value[target->verdict.reading], sizeof (double));
}

/* Goes as far as the reader did, which is to the end or to a line that is refused. */
static void
check_rows (const AssayDocument *document, const AssayTarget *targets, const AssayYield *yield)
{
  AssayTally tallies[MOST_COLUMNS] = { 0 };
  AssayCursor cursor = document->start;
  AssayLine line;
  gsize row = 0;

  while (*cursor.at != '\0' && row + (yield->error != NULL) < yield->rows + !yield->error)
    {
      g_assert_true (assay_scan_line (&document->dialect, &cursor, &line, NULL));
      if (line.kind < ASSAY_LINE_EMPTY_FIELDS)
        continue;
      for (guint c = 0; c < document->shape.width; c++)
        check_cell (&targets[c], row,
                    line.text.start != NULL ? assay_take_field (&document->dialect, &line.text)
                                            : (AssayField){ { line.text.end, line.text.end } },
                    &tallies[c]);
      row++;
    }
  if (yield->error != NULL)
    return;
  g_assert_cmpuint (row, ==, yield->rows);
  for (guint c = 0; c < document->shape.width; c++)
    {
      g_assert_cmpmem (tallies[c].count, sizeof tallies[c].count, yield->tallies[c].count,
                       sizeof tallies[c].count);
      for (int kind = ASSAY_CELL_DECLARED; kind < ASSAY_N_CELL_KINDS; kind++)
        g_assert_true (tallies[c].first[kind] == yield->tallies[c].first[kind]);
    }
}

/* Says whether the text was read to its end. */
static gboolean
check_random_text (void)
{
  const char delimiter = ",;\t "[g_test_rand_int_range (0, 4)];
  const char mark = delimiter != ',' && g_test_rand_bit () ? ',' : '.';
  const guint width = g_test_rand_int_range (1, MOST_COLUMNS + 1);
  const AssayReadOptions options = { .comment = "#" };
  double cells[MOST_COLUMNS][2 * LINES];
  AssayTarget targets[MOST_COLUMNS] = { 0 };
  AssayTally tallies[MOST_COLUMNS] = { 0 };
  AssayYield yield = { .tallies = tallies };
  g_autoptr (GString) text = make_text (width, delimiter, mark, targets);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  const AssayDocument document = { &(AssayReading){ .options = &options },
                                   assay_dialect_for_text (delimiter, &options),
                                   { text->str, 1 },
                                   text->str + text->len,
                                   { .width = width },
                                   names };

  for (guint c = 0; c < width; c++)
    targets[c] = (AssayTarget){ targets[c].verdict, FALSE, cells[c], &document.dialect };
  assay_parse_rows (&document,
                    &(AssayTextPiece){ document.start, document.end, 0, G_N_ELEMENTS (cells[0]) },
                    targets, &yield);
  check_rows (&document, targets, &yield);

  const gboolean whole = yield.error == NULL;

  g_clear_error (&yield.error);
  g_clear_pointer (&yield.texts, g_string_chunk_free);
  return whole;
}

static void
test_random_texts (gconstpointer simd)
{
  const int trials = g_test_thorough () ? 50 * TRIALS : TRIALS;
  int whole = 0;

  g_setenv ("ASSAY_SIMD", simd, TRUE);
  for (int i = 0; i < trials; i++)
    whole += check_random_text ();
  g_assert_cmpint (whole, >, trials / 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/short-cuts/best", "", test_random_texts);
  g_test_add_data_func ("/short-cuts/portable", "portable", test_random_texts);
  return g_test_run ();
}
