#include <math.h>
#include <string.h>
#include <time.h>

#include "base/error.h"
#include "data/calendar.h"
#include "shaping/expression.h"
#include "support/runs.h"

#define LEAP_NOON 1582977600 /* 2020-02-29T12:00 */

static AssayTable *
make_row (void)
{
  AssayTable *table = assay_table_new ();
  const struct
  {
    const char *name;
    double value;
  } numbers[] = { { "x", 3 },     { "gap", NAN },   { "mass (g)", 8 },
                  { "pm2.5", 5 }, { "Year", 1999 }, { "a`b", 7 } };

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    assay_table_add (table, assay_column_new_numbers (numbers[i].name, NULL,
                                                      g_memdup2 (&numbers[i].value, 8), 1));
  assay_table_add (table, assay_column_new_times ("t", g_memdup2 (&(double){ LEAP_NOON }, 8), 1));
  assay_table_add (table, assay_column_new_texts ("name", (const char *[]){ "it's" }, 1));
  assay_table_add (table, assay_column_new_texts ("blank", (const char *[]){ NULL }, 1));
  return table;
}

static void
evaluate (const AssayTable *table, const char *text, double *values)
{
  g_autoptr (AssayJob) job = assay_job_new (2, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayExpression) expression =
      assay_expression_new (text, 0, table, NULL, &(AssayFault){ 0 }, &error);

  g_assert_no_error (error);
  g_assert_true (assay_expression_evaluate (expression, job, values, NULL));
}

static void
assert_same (const char *text, double found, double expected)
{
  if (found != expected && !(isnan (found) && isnan (expected)))
    g_error ("%s is %.17g, not %.17g", text, found, expected);
}

static void
test_values (void)
{
  static const struct
  {
    const char *text;
    double value;
  } cases[] = {
    { "1 + 2 * X - 8 / 4 / 2", 6 },
    { "-2^2", -4 },
    { "2^3^2", 512 },
    { "2^-1", .5 },
    { "-7 % 3", 2 },
    { "7 % -3", -2 },
    { "`MASS (g)` + pm2.5 + `a``b`", 20 },
    { "`1` + .5e1", 8 },
    { "round(2.5) + round(3.5)", 6 },
    { "round(1234.567, 2)", 1234.57 },
    { "round(1234, -2)", 1200 },
    { "floor(year / 10) * 10 + ceil(0.2)", 1991 },
    { "min(x, 9, 2) + max(x, -1)", 5 },
    { "sqrt(abs(-16)) + log10(1000) + log(exp(0)) + sin(0) + cos(0) + tan(0)", 8 },
    { "1 / 0", NAN },
    { "log(0)", NAN },
    { "sqrt(-1)", NAN },
    { "1 / (1e308 * 10)", NAN },
    { "x % 0", NAN },
    { "gap^0", NAN },
    { "1^gap", NAN },
    { "min(gap, 1)", NAN },
    { "max(1, gap)", NAN },
    { "gap != 1", NAN },
    { "not gap > 1", NAN },
    { "gap > 1 and x > 5", 0 },
    { "gap > 1 and x > 1", NAN },
    { "gap > 1 OR x > 1", 1 },
    { "missing(gap) + missing(blank) + missing(name) + missing(1/0)", 3 },
    { "not x > 5 and x > 5", 0 },
    { "1 or 0 and 0", 1 },
    { "3 <= x < 4", 1 },
    { "1 < x < 2", 0 },
    { "5 > x > 1", 1 },
    { "name == 'it''s'", 1 },
    { "name != \"it's\"", 0 },
    { "'a' < name < 'j'", 1 },
    { "blank != 'a'", NAN },
    { "year(t) * 1e6 + month(t) * 1e4 + day(t) * 100 + hour(t)", 2020022912 },
    { "month(t + 86400)", 3 },
    { "'2020-02-29' <= t < '2020-02-29T12:00:01Z'", 1 },
    { "t - '2020-02-29'", 43200 },
    { "year(t + 1e30)", NAN },
  };
  g_autoptr (AssayTable) table = make_row ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      double value;

      evaluate (table, cases[i].text, &value);
      assert_same (cases[i].text, value, cases[i].value);
    }
}

