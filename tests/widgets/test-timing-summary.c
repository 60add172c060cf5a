#include "figure/timing-summary.h"

static const AssayTiming timings[] = {
  { TRUE, "GPU", 0, { 1, 1, 1 }, 9 },
  { TRUE, "GPU", 0, { 1, 2, 1 }, 2, 5e9, "cells" },
  { FALSE, "CPU", 4, { 0, 15, 0 }, 20 },
  { FALSE, "CPU", 4, { 0, 30, 0 }, 31 },
};

static void
assert_verdict (const AssayTiming *first, guint n, AssayAgreement agreement, const char *expected)
{
  const AssayTimingSummary summary = assay_timing_summarise (first, n, agreement);
  g_autofree char *verdict = assay_timing_summary_dup_verdict (&summary);

  g_assert_cmpstr (verdict, ==, expected);
}

static void
test_bars (void)
{
  const AssayTimingSummary summary = assay_timing_summarise (timings, 4, ASSAY_DEVICES_AGREE);
  const AssayTimingBar *gpu = &summary.bars[0], *cpu = &summary.bars[1];
  g_autofree char *rate = assay_timing_dup_rate (&gpu->best);
  g_autofree char *no_rate = assay_timing_dup_rate (&cpu->best);

  g_assert_cmpuint (summary.n_bars, ==, 2);
  g_assert_cmpuint (gpu->repeats, ==, 2);
  g_assert_cmpfloat (cpu->lengths[ASSAY_PHASE_COMPUTE], ==, 0.75);
  g_assert_cmpfloat (cpu->lengths[ASSAY_PART_HOST], ==, 0.25);

  /* The GPU's phases overlap: they keep their times, and share a bar as long as the total. */
  g_assert_cmpfloat (gpu->seconds[ASSAY_PHASE_COMPUTE], ==, 2);
  g_assert_cmpfloat_with_epsilon (gpu->lengths[ASSAY_PHASE_COMPUTE], 0.05, 1e-12);
  g_assert_cmpfloat (gpu->lengths[ASSAY_PART_HOST], ==, 0);

  g_assert_cmpstr (rate, ==, "2.5 G cells/s");
  g_assert_cmpstr (no_rate, ==, "");
}

static void
test_verdict (void)
{
  const AssayTiming slow_gpu[] = { { TRUE, .total_seconds = 5 }, { FALSE, .total_seconds = 2 } };

  assert_verdict (timings, 4, ASSAY_DEVICES_AGREE, "GPU 10× faster\nSame result");
  assert_verdict (slow_gpu, 2, ASSAY_DEVICES_DIFFER, "CPU 2.5× faster\nResults differ");
  assert_verdict (timings, 2, ASSAY_NOT_COMPARED, NULL);
  assert_verdict (timings + 2, 2, ASSAY_NOT_COMPARED, NULL);
}

static void
assert_shares (AssayTiming timing, const char *kind, const char *expected)
{
  while (timing.workers[timing.n_workers].pieces > 0)
    timing.n_workers++;

  g_autofree char *shares = assay_timing_dup_shares (&timing);

  g_assert_cmpstr (shares, ==, expected);
  g_assert_cmpstr (assay_timing_get_kind (&timing), ==, kind);
}

static void
test_shares (void)
{
  const AssayWorkerTiming gpu = { 0, 2, 9, 0, 0.708 }, cpu = { -1, 4, 9, 0, 0.292 };
  const AssayWorkerTiming other_rank = { -1, 4, 9, 1, 0.05 };

  assert_shares ((AssayTiming){ FALSE, .workers = { cpu } }, "CPU", NULL);
  assert_shares ((AssayTiming){ TRUE, .workers = { gpu, cpu } }, "GPU", NULL);
  assert_shares ((AssayTiming){ TRUE, .workers = { gpu, cpu }, .hybrid = TRUE }, "Hybrid",
                 "GPU 0: 71% · CPU: 29%");
  assert_shares ((AssayTiming){ TRUE, .workers = { gpu, gpu, cpu } }, "GPU",
                 "GPU 0: 71% · GPU 0: 71%");
  assert_shares ((AssayTiming){ TRUE, .workers = { gpu, cpu, other_rank }, .ranks = 2 }, "GPU",
                 "Rank 0, GPU 0: 71% · Rank 1, CPU: 5%");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/figure/timing-summary/bars", test_bars);
  g_test_add_func ("/figure/timing-summary/verdict", test_verdict);
  g_test_add_func ("/figure/timing-summary/shares", test_shares);
  return g_test_run ();
}
