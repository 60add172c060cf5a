/* Opening, viewing, filtering and exporting an image. */
#include <math.h>

#include "image-canvas.h"
#include "image-view.h"
#include "images.h"

static AssayImageView *
get_view (Fixture *fixture)
{
  return gui_find (fixture->window, "image_view");
}

static AssayImageCanvas *
get_canvas (Fixture *fixture)
{
  return gui_find (get_view (fixture), "canvas");
}

static const AssayComposition *
get_composition (Fixture *fixture)
{
  return assay_image_canvas_get_composition (get_canvas (fixture));
}

static void
wait_for_picture (Fixture *fixture)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (fixture->window));

  gui_settle (fixture);

  /* The results beside it narrow the canvas, but only at the next frame. */
  const gint64 frame = gdk_frame_clock_get_frame_counter (clock);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_LAYOUT);
  WAIT_UNTIL (gdk_frame_clock_get_frame_counter (clock) > frame);
  WAIT_UNTIL (!assay_image_view_is_busy (get_view (fixture)) && get_composition (fixture)->width > 0
              && gtk_widget_get_mapped (GTK_WIDGET (get_canvas (fixture))));
}

static void
filter_file (Fixture *fixture, const char *name, guint depth, guint pages)
{
  g_autofree char *path = gui_write_image (fixture, name, depth, pages);

  gui_launch (fixture, "median-filter --method switching", path);
  wait_for_picture (fixture);
}

static guint
count_analyses (Fixture *fixture, gboolean for_images)
{
  const AssaySource *source = assay_document_get_current (fixture->document);
  guint n = 0;

  for (guint i = 0; i < source->n_offers; i++)
    n += source->offers[i].plugin->takes_images == for_images;
  return n;
}

static void
test_drop (Fixture *fixture)
{
  g_autofree char *path = gui_write_image (fixture, "a<b>.png", 8, 1);

  gui_run_short_series (fixture);
  g_assert_cmpuint (count_analyses (fixture, TRUE), ==, 0);
  gui_activate (fixture, "page::data");
  gui_drop_file (gui_find (fixture->window, "toasts"), path);
  wait_for_picture (fixture);

  g_assert_true (gui_shows (get_view (fixture), "160 × 120 pixels, grey, 8 bits"));
  g_assert_true (gui_shows (gui_find (fixture->window, "title_stack"), "a<b>.png"));
  g_assert_false (gui_shows (fixture->window, "Tables"));
  g_assert_cmpuint (count_analyses (fixture, FALSE), ==, 0);
  g_assert_false (gui_is_enabled (fixture, "reading-options"));
  g_assert_false (gui_is_enabled (fixture, "export-image"));
  gui_activate (fixture, "page::data");
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (get_canvas (fixture))));

  g_signal_emit_by_name (gui_find (gui_find (fixture->window, "image_offers"), "median-filter"),
                         "clicked");
  wait_for_picture (fixture);
  gui_assert_value (fixture, "pixels_changed", "1");
  g_assert_true (gui_shows (get_view (fixture), "After"));

  gui_activate (fixture, "close-source");
  g_assert_true (gui_shows (fixture->window, "Tables"));
  g_assert_null (get_composition (fixture)->comparison);
}

static void
test_wrong_kind (Fixture *fixture)
{
  g_autofree char *image = gui_write_image (fixture, "a.png", 8, 1);
  g_autofree char *table = gui_write_series (fixture, "b.csv", 50);
  g_autofree char *damaged = gui_write_file (fixture, "c.png", "\x89PNG\r\n\x1a\nand no more");

  gui_launch (fixture, "recurrence", image);
  WAIT_UNTIL (gui_shows (fixture->window, "“a.png” is an image"));
  gui_launch (fixture, "median-filter", table);
  WAIT_UNTIL (gui_shows (fixture->window, "“b.csv” is a table"));
  gui_launch (fixture, "median-filter", damaged);
  WAIT_UNTIL (gui_shows (gui_find (fixture->window, "banner"), "c.png"));
  g_assert_false (gui_shows (gui_find (fixture->window, "banner"), "Import Preview"));
}

