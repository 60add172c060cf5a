/* The beat analysis as a user meets it: options in, table, figure and messages out. */
#include <math.h>

#include "base/random.h"
#include "support/backends.h"
#include "support/runs.h"

#define ROWS 400

/* I + jQ is a tone of amplitude 2 at fs/8, beside a stronger offset. `odd` interleaves two
 * sweeps. */
static AssayInput *
make_tone (void)
{
  double i[ROWS], q[ROWS], probe[ROWS], saw[ROWS], odd[ROWS], half[ROWS];
  double flat[ROWS], gap[ROWS], huge[ROWS];

  for (int t = 0; t < ROWS; t++)
    {
      i[t] = 5 + 2 * cos (G_PI * (t % 8) / 4);
      q[t] = -3 + 2 * sin (G_PI * (t % 8) / 4);
      probe[t] = 1000 - t;
      saw[t] = t % 200;
      odd[t] = 7 - t % 2;
      half[t] = t >= 300;
      flat[t] = 0.1;
      gap[t] = t == 122 || t == 300 ? NAN : 1;
      huge[t] = t == 9 ? 1e200 : 1;
    }
  return make_input (ROWS, "I", i, "Q", q, "probe", probe, "saw", saw, "odd", odd, "half", half,
                     "flat", flat, "gap", gap, "huge", huge, NULL);
}

static AssayResult *
run_tone (const char *settings)
{
  g_autoptr (AssayInput) input = make_tone ();

  return must_run ("beat", input, settings);
}

static guint
count_warnings (const AssayResult *result)
{
  guint n;

  assay_result_get_warnings (result, &n);
  return n;
}

static const char *
get_group (const AssayResult *result, gsize row)
{
  return assay_column_get_text (
      assay_table_find (assay_result_find_table (result, "beat"), "group", NULL), row);
}

static void
test_tone (void)
{
  g_autoptr (AssayResult) result = run_tone ("i=I q=Q probe=probe");
  g_autoptr (AssayResult) swapped = run_tone ("i=Q q=I sweep=1000,601 fs=80");

  g_assert_cmpfloat (get_value (result, "windows"), ==, 43);
  g_assert_cmpfloat (get_value (result, "bin_width"), ==, 390625);
  g_assert_cmpuint (count_warnings (result), ==, 0);
  for (gsize w = 0; w < 43; w++)
    {
      const double middle = 8.0 * w + 31.5;

      g_assert_cmpfloat (get_cell (result, "beat", "start", w), ==, 8 * w);
      g_assert_cmpfloat (get_cell (result, "beat", "time", w), ==, middle / 200e6);
      g_assert_cmpfloat (get_cell (result, "beat", "probe", w), ==, 1000 - middle);
      g_assert_cmpfloat_with_epsilon (get_cell (result, "beat", "beat", w), 25e6, 1e-5);
      g_assert_cmpfloat_with_epsilon (get_cell (result, "beat", "power", w), 4, 1e-13);
      g_assert_cmpfloat_with_epsilon (get_cell (swapped, "beat", "beat", w), -10, 1e-11);
      g_assert_cmpfloat_with_epsilon (get_cell (swapped, "beat", "probe", w), 1000 - middle, 1e-11);
    }
}

/* The bins beside the peak hold nothing but rounding, which must not move it. */
static void
test_tone_in_one_bin (void)
{
  g_autoptr (AssayResult) result = run_tone ("i=I q=Q taper=rect window=40 nfft=40 step=1000");

  g_assert_cmpuint (get_rows (result, "beat"), ==, 1);
  g_assert_cmpfloat (get_cell (result, "beat", "beat", 0), ==, 25e6);
}

static void
test_groups (void)
{
  g_autoptr (AssayResult) halves = run_tone ("i=I q=Q group=half sweep=0,99 step=10");
  g_autoptr (AssayResult) woven = run_tone ("i=I q=Q group=odd probe=probe");

  g_assert_cmpfloat (get_value (halves, "windows"), ==, 24 + 4);
  g_assert_cmpstr (get_group (halves, 23), ==, "0");
  g_assert_cmpstr (get_group (halves, 24), ==, "1");
  g_assert_cmpfloat (get_cell (halves, "beat", "start", 25), ==, 10);
  g_assert_cmpfloat_with_epsilon (get_cell (halves, "beat", "probe", 25), 41.5, 1e-12);

  /* Every other sample of the tone turns twice as fast. */
  g_assert_cmpfloat (get_value (woven, "windows"), ==, 36);
  for (gsize w = 0; w < 36; w++)
    {
      g_assert_cmpstr (get_group (woven, w), ==, w < 18 ? "7" : "6");
      g_assert_cmpfloat_with_epsilon (get_cell (woven, "beat", "beat", w), 50e6, 1e-5);
      g_assert_cmpfloat (get_cell (woven, "beat", "probe", w), ==, 937 - 16 * (w % 18) - (w >= 18));
    }
}

