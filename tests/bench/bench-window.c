/* The real window with ten million rows: how long frames take (-p /frames), and the longest that
 * the main loop is away while a gigabyte loads and jobs run (-p /stalls). ASSAY_BENCH_ROWS gives
 * another size. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/random.h"
#include "figure-view-private.h"
#include "harness.h"
#include "model/plot.h"
#include "model/selection.h"

#define STEPS 24
#define FIT "regression --x x --y y --method ols --device cpu"
#define CLUSTER "cluster --columns x,y --k 3 --restarts 1 --max-iterations 5 --device cpu"

/* At 11 bytes a cell, these make 100 bytes a row. */
#define WIDE_COLUMNS 9

static gsize
count_rows (void)
{
  const char *text = g_getenv ("ASSAY_BENCH_ROWS");

  return text != NULL ? g_ascii_strtoull (text, NULL, 10) : 10000000;
}

static double
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

/* As dd.ddddddd, which printf() would take a minute over. */
static char *
write_cell (char *at, double value, char end)
{
  guint32 digits = (guint32) (value * 1e7);

  for (int place = 9; place >= 0; place--)
    if (place == 2)
      at[place] = '.';
    else
      {
        at[place] = (char) ('0' + digits % 10);
        digits /= 10;
      }
  at[10] = end;
  return at + 11;
}

/* A line with scatter, in no order, and a few rows far from it. */
static char *
write_table (Fixture *fixture, int columns)
{
  char *path = g_build_filename (fixture->folder, "points.csv", NULL);
  FILE *file = fopen (path, "wb");
  const gsize rows = count_rows ();

  g_assert_nonnull (file);
  fputs (columns == 2 ? "x,y\n" : "x,y,c,d,e,f,g,h,i\n", file);
  for (gsize row = 0; row < rows; row++)
    {
      const double x = 40 + 5 * assay_random_normal (1, row);
      const double y = row % 1000003 == 7 ? 90 : 20 + x / 2 + 3 * assay_random_normal (2, row);
      char line[WIDE_COLUMNS * 11], *at = write_cell (line, x, ',');

      for (int c = 1; c < columns; c++)
        at = write_cell (at, c == 1 ? y : 10 + 80 * assay_random_uniform (c + 1, row),
                         c + 1 < columns ? ',' : '\n');
      fwrite (line, 1, at - line, file);
    }
  g_assert_no_errno (fclose (file));
  return path;
}

/* Frames */

static guint frames;
static double frame_began, frame_ms;

static void
before_paint_cb (void)
{
  frame_began = read_clock (CLOCK_THREAD_CPUTIME_ID);
}

static void
after_paint_cb (void)
{
  frames++;
  frame_ms = read_clock (CLOCK_THREAD_CPUTIME_ID) - frame_began;
}

static void
wait_for_frame (AssayFigureView *view)
{
  const guint before = frames;

  gtk_widget_queue_draw (GTK_WIDGET (view));
  WAIT_UNTIL (frames > before);
}

static void
wait_until_sharp (AssayFigureView *view)
{
  WAIT_UNTIL (assay_loader_get_scene (view->loader) != NULL && !assay_figure_view_is_busy (view));
  wait_for_frame (view);
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
print_spread (double times[STEPS])
{
  qsort (times, STEPS, sizeof *times, compare_doubles);
  printf (" %6.1f /%6.1f", times[STEPS / 2], times[STEPS - 1]);
}

/* In from all the points to single ones and out again, moving about, with the pointer on them. */
static void
time_frames (AssayFigureView *view, const char *name)
{
  double times[4][STEPS];

  wait_until_sharp (view);
  for (int step = 0; step < STEPS; step++)
    {
      AssayScene *scene = assay_loader_get_scene (view->loader);
      const double began = read_clock (CLOCK_MONOTONIC),
                   cpu = read_clock (CLOCK_PROCESS_CPUTIME_ID);

      view->pointer = assay_project (&scene->layout->panels[0].projection, 40, 40);
      if (step % 2 == 0)
        assay_scene_zoom (scene, (AssayGrip){ 0, TRUE, TRUE }, view->pointer,
                          pow (1.3 + 0.8 * (step % (STEPS / 2)) / 2, step < STEPS / 2 ? 1 : -1));
      else
        assay_scene_pan_all (scene, (AssayPoint){ step % 4 == 1 ? 0.1 : -0.1, 0 });
      assay_figure_view_refresh (view);

      const double handled = read_clock (CLOCK_MONOTONIC) - began;

      wait_for_frame (view);
      times[0][step] = handled + frame_ms;
      times[1][step] = read_clock (CLOCK_MONOTONIC) - began;
      if (assay_figure_view_is_busy (view))
        wait_until_sharp (view);
      times[2][step] = read_clock (CLOCK_MONOTONIC) - began;
      times[3][step] = read_clock (CLOCK_PROCESS_CPUTIME_ID) - cpu;
    }
  printf ("# %-28s", name);
  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    print_spread (times[i]);
  printf ("\n");
  gtk_widget_activate_action (GTK_WIDGET (view), "figure.reset", NULL);
}

/* About a tenth of the rows, scattered through the file. */
static void
brush_a_tenth (Fixture *fixture, AssayFigureView *view)
{
  const AssayBrush brush = { .grip = { 0, TRUE, FALSE }, .x = { 46.4, 100 } };

  wait_until_sharp (view);
  assay_figure_view_brush (view, brush, ASSAY_ROWS_REPLACE);
  wait_until_sharp (view);
  g_assert_nonnull (assay_document_get_current (fixture->document)->selection);
}

static void
watch_frames (Fixture *fixture)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (fixture->window));

  g_signal_connect (clock, "before-paint", G_CALLBACK (before_paint_cb), NULL);
  g_signal_connect (clock, "after-paint", G_CALLBACK (after_paint_cb), NULL);
}