static void
test_file_changes_kind (Fixture *fixture)
{
  filter_file (fixture, "either", 8, 1);
  g_free (gui_write_series (fixture, "either", 50));
  gui_activate (fixture, "read-again");
  gui_settle (fixture);
  g_assert_null (assay_document_get_result (fixture->document));
  g_assert_cmpuint (count_analyses (fixture, TRUE), ==, 0);
  g_assert_true (gui_shows (fixture->window, "Tables"));
}

static void
test_keys (Fixture *fixture)
{
  AssayImageCanvas *canvas = get_canvas (fixture);

  filter_file (fixture, "a.png", 8, 1);
  gui_activate (fixture, "page::figures");
  g_assert_true (gtk_widget_is_focus (GTK_WIDGET (canvas)));
  gui_press (canvas, "1");
  g_assert_true (gui_shows (get_view (fixture), "100%"));
  for (int i = 0; i < 3; i++)
    gui_press (canvas, "plus");
  g_assert_true (gui_shows (get_view (fixture), "800%"));

  gui_press (canvas, "<Control>Right");
  g_assert_true (gui_shows (get_view (fixture), "x 81, y 60:   100,   unchanged"));
  gui_press (canvas, "<Control>Left");
  g_assert_true (gui_shows (get_view (fixture), "x 80, y 60:   255 before,   100 after"));

  gui_press (canvas, "<Shift>Left");
  g_assert_cmpfloat_with_epsilon (get_composition (fixture)->divider, 0.45, 1e-9);
  g_signal_emit_by_name (gui_find (get_view (fixture), "fit"), "clicked");
  g_assert_cmpfloat (get_composition (fixture)->viewport.zoom, <, 8);

  gui_activate (fixture, "step(1)");
  g_assert_cmpint (get_composition (fixture)->mode, ==, ASSAY_IMAGE_SIDE_BY_SIDE);
  gui_activate (fixture, "step(1)");
  g_assert_true (gui_shows (get_view (fixture), "Changed pixels"));
}

static void
drag (Fixture *fixture, double x, double dx)
{
  GtkGesture *gesture = gui_find_controller (get_canvas (fixture), GTK_TYPE_GESTURE_DRAG);

  g_signal_emit_by_name (gesture, "drag-begin", x, 50.0);
  g_signal_emit_by_name (gesture, "drag-update", dx / 2, 0.0);
  g_signal_emit_by_name (gesture, "drag-update", dx, 0.0);
  g_signal_emit_by_name (gesture, "drag-end", dx, 0.0);
}

static void
test_view_stays_put (Fixture *fixture)
{
  const AssayComposition *composition = get_composition (fixture);

  filter_file (fixture, "a.png", 8, 1);
  gui_press (get_canvas (fixture), "8");

  const int middle = assay_composition_get_divider (composition);

  drag (fixture, 20, 80);
  drag (fixture, middle, 100);

  g_autoptr (AssayComparison) old = assay_comparison_ref (composition->comparison);

  assay_document_set_quick_seconds (fixture->document, INFINITY);
  gtk_range_set_value (gui_find (gui_find (fixture->window, "radius"), "GtkScale"), 3);
  wait_for_picture (fixture);
  g_assert_false (assay_document_is_stale (fixture->document));
  g_assert_true (composition->comparison->after != old->after);
  g_assert_true (composition->comparison->before == old->before);
  g_assert_cmpfloat (composition->viewport.zoom, ==, 8);
  g_assert_cmpfloat_with_epsilon (composition->viewport.x.centre, IMAGE_WIDTH / 2.0 - 10, 1e-9);
  g_assert_cmpint (assay_composition_get_divider (composition), ==, middle + 100);
}