static void
test_warnings (void)
{
  g_autoptr (AssayResult) offset = run_tone ("i=I q=Q detrend=none refine=none");
  g_autoptr (AssayResult) real = run_tone ("i=I q=flat refine=none");
  g_autoptr (AssayResult) flat = run_tone ("i=flat q=flat window=50");
  g_autoptr (AssayResult) drift = run_tone ("i=probe q=saw");
  g_autoptr (AssayResult) joined = run_tone ("i=I q=Q probe=saw");

  g_assert_cmpfloat (get_cell (offset, "beat", "beat", 0), ==, 0);
  g_assert_true (has_warning (offset, "--detrend"));
  g_assert_true (has_warning (real, "mirror"));
  for (gsize w = 0; w < get_rows (real, "beat"); w++)
    g_assert_cmpfloat (get_cell (real, "beat", "beat", w), ==, -25e6);
  g_assert_true (isnan (get_cell (flat, "beat", "beat", 3)));
  g_assert_cmpfloat (get_cell (flat, "beat", "power", 3), ==, 0);
  g_assert_true (has_warning (flat, "flat in 59 of 59"));
  g_assert_true (has_warning (drift, "drifts"));
  g_assert_true (has_warning (joined, "--group"));
}

static void
test_refusals (void)
{
  static const Refusal cases[] = {
    { "i=I", ASSAY_ERROR_USAGE, "--q" },
    { "i=I q=Q window=401", ASSAY_ERROR_INPUT, "--window" },
    { "i=I q=Q window=101 group=half", ASSAY_ERROR_INPUT, "“1” has only 100" },
    { "i=I q=Q window=1", ASSAY_ERROR_USAGE, "--window" },
    { "i=I q=Q nfft=63", ASSAY_ERROR_USAGE, "--nfft" },
    { "i=I q=Q nfft=1000000000000", ASSAY_ERROR_USAGE, "8388608" },
    { "i=I q=Q fs=0", ASSAY_ERROR_USAGE, "--fs" },
    { "i=I q=Q fs=1e308", ASSAY_ERROR_USAGE, "--fs" },
    { "i=I q=Q sweep=5", ASSAY_ERROR_USAGE, "--sweep" },
    { "i=I q=Q sweep=-1e308,1e308", ASSAY_ERROR_USAGE, "--sweep" },
    { "i=I q=Q sweep=1,2 probe=probe", ASSAY_ERROR_USAGE, "--probe" },
    { "i=I q=gap", ASSAY_ERROR_INPUT, "row 123" },
    { "i=I q=Q probe=gap group=odd", ASSAY_ERROR_INPUT, "row 123" },
    { "i=I q=Q group=gap", ASSAY_ERROR_INPUT, "row 123" },
    { "i=gap q=huge", ASSAY_ERROR_INPUT, "row 10," },
  };
  g_autoptr (AssayInput) input = make_tone ();

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    assert_refused ("beat", input, cases[k].settings, cases[k].code, cases[k].words);
}

static void
assert_figure (const char *settings, guint panels, const char *x_title, const char *x_unit)
{
  g_autoptr (AssayResult) result = run_tone (settings);
  guint n;
  const AssayFigure *figure = assay_result_get_figures (result, &n)[0];
  const AssayAxis *axes = assay_figure_get_axes (figure, &n);
  const AssayPanel *panel = assay_figure_get_panels (figure, &n);

  g_assert_cmpuint (n, ==, panels);
  g_assert_cmpstr (axes[panel->x_axis].title, ==, x_title);
  g_assert_cmpstr (axes[panel->x_axis].unit, ==, x_unit);
  g_assert_cmpstr (axes[panel->y_axis].unit, ==, "MHz");
  g_assert_cmpfloat (axes[panel->y_axis].min, ==, -100);

  /* The peaks lie on the picture's brightest row. */
  const AssayLayer *layers = assay_figure_get_layers (figure, panels - 1, &n);
  const AssayRasterInfo *info = assay_raster_get_info (layers[0].raster);
  const double beat = assay_column_get_number (layers[1].y, 0);
  const gsize row = (beat - info->y_min) / (info->y_max - info->y_min) * info->rows;
  float value;

  g_assert_true (assay_raster_render (
      layers[0].raster, &(AssayRegion){ 0, row, info->columns, 1, 1, 1 }, &value, NULL, NULL));
  g_assert_cmpfloat_with_epsilon (value, 10 * log10 (4), 1e-4);
  g_assert_true (info->low < value && value <= info->high);
}

