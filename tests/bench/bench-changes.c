/* The process's memory over hundreds of option changes in the real window. */
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "input.h"
#include "steps.h"

#define CHANGES 600
#define BUDGET_MIB 64

static double
read_resident_mib (void)
{
  g_autofree char *text = NULL;
  char *resident;

  g_assert_true (g_file_get_contents ("/proc/self/statm", &text, NULL, NULL));
  g_ascii_strtod (text, &resident);
  return g_ascii_strtod (resident, NULL) * (double) sysconf (_SC_PAGESIZE) / (1 << 20);
}

static void
change_threshold (Fixture *fixture, double gesture_seconds)
{
  g_autofree char *path = gui_write_series (fixture, "series.csv", 1000);
  AssayFigureView *view = gui_find (fixture->window, "figure_view");

  gui_launch (fixture, "recurrence --dimension 2 --threshold 90", path);
  gui_wait_for_run (fixture, 1);
  assay_document_set_quick_seconds (fixture->document, INFINITY);
  assay_document_set_gesture_seconds (fixture->document, gesture_seconds);
  assay_document_set_memory_budget (fixture->document, BUDGET_MIB << 20);
  printf ("# With a budget of %d MiB\n# %8s %8s %14s %14s\n", BUDGET_MIB, "changes", "runs",
          "resident MiB", "allocated MiB");
  for (int i = 1; i <= CHANGES; i++)
    {
      g_autofree char *text = g_strdup_printf ("%d", 100 + i);
      guint runs = 0;

      gui_type (fixture->window, "threshold", text);
      WAIT_UNTIL (!gui_is_enabled (fixture, "cancel") && !assay_figure_view_is_busy (view));
      gui_wait_for_frame (view);
      if (i % 100 != 0)
        continue;

      const struct mallinfo2 heap = mallinfo2 ();

      assay_document_get_runs (fixture->document, &runs);
      printf ("# %8d %8u %14.1f %14.1f\n", i, runs, read_resident_mib (),
              (double) (heap.uordblks + heap.hblkhd) / (1 << 20));
      fflush (stdout);
    }
}

static void
bench_drag (Fixture *fixture)
{
  change_threshold (fixture, INFINITY);
}

static void
bench_separate_runs (Fixture *fixture)
{
  change_threshold (fixture, 0);
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/drag", bench_drag);
  gui_add_test ("/separate-runs", bench_separate_runs);
  return g_test_run ();
}
