/* Change after change leaves nothing behind. A leak checker would miss what is still held, so this
 * counts what is alive. */
#include <dlfcn.h>
#include <math.h>

#include "engine/background.h"
#include "input.h"
#include "steps.h"

/* Every column, table, result, figure and detail is one of GLib's counted boxes. These take the
 * place of GLib's functions at link time, and keep the set of those that Assay has made. */
static GHashTable *boxes;
G_LOCK_DEFINE_STATIC (boxes);
static _Thread_local GDestroyNotify clear_box;

static gpointer
find_module (gconstpointer address)
{
  Dl_info info;

  return dladdr (address, &info) != 0 ? info.dli_fbase : NULL;
}

static gpointer
make_box (const char *function, gsize size, gconstpointer caller)
{
  gconstpointer module = find_module (caller);
  gpointer (*real) (gsize size);

  *(gpointer *) &real = dlsym (RTLD_NEXT, function);

  gpointer box = real (size);

  if (module != find_module (&boxes) && module != find_module (dlsym (RTLD_NEXT, "assay_run")))
    return box;
  G_LOCK (boxes);
  g_hash_table_add (boxes, box);
  G_UNLOCK (boxes);
  return box;
}

gpointer
g_atomic_rc_box_alloc (gsize block_size)
{
  return make_box (__func__, block_size, __builtin_return_address (0));
}

gpointer
g_atomic_rc_box_alloc0 (gsize block_size)
{
  return make_box (__func__, block_size, __builtin_return_address (0));
}

static void
clear_box_cb (gpointer box)
{
  G_LOCK (boxes);
  g_hash_table_remove (boxes, box);
  G_UNLOCK (boxes);
  if (clear_box != NULL)
    clear_box (box);
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  void (*real) (gpointer box, GDestroyNotify clear);

  *(gpointer *) &real = dlsym (RTLD_NEXT, __func__);
  clear_box = clear_func;
  real (mem_block, clear_box_cb);
}

static guint
count_boxes (void)
{
  G_LOCK (boxes);

  const guint n = g_hash_table_size (boxes);

  G_UNLOCK (boxes);
  return n;
}

/* Widgets are counted from the moment that they are seen in the window until they are freed. */
static GHashTable *widgets;

static void
forget_widget_cb (gpointer data, GObject *widget)
{
  g_hash_table_remove (widgets, widget);
}

static void
note_widgets (GtkWidget *root)
{
  if (g_hash_table_add (widgets, root))
    g_object_weak_ref (G_OBJECT (root), forget_widget_cb, NULL);
  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    note_widgets (child);
}

/* Through thresholds above `from`, with a run and a figure for each. */
static void
change_threshold (Fixture *fixture, guint from, guint changes)
{
  AssayFigureView *view = gui_find (fixture->window, "figure_view");

  for (guint i = 1; i <= changes; i++)
    {
      g_autofree char *text = g_strdup_printf ("%u", from + i);

      gui_type (fixture->window, "threshold", text);
      WAIT_UNTIL (!gui_is_enabled (fixture, "cancel") && !assay_figure_view_is_busy (view));
      g_assert_false (assay_document_is_stale (fixture->document));
      note_widgets (GTK_WIDGET (fixture->window));
    }
  assay_background_drain ();
  gui_wait_for_frame (fixture->window);
  WAIT_UNTIL (!assay_figure_view_is_busy (view));
}

static void
start (Fixture *fixture, double gesture_seconds)
{
  gui_run_short_series (fixture);
  assay_document_set_quick_seconds (fixture->document, INFINITY);
  assay_document_set_gesture_seconds (fixture->document, gesture_seconds);
}

static void
test_drag (Fixture *fixture)
{
  start (fixture, INFINITY);
  change_threshold (fixture, 100, 5);

  const guint boxes_before = count_boxes ();
  const guint widgets_before = g_hash_table_size (widgets);

  g_assert_cmpuint (boxes_before, >, 0);
  change_threshold (fixture, 200, 100);
  WAIT_UNTIL (count_boxes () <= boxes_before);

  /* A few are made late, but none for each change. */
  g_assert_cmpuint (g_hash_table_size (widgets), <, widgets_before + 100);
}

/* Beyond the budget, a run keeps only its recipe and its digest. */
static void
test_separate_runs (Fixture *fixture)
{
  const guint runs = 20;
  guint n = 0;

  start (fixture, 0);
  assay_document_set_memory_budget (fixture->document, 0);
  change_threshold (fixture, 100, 5);

  const guint boxes_before = count_boxes ();

  change_threshold (fixture, 200, runs);
  assay_document_get_runs (fixture->document, &n);
  g_assert_cmpuint (n, ==, 6 + runs);
  WAIT_UNTIL (count_boxes () <= boxes_before + 2 * runs);
}

int
main (int argc, char **argv)
{
  boxes = g_hash_table_new (NULL, NULL);
  widgets = g_hash_table_new (NULL, NULL);
  gui_test_init (&argc, &argv);
  gui_add_test ("/endurance/drag", test_drag);
  gui_add_test ("/endurance/separate-runs", test_separate_runs);
  return g_test_run ();
}