static void
test_figure (void)
{
  assert_figure ("i=I q=Q", 1, "Time", "µs");
  assert_figure ("i=I q=Q window=400", 1, "Time", "ns");
  assert_figure ("i=I q=Q probe=probe group=odd", 2, "probe", NULL);
  assert_figure ("i=I q=Q sweep=1,2", 1, "Probing frequency", NULL);
  assert_figure ("i=I q=Q probe=saw", 1, "Time", "µs");
}

static void
test_example (void)
{
  const AssayPlugin *plugin;
  const AssayExample *example = assay_registry_find_example ("reflectometer", &plugin, NULL);
  g_autoptr (AssayTable) table = example->make ();
  g_autoptr (AssayInput) input = assay_input_new_for_table (example->name, table);
  g_autoptr (AssayInput) unnamed = make_input (2, "x", (double[]){ 1, 2 }, NULL);
  g_autoptr (AssaySettings) guessed = assay_settings_new ();
  gsize strays = 0;

  g_assert_false (plugin->suggest (assay_input_get_table (unnamed), guessed));
  g_assert_true (plugin->suggest (table, guessed));
  for (const char *const *word = example->settings; *word != NULL; word += 2)
    g_assert_cmpstr (assay_settings_get (guessed, word[0]), ==, word[1]);

  g_autoptr (AssayResult) result = must_run ("beat", input, "i=I q=Q probe=probe_ghz group=band");
  g_assert_cmpfloat (get_value (result, "windows"), ==, 143 + 243 + 268 + 268);
  g_assert_cmpuint (count_warnings (result), ==, 0);

  /* Most of the Q band's peaks lie on its line, and enough do not to mislead least squares. */
  for (gsize w = 0; w < 143; w++)
    {
      const double line = -48e6 + 70e6 * (get_cell (result, "beat", "probe", w) - 42) / 12;

      strays += fabs (get_cell (result, "beat", "beat", w) - line) > 5e6;
    }
  g_assert_cmpuint (strays, >, 30);
  g_assert_cmpuint (strays, <, 65);
}

/* Also when the signal is far larger than the device memory allowed. */
static void
test_devices_agree (void)
{
  static const char *const cases[] = {
    "sweep=1,2",
    "gpu-memory=1M group=sweep",
    "window=20000 nfft=100003 step=9000",
    "window=8 step=1 nfft=8 taper=rect detrend=none",
  };
  const gsize rows = 200000;

  if (skip_without_gpu ())
    return;

  g_autofree double *i = g_new (double, rows), *q = g_new (double, rows);
  g_autofree double *sweep = g_new (double, rows);
  for (gsize t = 0; t < rows; t++)
    {
      i[t] = round (2 * assay_random_normal (1, t));
      q[t] = round (2 * assay_random_normal (2, t));
      sweep[t] = floor (t / 100.0);
    }

  g_autoptr (AssayInput) input = make_input (rows, "I", i, "Q", q, "sweep", sweep, NULL);
  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autofree char *settings = g_strconcat ("i=I q=Q device=compare ", cases[k], NULL);
      g_autoptr (AssayResult) result = must_run ("beat", input, settings);

      g_assert_cmpint (assay_result_get_agreement (result), ==, ASSAY_DEVICES_AGREE);
    }
  assert_refused ("beat", input, "i=I q=Q device=gpu gpu-memory=1K", ASSAY_ERROR_MEMORY,
                  "--gpu-memory");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/beat/plugin/tone", test_tone);
  g_test_add_func ("/beat/plugin/tone-in-one-bin", test_tone_in_one_bin);
  g_test_add_func ("/beat/plugin/groups", test_groups);
  g_test_add_func ("/beat/plugin/warnings", test_warnings);
  g_test_add_func ("/beat/plugin/refusals", test_refusals);
  g_test_add_func ("/beat/plugin/figure", test_figure);
  g_test_add_func ("/beat/plugin/example", test_example);
  g_test_add_func ("/beat/plugin/devices-agree", test_devices_agree);
  return g_test_run ();
}
