#include "fixtures.h"

#include "base/error.h"
#include "figure/loader.h"
#include "figure/navigation.h"

#define CELLS 4000

/* What the raster does when it is asked for less than all of itself. */
typedef enum
{
  ANSWER,
  STALL,
  FAIL,
} Behaviour;

typedef struct
{
  AssayLoader *loader;
  int behaviour;
  int stalled, calls;
} Fixture;

static gboolean
render (gconstpointer data, const AssayRegion *region, float *values, AssayJob *job, GError **error)
{
  Fixture *fixture = (Fixture *) data;
  const Behaviour behaviour =
      region->columns > CELLS - 100 ? ANSWER : g_atomic_int_get (&fixture->behaviour);

  g_atomic_int_inc (&fixture->calls);
  if (behaviour == FAIL)
    return assay_fail (error, ASSAY_ERROR_DEVICE, "The GPU failed");
  if (behaviour == ANSWER)
    return fixture_render_chequers (NULL, region, values, job, error);

  g_atomic_int_inc (&fixture->stalled);
  g_main_context_wakeup (NULL);
  while (assay_job_check (job, error))
    g_usleep (1000);
  return FALSE;
}

static void
show (Fixture *fixture, gsize cells)
{
  g_autoptr (AssayFigure) figure = fixture_raster_plot (cells, cells, render, fixture);

  assay_loader_set_figure (fixture->loader, figure);
}

static AssayScene *
settle (Fixture *fixture)
{
  while (assay_loader_is_busy (fixture->loader))
    g_main_context_iteration (NULL, TRUE);
  return assay_loader_get_scene (fixture->loader);
}

static void
wait_for_stall (Fixture *fixture)
{
  while (g_atomic_int_get (&fixture->stalled) == 0)
    g_main_context_iteration (NULL, TRUE);
}

static void
zoom (Fixture *fixture, Behaviour behaviour, double factor)
{
  g_atomic_int_set (&fixture->behaviour, behaviour);
  assay_scene_zoom_all (assay_loader_get_scene (fixture->loader), factor);
  assay_loader_refresh (fixture->loader);
}

static gsize
count_blank_pixels (Fixture *fixture)
{
  const AssayScene *scene = assay_loader_get_scene (fixture->loader);
  g_autoptr (cairo_surface_t) image = fixture_paint (scene);

  return fixture_count_pixels (image, scene->layout->panels[0].projection.area,
                               scene->page.theme->background);
}

static void
set_up (Fixture *fixture, gconstpointer data)
{
  const AssayPage page = fixture_page (500, 400);

  fixture->loader = assay_loader_new ();
  assay_loader_set_page (fixture->loader, &page);
  show (fixture, CELLS);
  settle (fixture);
}

/* Jobs hold the loader, so it goes only when every one has stopped. */
static void
tear_down (Fixture *fixture, gconstpointer data)
{
  GWeakRef weak;
  gpointer alive;

  g_weak_ref_init (&weak, fixture->loader);
  assay_loader_set_figure (fixture->loader, NULL);
  g_assert_null (assay_loader_get_scene (fixture->loader));
  g_object_unref (fixture->loader);
  while ((alive = g_weak_ref_get (&weak)) != NULL)
    {
      g_object_unref (alive);
      g_main_context_iteration (NULL, FALSE);
      g_usleep (1000);
    }
  g_weak_ref_clear (&weak);
}

static void
test_computes_once (Fixture *fixture, gconstpointer data)
{
  assay_loader_refresh (fixture->loader);

  const AssayScene *scene = settle (fixture);

  for (guint i = 0; i < scene->n_layers; i++)
    g_assert_nonnull (scene->layers[i].detail);
  g_assert_cmpint (fixture->calls, ==, 1);
}

static void
test_newer_supersedes_older (Fixture *fixture, gconstpointer data)
{
  zoom (fixture, STALL, 2);
  wait_for_stall (fixture);
  zoom (fixture, ANSWER, 2);
  g_assert_cmpuint (settle (fixture)->layers[0].detail->region.columns, ==, CELLS / 4);
  g_assert_null (assay_loader_get_error (fixture->loader));
}

static void
test_overview_fills_in (Fixture *fixture, gconstpointer data)
{
  zoom (fixture, ANSWER, 4);
  settle (fixture);
  zoom (fixture, STALL, 0.5);
  wait_for_stall (fixture);
  g_assert_true (assay_loader_is_busy (fixture->loader));
  g_assert_cmpuint (count_blank_pixels (fixture), ==, 0);
}

static void
test_successor_moves_in_place (Fixture *fixture, gconstpointer data)
{
  zoom (fixture, ANSWER, 4);

  const AssayInterval shown = settle (fixture)->viewport->axes[0].shown;

  g_atomic_int_set (&fixture->behaviour, STALL);
  show (fixture, CELLS - 6);
  wait_for_stall (fixture);

  const AssayScene *scene = assay_loader_get_scene (fixture->loader);

  g_assert_true (scene->figure == assay_loader_get_figure (fixture->loader));
  g_assert_true (assay_range_equal (scene->viewport->axes[0].shown, shown));
  g_assert_nonnull (scene->layers[0].detail);
  g_assert_cmpuint (count_blank_pixels (fixture), ==, 0);
}

static void
test_other_data_starts_whole (Fixture *fixture, gconstpointer data)
{
  zoom (fixture, ANSWER, 4);
  for (gsize times = 2; times <= 4; times++)
    show (fixture, times * CELLS);

  const AssayScene *scene = settle (fixture);

  g_assert_false (assay_viewport_is_zoomed (scene->viewport));
  g_assert_cmpuint (scene->layers[0].detail->region.columns, ==, 4 * (gsize) CELLS);
}

static void
test_failure_is_reported (Fixture *fixture, gconstpointer data)
{
  zoom (fixture, FAIL, 2);
  settle (fixture);
  g_assert_error (assay_loader_get_error (fixture->loader), ASSAY_ERROR, ASSAY_ERROR_DEVICE);
  g_assert_cmpint (fixture->calls, ==, 2);

  zoom (fixture, ANSWER, 2);
  settle (fixture);
  g_assert_null (assay_loader_get_error (fixture->loader));
}

static void
add_test (const char *path, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (path, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/figure/loader/computes-once", test_computes_once);
  add_test ("/figure/loader/newer-supersedes-older", test_newer_supersedes_older);
  add_test ("/figure/loader/overview-fills-in", test_overview_fills_in);
  add_test ("/figure/loader/successor-moves-in-place", test_successor_moves_in_place);
  add_test ("/figure/loader/other-data-starts-whole", test_other_data_starts_whole);
  add_test ("/figure/loader/failure-is-reported", test_failure_is_reported);
  return g_test_run ();
}
