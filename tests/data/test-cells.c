/* What single cells mean. */
#include <string.h>

#include <math.h>

#include "data/calendar.h"
#include "data/cells/plain-number.h"

#define RANDOM_TRIALS 20000

typedef struct
{
  const char *text;
  AssayCellKind kind;
  double first, second;
} Case;

static AssayParsedCell
read_cell (const char *text)
{
  const AssayCellRules rules = { &(const AssayMarks){ 0 }, TRUE };

  return assay_cell_read (assay_span_trim ((AssaySpan){ text, text + strlen (text) }), &rules);
}

static void
check_cases (const Case *cases, gsize n)
{
  for (gsize i = 0; i < n; i++)
    {
      const AssayParsedCell cell = read_cell (cases[i].text);

      g_test_message ("%s", cases[i].text);
      g_assert_cmpint (cell.kind, ==, cases[i].kind);
      g_assert_cmpstr (assay_format_exact (cell.value[0]).text, ==,
                       assay_format_exact (cases[i].first).text);
      g_assert_cmpstr (assay_format_exact (cell.value[1]).text, ==,
                       assay_format_exact (cases[i].second).text);
    }
}

/* The cells are parted by bars. */
static void
check_kind (const char *cells, AssayCellKind kind)
{
  g_auto (GStrv) texts = g_strsplit (cells, "|", -1);

  for (char **text = texts; *text != NULL; text++)
    check_cases (&(Case){ *text, kind, NAN, NAN }, 1);
}

static void
test_numbers (void)
{
  static const Case cases[] = {
    { "\u00a0+12 ", ASSAY_CELL_NUMBER, 12, 12 },
    { "\u22122e\u22123", ASSAY_CELL_NUMBER, -2e-3, -2e-3 },
    { "2018091500", ASSAY_CELL_NUMBER, 2018091500, 2018091500 },
    { "1'234'567", ASSAY_CELL_NUMBER, 1234567, 1234567 },
    { "12\u202f400", ASSAY_CELL_NUMBER, 12400, 12400 },
    { "9007199254740993", ASSAY_CELL_NUMBER, 0x1p53, 0x1p53 },
    { "-.30", ASSAY_CELL_POINT_ONLY, -0.3, NAN },
    { "5.", ASSAY_CELL_POINT_ONLY, 5, NAN },
    { "1.0000D-03", ASSAY_CELL_POINT_ONLY, 1e-3, NAN },
    { "0.5771964-104", ASSAY_CELL_POINT_ONLY, 0.5771964e-104, NAN },
    { "1,234,567", ASSAY_CELL_POINT_ONLY, 1234567, NAN },
    { "1.250E+03", ASSAY_CELL_POINT_ONLY, 1250, NAN },
    { "4.9e-324", ASSAY_CELL_POINT_ONLY, 0x1p-1074, NAN },
    { "0,125", ASSAY_CELL_COMMA_ONLY, NAN, 0.125 },
    { "1.299,99", ASSAY_CELL_COMMA_ONLY, NAN, 1299.99 },
    { "1 250,25", ASSAY_CELL_COMMA_ONLY, NAN, 1250.25 },
    { "1234,567", ASSAY_CELL_COMMA_ONLY, NAN, 1234.567 },
    { "1.250", ASSAY_CELL_UNSURE_POINT, 1.25, 1250 },
    { "-1,250", ASSAY_CELL_UNSURE_COMMA, -1250, -1.25 },
  };

  check_cases (cases, G_N_ELEMENTS (cases));
}