static void
assert_fault (const AssayTable *table, const char *text, gsize place, const char *words)
{
  g_autoptr (GError) error = NULL;
  AssayFault fault;

  g_assert_null (assay_expression_new (text, 0, table, NULL, &fault, &error));
  g_assert_cmpuint (fault.place, ==, place);
  assert_contains (error->message, words);
}

static void
test_faults (void)
{
  static const struct
  {
    const char *text;
    gsize place;
    const char *words;
  } cases[] = {
    { "", 0, "is missing" },
    { "x >= and 1", 5, "At character 6, “x >= ▸and 1”" },
    { "(x + 1", 6, "closing bracket" },
    { "x + 1)", 5, "closes nothing" },
    { "x = 1", 2, "==" },
    { "x > 1 && x < 2", 6, "and, or" },
    { "x ** 2", 2, "^" },
    { "x > 0,5", 5, "with a point" },
    { "2x", 0, "needs *" },
    { "0x10", 0, "not a number" },
    { "1e999", 0, "too large" },
    { "'ü' == größe", 7, "“mass (g)”" },
    { "name == 'a", 8, "never closed" },
    { "system('ls')", 0, "no such function" },
    { "1 + name", 4, "holds text" },
    { "x == 'a'", 5, "is text" },
    { "x == 1 or 2", 10, "in full" },
    { "x == 1 or x == 2 or -3", 21, "in full" },
    { "name == 'a' or 'b'", 15, "in full" },
    { "x in (1, 2)", 2, "in full" },
    { "name", 0, "only be compared" },
    { "t > 2020", 4, "year()" },
    { "t > '01/02/2020'", 4, "not a date" },
    { "year(x)", 5, "--time" },
    { "max(x)", 5, "two or more" },
    { "abs(x, 1)", 5, "one value" },
    { "1 < 2 < 3 < 4", 10, "operator" },
    { "\xff", 0, "UTF-8" },
  };
  g_autoptr (AssayTable) table = make_row ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_fault (table, cases[i].text, cases[i].place, cases[i].words);
}

static char *
repeat (const char *piece, guint times, const char *end)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < times; i++)
    g_string_append (text, piece);
  return g_string_free (g_string_append (text, end), FALSE);
}

static void
test_limits (void)
{
  g_autoptr (AssayTable) table = make_row ();
  g_autofree char *longest = repeat ("1+", ASSAY_EXPRESSION_MAX_LENGTH / 2 - 1, "10");
  g_autofree char *too_long = g_strconcat (longest, " ", NULL);
  g_autofree char *deepest = repeat ("-", ASSAY_EXPRESSION_MAX_NESTING, "x");
  double value;

  evaluate (table, longest, &value);
  g_assert_cmpfloat (value, ==, 2009);
  evaluate (table, deepest, &value);
  g_assert_cmpfloat (value, ==, 3);
  assert_fault (table, too_long, 0, "at most 4000");
  for (const char *const *opener = (const char *[]){ "(", "-", "2^", "not ", "abs(", NULL };
       *opener; opener++)
    {
      g_autofree char *deep = repeat (*opener, 900, "x");

      assert_fault (table, deep, strlen (*opener) * (ASSAY_EXPRESSION_MAX_NESTING + 1), "nested");
    }
}

static void
test_names (void)
{
  const char *const *const synonyms[] = { (const char *const[]){ "weight", "massg", NULL }, NULL };
  g_autoptr (AssayTable) table = make_row ();

  for (guint c = 0; c < 6; c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      g_autofree char *quoted = assay_expression_quote_name (assay_column_get_name (column));
      double value;

      evaluate (table, quoted, &value);
      assert_same (quoted, value, assay_column_get_number (column, 0));
    }

  g_autofree char *keyword = assay_expression_quote_name ("And");
  g_assert_cmpstr (keyword, ==, "`And`");
  g_assert_true (assay_find_column (table, "Weight", synonyms, NULL)
                 == assay_table_get_column (table, 2));
  g_assert_null (assay_find_column (table, "height", synonyms, NULL));
}

