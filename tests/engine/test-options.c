#include <math.h>

#include "support/runs.h"

typedef struct
{
  gboolean flag;
  gint64 count;
  guint64 seed, size;
  double share, radius;
  AssayNumbers levels;
  AssayRange rows;
  int method;
  AssayColumns columns;
} Params;

static const AssayChoice words[] = { { "auto" }, { "best" }, { NULL } };

static const AssayOption options[] = {
  { "flag", ASSAY_FIELD (FLAG, Params, flag), .shown_if = "method=best" },
  { "count", ASSAY_FIELD (INTEGER, Params, count), .min = 1, .max = 2e6, .choices = words },
  { "seed", ASSAY_FIELD (SEED, Params, seed) },
  { "size", ASSAY_FIELD (SIZE, Params, size) },
  { "share", ASSAY_FIELD (NUMBER, Params, share), .initial = "0.5", .max = 1, .open = TRUE,
    .one_of = "Extent" },
  { "radius", ASSAY_FIELD (NUMBER, Params, radius), .one_of = "Extent" },
  { "levels", ASSAY_FIELD (NUMBERS, Params, levels), .max = INFINITY, .max_items = 3 },
  { "rows", ASSAY_FIELD (RANGE, Params, rows) },
  { "method", ASSAY_FIELD (CHOICE, Params, method), .initial = "auto", .choices = words },
  { "columns", ASSAY_FIELD (COLUMNS, Params, columns), .choices = words },
  { NULL },
};

static AssayArguments *
parse (const char *text, const AssayTable *table, GError **error)
{
  g_autoptr (AssaySettings) settings = make_settings (text);

  return assay_arguments_new (options, sizeof (Params), settings, &table, table != NULL, error);
}

static void
test_defaults (void)
{
  g_autoptr (AssayArguments) arguments = parse ("", NULL, NULL);
  const Params *params = assay_arguments_get (arguments);

  g_assert_false (params->flag);
  g_assert_cmpint (params->count, ==, ASSAY_UNSET);
  g_assert_cmpfloat (params->share, ==, 0.5);
  g_assert_true (isnan (params->radius));
  g_assert_cmpint (params->method, ==, 0);
}

static void
test_values (void)
{
  g_autoptr (AssayArguments) arguments =
      parse ("flag count=1e6 seed=18446744073709551615 size=1.5GiB radius=-2 levels=0,2.5 "
             "rows=3:9 method=BEST",
             NULL, NULL);
  g_autoptr (AssayArguments) keyword = parse ("count=best", NULL, NULL);
  const Params *params = assay_arguments_get (arguments);

  g_assert_true (params->flag);
  g_assert_cmpint (params->count, ==, 1000000);
  g_assert_cmpuint (params->seed, ==, G_MAXUINT64);
  g_assert_cmpuint (params->size, ==, 3U << 29);
  g_assert_cmpfloat (params->radius, ==, -2);
  g_assert_true (isnan (params->share));
  g_assert_cmpuint (params->levels.n, ==, 2);
  g_assert_cmpfloat (params->levels.items[1], ==, 2.5);
  g_assert_cmpuint (params->rows.last, ==, 9);
  g_assert_cmpint (params->method, ==, 1);
  g_assert_cmpint (((const Params *) assay_arguments_get (keyword))->count, ==, ASSAY_KEYWORD (1));
}

static void
test_refusals_name_the_option (void)
{
  static const char *const cases[] = {
    "count=0",   "count=1.5", "count=3e6",  "count=",         "count=7x",   "seed=-1",
    "size=0",    "size=3X",   "size=G",     "share=1",        "share=0",    "share=nan",
    "share=0,5", "levels=-1", "levels=1,",  "levels=1,2,3,4", "radius=inf", "rows=5",
    "rows=0:4",  "rows=9:3",  "method=any", "flag=maybe",     "columns=",   "share=0.1 radius=1",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) parts = g_strsplit (cases[i], "=", 2);
      g_autofree char *flag = g_strconcat ("--", parts[0], NULL);
      g_autoptr (GError) error = NULL;

      g_assert_null (parse (cases[i], NULL, &error));
      g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE);
      assert_contains (error->message, flag);
    }
}

static void
test_columns (void)
{
  const double cell = 1;
  g_autoptr (AssayInput) input = make_input (1, "depth", &cell, "mass,kg", &cell, "x", &cell, NULL);
  const AssayTable *table = assay_input_get_table (input);
  g_autoptr (AssayArguments) arguments = parse ("columns=3,mass,kg,DEPTH", table, NULL);
  const AssayColumns *columns = &((const Params *) assay_arguments_get (arguments))->columns;
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (columns->n, ==, 3);
  for (guint i = 0; i < 3; i++)
    g_assert_true (columns->items[i] == assay_table_get_column (table, 2 - i));

  g_assert_cmpstr (columns->text, ==, "3,mass,kg,DEPTH");
  g_assert_null (columns->keyword);

  g_autoptr (AssayArguments) worded = parse ("columns=Best", table, NULL);
  columns = &((const Params *) assay_arguments_get (worded))->columns;
  g_assert_cmpuint (columns->n, ==, 0);
  g_assert_cmpstr (columns->keyword, ==, "best");

  g_assert_null (parse ("columns=x,height", table, &error));
  assert_contains (error->message, "height");
  assert_contains (error->message, "depth");
}

static AssayInput *
make_labelled_input (void)
{
  static const char *const labels[] = { "a", "b" };
  g_autoptr (AssayTable) table = assay_table_new ();

  assay_table_add (table, assay_column_new_texts ("label", labels, 2));
  assay_table_add (table, assay_column_new_numbers ("x", NULL, g_new0 (double, 2), 2));
  return assay_input_new_for_table ("labelled", table);
}

static void
test_columns_of_any_type (void)
{
  g_autoptr (AssayInput) input = make_labelled_input ();
  AssayOption option = { "by", .type = ASSAY_OPTION_COLUMNS };

  g_assert_false (assay_option_check (&option, "label", assay_input_get_table (input), NULL));
  option.any_type = TRUE;
  g_assert_true (assay_option_check (&option, "label", assay_input_get_table (input), NULL));
}

static void
test_required_column (void)
{
  g_autoptr (AssayInput) input = make_labelled_input ();
  AssayOption option = { "y", .type = ASSAY_OPTION_COLUMNS, .required = TRUE };
  g_autoptr (GError) error = NULL;

  g_assert_false (assay_option_check (&option, NULL, assay_input_get_table (input), &error));
  assert_contains (error->message, "--y");
  option.or_only_column = TRUE;
  g_assert_true (assay_option_check (&option, NULL, assay_input_get_table (input), NULL));
}

static void
test_applies (void)
{
  g_autoptr (AssaySettings) best = make_settings ("method=best");
  g_autoptr (AssaySettings) capital = make_settings ("method=Best");

  g_assert_false (assay_option_applies (&options[0], options, NULL));
  g_assert_true (assay_option_applies (&options[0], options, best));
  g_assert_true (assay_option_applies (&options[0], options, capital));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/options/defaults", test_defaults);
  g_test_add_func ("/options/values", test_values);
  g_test_add_func ("/options/refusals", test_refusals_name_the_option);
  g_test_add_func ("/options/columns", test_columns);
  g_test_add_func ("/options/any-type", test_columns_of_any_type);
  g_test_add_func ("/options/required-column", test_required_column);
  g_test_add_func ("/options/applies", test_applies);
  return g_test_run ();
}