static void
test_times (void)
{
  static const Case cases[] = {
    { "1969-12-31", ASSAY_CELL_TIME, -86400, -86400 },
    { "1970/1/2", ASSAY_CELL_TIME, 86400, 86400 },
    { "1970-02", ASSAY_CELL_TIME, 2678400, 2678400 },
    { "2.1.70", ASSAY_CELL_TIME, 86400, 86400 },
    { "31.12.68", ASSAY_CELL_TIME, 3124137600, 3124137600 },
    { "2 January 1970 0:01", ASSAY_CELL_TIME, 86460, 86460 },
    { "1-JAN-70 12:30 AM", ASSAY_CELL_TIME, 1800, 1800 },
    { "1/1/1970 12:00:01\u202fpm", ASSAY_CELL_TIME, 43201, 43201 },
    { "1970-01-01T02:00:00.25+01:30", ASSAY_CELL_TIME, 1800.25, 1800.25 },
    { "1970-01-01 00:00-0100", ASSAY_CELL_TIME, 3600, 3600 },
    { "2000-02-29T24:00Z", ASSAY_CELL_TIME, 951868800, 951868800 },
    { "13/01/1970", ASSAY_CELL_DAY_FIRST_ONLY, 1036800, NAN },
    { "01-13-1970", ASSAY_CELL_MONTH_FIRST_ONLY, NAN, 1036800 },
    { "2/1/70", ASSAY_CELL_UNSURE_ORDER, 86400, 2678400 },
  };

  check_cases (cases, G_N_ELEMENTS (cases));
}

static void
test_others (void)
{
  check_kind ("| \u00a0", ASSAY_CELL_EMPTY);
  check_kind ("na|N/A|NaN|-nan|NULL|none|?|.|-|---|***|#N/A|#div/0!|#NAME?|1.#IND|-1.#QNAN0",
              ASSAY_CELL_MISSING);
  check_kind ("inf|-Infinity|1e999|1.#INF", ASSAY_CELL_INFINITE);
  check_kind ("<0.1|> 5|<=1,5", ASSAY_CELL_LIMIT);
  check_kind ("0x10|12%|1e|e5|1-104|1.5-10|1,23,456|0 123|1'234 567|--1|<|north|#3|12:30|"
              "1900-02-29|2020-1|2020-13-01|13/13/2020|1.2.345|2020-01-01 25:00|1 Maj 2020|"
              "2020-01-01 13:00 PM|2020-01-01T10:00+1",
              ASSAY_CELL_WORD);
}

static void
test_nearest (void)
{
  g_test_summary ("The short cut and the full rules both give what a correct strtod does.");

  for (int i = 0; i < RANDOM_TRIALS; i++)
    {
      g_autoptr (GString) text = g_string_new (g_test_rand_bit () ? "-" : "");
      const int digits = g_test_rand_int_range (1, i % 10 == 0 ? 90 : 20);
      const int point = g_test_rand_int_range (0, digits + 1);
      double value = 0;

      for (int k = 0; k < digits; k++)
        g_string_append_printf (text, "%s%d", k == point ? "." : "", g_test_rand_int_range (0, 10));
      if (i % 3 == 0)
        g_string_append_printf (text, "e%d", g_test_rand_int_range (-340, 200));

      const AssayParsedCell cell = read_cell (text->str);
      g_autofree char *padded = g_strdup_printf ("%0*d%s", ASSAY_NUMBER_MARGIN, 7, text->str);
      const AssaySpan span = { padded + ASSAY_NUMBER_MARGIN, padded + strlen (padded) };
      const AssayCellKind kind = assay_read_plain_number (span, ASSAY_POINT, &value);

      g_assert_cmpfloat (cell.value[ASSAY_POINT], ==, g_ascii_strtod (text->str, NULL));
      if (digits >= ASSAY_NUMBER_MARGIN && kind == ASSAY_CELL_WORD)
        continue;
      g_assert_cmpfloat (value, ==, cell.value[ASSAY_POINT]);
      g_assert_cmpint (kind, ==, cell.kind);
    }
}

static void
test_time_round_trip (void)
{
  for (int i = 0; i < RANDOM_TRIALS / 10; i++)
    {
      const double seconds = g_test_rand_double_range (-6e10, 2.5e11);

      g_assert_cmpfloat (read_cell (assay_format_time (seconds).text).value[0], ==, seconds);
    }
  g_assert_cmpstr (assay_format_time (1711852200.1).text, ==, "2024-03-31T02:30:00.1Z");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cells/numbers", test_numbers);
  g_test_add_func ("/cells/times", test_times);
  g_test_add_func ("/cells/others", test_others);
  g_test_add_func ("/cells/nearest", test_nearest);
  g_test_add_func ("/cells/time-round-trip", test_time_round_trip);
  return g_test_run ();
}
