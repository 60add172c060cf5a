#include "input.h"

#include <math.h>

#include "support/tools.h"

#define MOST_PRESSES 100

static void
count_cb (guint *count)
{
  ++*count;
}

void
gui_wait_for_frame (gpointer widget)
{
  WAIT_UNTIL (gtk_widget_get_mapped (widget));

  g_autoptr (GdkFrameClock) clock = g_object_ref (gtk_widget_get_frame_clock (widget));
  guint frames = 0;
  const gulong handler =
      g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (count_cb), &frames);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  WAIT_UNTIL (frames > 0);
  g_signal_handler_disconnect (clock, handler);
}

/* xdotool has ended, so the server has sent all of its events before it answers. An idle handler
 * comes after them, and after a frame that holds some of them back. */
static void
handle_events (char *output)
{
  guint idles = 0;

  g_free (output);
  gdk_display_sync (gdk_display_get_default ());
  g_idle_add_once ((GSourceOnceFunc) count_cb, &idles);
  WAIT_UNTIL (idles > 0);
}

void
gui_focus_window (gpointer window)
{
  gui_wait_for_frame (window);
  gdk_toplevel_focus (GDK_TOPLEVEL (gtk_native_get_surface (window)), GDK_CURRENT_TIME);
  handle_events (NULL);
  WAIT_UNTIL (gtk_window_is_active (window));
}

void
gui_send_keys (const char *keys)
{
  g_auto (GStrv) names = g_strsplit (keys, " ", -1);

  for (char **name = names; *name != NULL; name++)
    handle_events (run_tool ("xdotool", "key", "--delay", "0", *name, NULL));
}

void
gui_hold_keys (const char *keys)
{
  handle_events (run_tool ("xdotool", "keyup", "ctrl+shift", NULL));
  if (keys != NULL)
    handle_events (run_tool ("xdotool", "keydown", keys, NULL));
}

void
gui_send_text (const char *text)
{
  handle_events (run_tool ("xdotool", "type", "--delay", "0", "--", text, NULL));
}

gboolean
gui_holds_focus (gpointer widget)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));

  return focus != NULL && (focus == widget || gtk_widget_is_ancestor (focus, widget));
}

void
gui_send_key_until (gpointer window, const char *key, const char *name)
{
  gui_wait_for_frame (window);
  for (int presses = 0; !gui_holds_focus (gui_find (window, name)); presses++)
    {
      if (presses == MOST_PRESSES)
        g_error ("%s never reaches “%s”", key, name);
      gui_send_keys (key);
    }
}

static void
point_at (GtkWidget *widget, AssayPoint place)
{
  GtkNative *window = gtk_widget_get_native (widget);
  double x = 0, y = 0, margin_x = 0, margin_y = 0;

  g_assert_true (
      gtk_widget_translate_coordinates (widget, GTK_WIDGET (window), place.x, place.y, &x, &y));
  gtk_native_get_surface_transform (window, &margin_x, &margin_y);

  g_autofree char *across = g_strdup_printf ("%ld", lround (x + margin_x));
  g_autofree char *down = g_strdup_printf ("%ld", lround (y + margin_y));

  handle_events (run_tool ("xdotool", "mousemove", across, down, NULL));
  gui_wait_for_frame (widget);
}

void
gui_click_at (gpointer widget, AssayPoint place)
{
  point_at (widget, place);
  handle_events (run_tool ("xdotool", "mousedown", "1", "mouseup", "1", NULL));
}

void
gui_click (gpointer widget)
{
  gui_wait_for_frame (widget);
  gui_click_at (widget, (AssayPoint){ gtk_widget_get_width (widget) / 2.0,
                                      gtk_widget_get_height (widget) / 2.0 });
}

void
gui_drag (gpointer widget, AssayPoint from, AssayPoint to)
{
  point_at (widget, from);
  handle_events (run_tool ("xdotool", "mousedown", "1", NULL));
  point_at (widget, (AssayPoint){ (from.x + to.x) / 2, (from.y + to.y) / 2 });
  point_at (widget, to);
  handle_events (run_tool ("xdotool", "mouseup", "1", NULL));
}

void
gui_photograph (gpointer window, const char *name)
{
  const char *folder = g_getenv ("ASSAY_TEST_PICTURES");

  if (folder == NULL)
    return;

  g_autofree char *path = g_strdup_printf ("%s/%s.png", folder, name);
  g_autoptr (GdkPaintable) picture = gtk_widget_paintable_new (window);
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  gtk_widget_queue_draw (window);
  gui_wait_for_frame (window);
  handle_events (NULL);
  gdk_paintable_snapshot (picture, snapshot, gdk_paintable_get_intrinsic_width (picture),
                          gdk_paintable_get_intrinsic_height (picture));

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  g_autoptr (GdkTexture) texture =
      gsk_renderer_render_texture (gtk_native_get_renderer (window), node, NULL);

  g_assert_true (gdk_texture_save_to_png (texture, path));
}