static void
test_dim_stack (Fixture *fixture)
{
  AssayImageView *view = get_view (fixture);

  filter_file (fixture, "stack.tiff", 16, 3);
  g_assert_true (gui_shows (view, "of 3"));
  g_assert_true (gui_shows (view, "Showing 40 to 100"));
  gui_press (view, "Page_Down");
  gui_press (view, "Page_Down");
  wait_for_picture (fixture);
  g_assert_true (gui_shows (view, "Showing 40 to 102"));

  gtk_spin_button_set_value (gui_find (view, "black_number"), 500);
  gui_press (view, "Page_Up");
  wait_for_picture (fixture);
  g_assert_true (gui_shows (view, "Showing 500 to 501"));
  g_signal_emit_by_name (gui_find (view, "full_range"), "clicked");
  g_assert_cmpuint (get_composition (fixture)->levels.white, ==, 65535);

  filter_file (fixture, "single.png", 8, 1);
  g_assert_false (gui_shows (view, "Page"));
  g_assert_false (gui_shows (view, "Showing"));
}

static void
test_reference (Fixture *fixture)
{
  g_autofree char *damaged = gui_write_file (fixture, "bad.png", "\x89PNG\r\n\x1a\nand no more");
  g_autofree char *clean = gui_write_image (fixture, "clean.png", 8, 1);
  guint n = 0;

  filter_file (fixture, "a.png", 8, 1);
  assay_document_set_quick_seconds (fixture->document, INFINITY);

  GtkWidget *picker = gui_find (gui_find (fixture->window, "reference"), "AssayFilePicker");

  gui_drop_file (picker, damaged);
  gui_settle (fixture);
  g_assert_true (gui_is_marked (fixture->window, "reference"));
  gui_drop_file (picker, clean);
  gui_settle (fixture);
  g_assert_true (gui_shows (gui_find (fixture->window, "results"), "PSNR"));

  g_autoptr (AssayResult) first = assay_result_ref (assay_document_get_result (fixture->document));

  gui_type (fixture->window, "radius", "2");
  gui_settle (fixture);

  const AssayResult *second = assay_document_get_result (fixture->document);

  g_assert_true (second != first);
  g_assert_true (assay_result_get_inputs (second, &n)[1] == assay_result_get_inputs (first, &n)[1]);
}

static void
assert_begins (const char *path, const char *beginning)
{
  g_autofree char *content = NULL;

  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_true (g_str_has_prefix (content, beginning));
}

static void
test_export (Fixture *fixture)
{
  filter_file (fixture, "a.png", 16, 1);
  g_assert_false (gui_is_enabled (fixture, "export-table"));

  g_autofree char *same = gui_export (fixture, "export-image('')", "same");
  g_autofree char *tiff = gui_export (fixture, "export-image::tiff", "other");
  g_autofree char *named = gui_export (fixture, "export-image::png", "named.tif");

  assert_begins (same, "\x89PNG");
  assert_begins (tiff, "II");
  assert_begins (named, "II");
  gui_assert_image (fixture, "same", FALSE);
  gui_assert_image (fixture, "other", FALSE);

  g_free (gui_export (fixture, "export-all", "out"));
  gui_assert_image (fixture, "out/filtered.png", FALSE);

  g_free (gui_export (fixture, "export-image::png", "a.png"));
  g_assert_true (gui_shows (gui_find (fixture->window, "banner"), "never overwritten"));
  gui_assert_image (fixture, "a.png", TRUE);
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/images/drop", test_drop);
  gui_add_test ("/images/wrong-kind", test_wrong_kind);
  gui_add_test ("/images/file-changes-kind", test_file_changes_kind);
  gui_add_test ("/images/keys", test_keys);
  gui_add_test ("/images/view-stays-put", test_view_stays_put);
  gui_add_test ("/images/dim-stack", test_dim_stack);
  gui_add_test ("/images/reference", test_reference);
  gui_add_test ("/images/export", test_export);
  return g_test_run ();
}
