#include "fixtures.h"

#include "figure/tick-labels.h"

#define NEW_YEAR_2012 1325376000.0
#define HOUR 3600.0
#define DAY (24 * HOUR)

static AssayTicks
choose (AssayAxis axis, AssayInterval range, double length, gboolean vertical)
{
  const AssayRuler ruler = { &axis, range, length, vertical, fixture_page (1, 1).fonts };
  AssayTicks ticks;

  assay_ticks_choose (&ticks, &ruler);
  return ticks;
}

/* Labels joined by bars, with a caret before each exponent. */
static void
assert_labels (const AssayTicks *ticks, const char *expected)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (const AssayTick *tick = ticks->ticks; tick < ticks->ticks + ticks->n; tick++)
    {
      g_autoptr (GString) text = g_string_new (tick->text);

      if (tick->exponent_start > 0)
        g_string_insert_c (text, tick->exponent_start, '^');
      g_string_append_printf (all, "%s%s", all->len > 0 ? "|" : "", text->str);
    }
  g_assert_cmpstr (all->str, ==, expected);
}

static void
test_numbers (void)
{
  static const struct
  {
    AssayInterval values;
    double least;
    const char *labels;
  } cases[] = {
    { { -0.45, 0.45 }, 0.15, "−0.4|−0.2|0|0.2|0.4" },
    { { 0.1, 0.3 }, 0.1, "0.1|0.2|0.3" },
    { { 1043100, 1043112 }, 4, "1,043,100|1,043,105|1,043,110" },
    { { 0, 4e9 }, 2e9, "0|2×10^9|4×10^9" },
    { { -1e-7, 1.2e-7 }, 1e-7, "−1×10^−7|0|1×10^−7" },
  };
  AssayTicks ticks;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      assay_ticks_fill_linear (&ticks, cases[i].values, cases[i].least);
      assert_labels (&ticks, cases[i].labels);
    }
}

static void
test_log (void)
{
  AssayTicks ticks;

  assay_ticks_fill_log (&ticks, (AssayInterval){ -1, 0.4 }, 0.2);
  assert_labels (&ticks, "0.1|0.2|0.5|1|2");
  assay_ticks_fill_log (&ticks, (AssayInterval){ -0.3, 3.2 }, 0.5);
  assert_labels (&ticks, "1|10|100|1,000");
  assay_ticks_fill_log (&ticks, (AssayInterval){ -3, 7 }, 4);
  assert_labels (&ticks, "10^0|10^5");
}

static void
test_whole (void)
{
  AssayTicks ticks = choose ((AssayAxis){ .whole = TRUE }, (AssayInterval){ 0.5, 3.5 }, 900, FALSE);

  assert_labels (&ticks, "1|2|3");
  ticks = choose ((AssayAxis){ .scale = ASSAY_SCALE_LOG, .whole = TRUE },
                  (AssayInterval){ -0.4, 0.8 }, 900, TRUE);
  assert_labels (&ticks, "1|2|5");
}

static void
test_dates (void)
{
  static const struct
  {
    double before, after, least;
    const char *labels;
  } cases[] = {
    { 400 * DAY, 400 * DAY, 300 * DAY, "2011|2012|2013" },
    { 40 * DAY, 61 * DAY, 20 * DAY, "Dec\n2011|Jan\n2012|Feb|Mar" },
    { DAY, DAY, DAY, "31 Dec\n2011|1 Jan\n2012|2 Jan" },
    { 7 * HOUR, 7 * HOUR, 4 * HOUR, "18:00\n31 Dec 2011|00:00\n1 Jan 2012|06:00" },
    { 0, 0.6, 0.4, "00:00:00.000\n1 Jan 2012|00:00:00.500" },
  };
  AssayTicks ticks;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const AssayInterval range = { NEW_YEAR_2012 - cases[i].before,
                                    NEW_YEAR_2012 + cases[i].after };

      assay_ticks_fill_time (&ticks, range, cases[i].least);
      assert_labels (&ticks, cases[i].labels);
    }
}

static void
assert_readable (const AssayTicks *ticks, double length, gboolean vertical)
{
  double free_from = -ASSAY_TICK_OVERHANG;

  g_assert_cmpuint (ticks->n, >=, length > 450 ? 2 : 1);
  for (guint i = 0; i < ticks->n; i++)
    {
      const AssayTick *tick = &ticks->ticks[i];
      const double half = (vertical ? tick->label_size.y : tick->label_size.x) / 2;

      g_assert_cmpfloat (tick->label_place - half, >=, free_from - 1e-9);
      g_assert_cmpfloat (fabs (tick->label_place - tick->place), <=, half + 1e-3);
      if (i > 0)
        g_assert_cmpstr (tick->text, !=, tick[-1].text);
      free_from = tick->label_place + half;
    }
  g_assert_cmpfloat (free_from, <=, length + ASSAY_TICK_OVERHANG + 1e-9);
}

static AssayInterval
random_range (AssayScale scale)
{
  const double size = pow (10, scale == ASSAY_SCALE_LOG    ? g_test_rand_double_range (-1, 2)
                               : scale == ASSAY_SCALE_TIME ? g_test_rand_double_range (0, 12)
                               : g_test_rand_bit ()        ? g_test_rand_double_range (-8, 16)
                                                           : g_test_rand_double_range (-280, 306));
  const double min = size * g_test_rand_double_range (-1, 1);
  const double deepest = scale == ASSAY_SCALE_LOG ? -5 : -10;

  return (AssayInterval){ min, min + size * pow (10, g_test_rand_double_range (deepest, 0.3)) };
}

static void
test_any_range_is_readable (void)
{
  g_test_summary ("Labels never overlap, repeat or leave their axis, whatever the range.");

  for (int i = 0; i < 1200; i++)
    {
      const AssayAxis axis = { .scale = i % 3 };
      const gboolean vertical = g_test_rand_bit ();
      const double length = g_test_rand_int_range (200, 1600);
      const AssayTicks ticks = choose (axis, random_range (axis.scale), length, vertical);

      assert_readable (&ticks, length, vertical);
    }
}

static void
test_lifted_colour_bar (void)
{
  const AssayRasterInfo info = { .low = 0, .high = 1, .palette = ASSAY_PALETTE_INK };
  AssayTicks ticks;

  assay_ticks_choose_for_palette (&ticks, &info, 400, fixture_page (1, 1).fonts);
  assert_labels (&ticks, "0|0.01|0.05|0.1|0.25|0.5|1");
  g_assert_cmpfloat (ticks.ticks[4].place, ==, 200);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/figure/ticks/numbers", test_numbers);
  g_test_add_func ("/figure/ticks/log", test_log);
  g_test_add_func ("/figure/ticks/whole", test_whole);
  g_test_add_func ("/figure/ticks/dates", test_dates);
  g_test_add_func ("/figure/ticks/any-range-is-readable", test_any_range_is_readable);
  g_test_add_func ("/figure/ticks/lifted-colour-bar", test_lifted_colour_bar);
  return g_test_run ();
}