#define ROWS 1100 /* More than two blocks. */

static double
apply (int operation, double a, double b)
{
  const double results[] = { a + b,           a - b,  a * b,  a / b,
                             a < b,           a >= b, a == b, a != 0 && b != 0,
                             a != 0 || b != 0 };

  if (operation == 7 && (a == 0 || b == 0))
    return 0;
  if (operation == 8 && (fabs (a) > 0 || fabs (b) > 0))
    return 1;
  return isnan (a) || isnan (b) || !isfinite (results[operation]) ? NAN : results[operation];
}

/* Writes a random expression with no more brackets than it needs in a place that binds as tightly
 * as `tightness`, and works out its values. */
static void
draw (GRand *rand, const AssayTable *table, int depth, int tightness, GString *text, double *values)
{
  static const char *const signs[] = { "+", "-", "*", "/", "<", ">=", "==", " and ", " or " };
  static const int levels[] = { 3, 3, 4, 4, 2, 2, 2, 1, 0 };
  const int operation = g_rand_int_range (rand, 0, G_N_ELEMENTS (signs)), level = levels[operation];
  double right[ROWS];

  if (depth == 0 || g_rand_int_range (rand, 0, 5) == 0)
    {
      const AssayColumn *column = assay_table_get_column (table, g_rand_int_range (rand, 0, 3));

      g_string_append (text, assay_column_get_name (column));
      assay_column_read (column, 0, ROWS, values, NULL);
      return;
    }
  g_string_append (text, level < tightness ? "(" : "");
  draw (rand, table, depth - 1, level + (level == 2), text, values);
  g_string_append (text, signs[operation]);
  draw (rand, table, depth - 1, level + 1, text, right);
  g_string_append (text, level < tightness ? ")" : "");
  for (gsize row = 0; row < ROWS; row++)
    values[row] = apply (operation, values[row], right[row]);
}

static void
test_random (void)
{
  static const double pool[] = { 0, 1, -1, 2, 0.1, NAN, 1e308, -3.5 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (8);
  g_autoptr (AssayTable) table = assay_table_new ();

  for (char name[] = "a"; *name <= 'c'; ++*name)
    {
      double *cells = g_new (double, ROWS);

      for (gsize row = 0; row < ROWS; row++)
        cells[row] = pool[g_rand_int_range (rand, 0, G_N_ELEMENTS (pool))];
      assay_table_add (table, assay_column_new_numbers (name, NULL, cells, ROWS));
    }
  for (int i = 0; i < 400; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      double expected[ROWS], found[ROWS];

      g_setenv ("ASSAY_SIMD", i % 2 ? "portable" : "", TRUE);
      draw (rand, table, 1 + i % 5, 0, text, expected);
      evaluate (table, text->str, found);
      for (gsize row = 0; row < ROWS; row++)
        assert_same (text->str, found[row], expected[row]);
    }
}

static void
test_dates (void)
{
  for (gint64 day = assay_date_to_days (1, 1, 1); day <= assay_date_to_days (9999, 12, 31);
       day += 1 + (day > 60000) * 6)
    {
      const time_t stamp = day * ASSAY_SECONDS_PER_DAY + (day & 1) * 86399;
      struct tm parts;
      AssayDate date;

      gmtime_r (&stamp, &parts);
      g_assert_true (assay_time_to_date ((double) stamp + 0.5, &date));

      const AssayDate expected = { parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                                   parts.tm_hour };
      g_assert_cmpmem (&date, sizeof date, &expected, sizeof expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/expressions/values", test_values);
  g_test_add_func ("/expressions/faults", test_faults);
  g_test_add_func ("/expressions/limits", test_limits);
  g_test_add_func ("/expressions/names", test_names);
  g_test_add_func ("/expressions/random", test_random);
  g_test_add_func ("/expressions/dates", test_dates);
  return g_test_run ();
}