static void
set_log_axes (Fixture *fixture, AssayFigureView *view)
{
  assay_document_set_plot_option (fixture->document, "log-x", "true");
  assay_document_set_plot_option (fixture->document, "log-y", "true");
  WAIT_UNTIL (g_str_equal (assay_figure_get_name (view->figure), "plot-log-x-log-y"));
}

static void
bench_frames (Fixture *fixture)
{
  g_autofree char *path = write_table (fixture, 2);
  AssayFigureView *plot = gui_find (fixture->window, "plot_view");

  watch_frames (fixture);
  gui_launch (fixture, FIT, path);
  gui_settle (fixture);
  printf ("# %zu points; milliseconds, median / worst\n# %-28s %14s %14s %14s %14s\n",
          count_rows (), "", "drawing", "until shown", "until sharp", "CPU until then");
  time_frames (gui_find (fixture->window, "figure_view"), "a fit");
  gui_activate (fixture, "page::plot");
  time_frames (plot, "plot");
  brush_a_tenth (fixture, plot);
  time_frames (plot, "plot, a tenth selected");
  set_log_axes (fixture, plot);
  time_frames (plot, "log axes, a tenth selected");
  gui_activate (fixture, "clear-selection");
  time_frames (plot, "log axes");
  gui_activate (fixture, "page::figures");
  gui_launch (fixture, CLUSTER, path);
  gui_settle (fixture);
  time_frames (gui_find (fixture->window, "figure_view"), "clusters, in their colours");
}

/* Stalls: the time from one poll of the main loop to the next. */

static double woke, woke_cpu, longest, longest_cpu;

static int
timed_poll (GPollFD *fds, guint n, int timeout)
{
  longest = MAX (longest, read_clock (CLOCK_MONOTONIC) - woke);
  longest_cpu = MAX (longest_cpu, read_clock (CLOCK_THREAD_CPUTIME_ID) - woke_cpu);

  const int ready = g_poll (fds, n, timeout);

  woke = read_clock (CLOCK_MONOTONIC);
  woke_cpu = read_clock (CLOCK_THREAD_CPUTIME_ID);
  return ready;
}

/* With no view, it waits only for the document. */
static void
report_stall (Fixture *fixture, AssayFigureView *view, const char *name)
{
  gui_settle (fixture);
  g_assert_null (assay_document_get_problem (fixture->document));
  if (view != NULL)
    wait_until_sharp (view);
  else
    wait_for_frame (gui_find (fixture->window, "figure_view"));
  g_main_context_iteration (NULL, FALSE);
  if (name != NULL)
    printf ("# %-32s %8.1f %8.1f\n", name, longest, longest_cpu);
  fflush (stdout);
  longest = longest_cpu = 0;
}

static void
bench_stalls (Fixture *fixture)
{
  g_autofree char *path = write_table (fixture, WIDE_COLUMNS);
  AssayFigureView *figure = gui_find (fixture->window, "figure_view");

  watch_frames (fixture);
  g_main_context_set_poll_func (NULL, timed_poll);
  report_stall (fixture, NULL, NULL);
  printf ("# %zu rows, %zu MB; the longest stall in milliseconds\n# %-32s %8s %8s\n", count_rows (),
          count_rows () * WIDE_COLUMNS * 11 / 1000000, "", "wall", "CPU");
  assay_document_open (fixture->document, path, NULL);
  report_stall (fixture, NULL, "loading");
  gui_launch (fixture, FIT, path);
  report_stall (fixture, figure, "loading again, and a fit");
  brush_a_tenth (fixture, figure);
  report_stall (fixture, figure, "brushing a tenth");
  gui_activate (fixture, "page::data");
  report_stall (fixture, NULL, "showing it in the data");
  gui_activate (fixture, "exclude-selection");
  report_stall (fixture, NULL, "excluding it, and a new fit");
  gui_press (gui_find (fixture->window, "data_view"), "<Control>a");
  report_stall (fixture, NULL, "selecting all in the table");
  gui_activate (fixture, "page::plot");
  report_stall (fixture, gui_find (fixture->window, "plot_view"), "the plot");
  gui_activate (fixture, "page::figures");
  gui_launch (fixture, CLUSTER, path);
  report_stall (fixture, figure, "loading again, and clusters");
  g_main_context_set_poll_func (NULL, g_poll);
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/frames", bench_frames);
  gui_add_test ("/stalls", bench_stalls);
  return g_test_run ();
}
