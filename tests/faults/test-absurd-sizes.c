/* Every numeric option at its extremes, under a cap on memory. The plugins' tables say which. */
#include <math.h>
#include <signal.h>
#include <string.h>

#include "child.h"
#include "cli/program.h"
#include "common/export.h"
#include "support/files.h"
#include "support/runs.h"
#include "support/sanitizers.h"

/* What is allowed may take long, and must then stop when it is told to. */
static const Trial capped = {
  .address_space = 1024 * MEBIBYTE, .is_due = has_computed, .signal = SIGINT, .seconds = 0.25
};

static gboolean
is_numeric (const AssayOption *option)
{
  return option->type == ASSAY_OPTION_INTEGER || option->type == ASSAY_OPTION_NUMBER
         || option->type == ASSAY_OPTION_NUMBERS;
}

static gboolean
has_maximum (const AssayOption *option)
{
  return option->max > option->min && isfinite (option->max);
}

static char *
spell (const AssayOption *option, double value)
{
  return option->type == ASSAY_OPTION_INTEGER ? g_strdup_printf ("%.0f", value)
                                              : g_strdup_printf ("%.17g", value);
}

static void
assert_limit_is_named (const char *words, const AssayOption *option)
{
  g_auto (Ending) ending =
      run_trial (&(Trial){ .address_space = capped.address_space }, "%s", words);
  g_autofree char *allowed = assay_option_describe_values (option);

  g_assert_cmpint (ending.status, ==, 2);
  assert_contains (ending.err, option->name);
  assert_contains (ending.err, allowed);
}

/* A refusal names a flag to change, or a limit. */
static void
check_survives (const char *words)
{
  g_auto (Ending) ending = run_trial (&capped, "%s --quiet --out o", words);
  const gboolean refused =
      (ending.status == 1 || ending.status == 2)
      && (strstr (ending.err, "--") != NULL || strstr (ending.err, " available") != NULL
          || strstr (ending.err, "at most") != NULL);

  if (ending.status != 0 && !refused && !(ending.disturbed && ending.status == -SIGINT))
    g_test_fail_printf ("%s ended with %d", words, ending.status);
}

static void
check_value (const AssayPlugin *plugin, const AssayOption *option, const char *value)
{
  g_autofree char *words = prepare_example (plugin, plugin->examples, option, value);

  check_survives (words);
}

static void
check_extremes (const AssayPlugin *plugin, const AssayOption *option)
{
  if (has_maximum (option))
    {
      g_autofree char *most =
          spell (option, option->open ? nextafter (option->max, 0) : option->max);
      g_autofree char *more = spell (option, 2 * option->max);
      g_autofree char *words = prepare_example (plugin, plugin->examples, option, more);

      assert_limit_is_named (words, option);
      check_value (plugin, option, most);
    }
  else if (option->type == ASSAY_OPTION_INTEGER)
    {
      check_value (plugin, option, "4294967296");
      check_value (plugin, option, "9000000000000000");
    }
  else
    check_value (plugin, option, option->max_items > 1 ? "1e-300,1e300" : "1e300");
  if (option->type == ASSAY_OPTION_NUMBER && option->min <= 0)
    check_value (plugin, option, "1e-300");
}

static void
test_each_option (gconstpointer data)
{
  const AssayPlugin *plugin = data;

  if (assay_test_skip_if_sanitized ())
    return;
  enter_test_folder ();
  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    if (is_numeric (option))
      check_extremes (plugin, option);
}

static void
test_export (void)
{
  if (assay_test_skip_if_sanitized ())
    return;
  enter_test_folder ();
  write_file ("in.csv", "x\n1\n2\n4\n");
  for (const AssayOption *option = assay_export_get_options (); option->name != NULL; option++)
    if (is_numeric (option))
      {
        g_autofree char *most =
            g_strdup_printf ("summary in.csv --%s %g", option->name, option->max);
        g_autofree char *more = g_strconcat (most, "0", NULL);

        assert_limit_is_named (more, option);
        check_survives (most);
      }
}

/* Sizes that are products of options, or that a table cannot bound. */
static void
test_products (void)
{
  static const struct
  {
    const char *example, *words, *limit;
  } cases[] = {
    { "rides", "summary rides.csv --figure-width 1200 --figure-height 1200 --figure-dpi 2400",
      "at most 259 dpi" },
    { "galaxies", "correlation galaxies.csv --random-box 348,12,-36,-22 --random-factor 9000",
      "--random-factor" },
    { "galaxies",
      "correlation galaxies.csv --random-box 348,12,-36,-22 --kind three-point --bins 1024",
      "at most 32" },
    { "drift", "cluster drift.csv --k 100000 --method fuzzy", "a smaller --k" },
    { "grains", "cluster grains.csv --k 9000000000", "--k" },
    { "drift", "cluster drift.csv --k 2..9000000000", "at most 1000" },
    { "drift", "summary drift.csv --group time", "at most 10,000" },
    { "lorenz", "recurrence lorenz.csv --column x --dimension 4096 --delay 50000000", "too short" },
  };

  if (assay_test_skip_if_sanitized ())
    return;
  enter_test_folder ();
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const AssayPlugin *plugin;
      const AssayExample *example = assay_registry_find_example (cases[i].example, &plugin, NULL);

      g_free (prepare_example (plugin, example, NULL, NULL));

      g_auto (Ending) ending = run_trial (&(Trial){ .address_space = capped.address_space },
                                          "%s --device cpu --threads 2 --out o", cases[i].words);

      g_assert_true (ending.status == 1 || ending.status == 2);
      assert_contains (ending.err, cases[i].limit);
    }
}

int
main (int argc, char **argv)
{
  cli_test_init (&argc, &argv);
  add_for_each_plugin ("/absurd-sizes/options", test_each_option);
  g_test_add_func ("/absurd-sizes/export", test_export);
  g_test_add_func ("/absurd-sizes/products", test_products);
  return g_test_run ();
}
