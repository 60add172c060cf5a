/* Handing files to the window. */
#include <dlfcn.h>

#include "harness.h"

/* GTK's file chooser races with itself when a program sets its folder. These two take the place of
 * GTK's functions at link time, so that it is never shown and gives the answer that a test wants.
 */
static GtkNativeDialog *shown_chooser;
static GListStore *chosen_files;
static void (*real_show) (GtkNativeDialog *self);
static GListModel *(*real_get_files) (GtkFileChooser *chooser);

void
gui_use_real_chooser (void)
{
  *(gpointer *) &real_show = dlsym (RTLD_NEXT, "gtk_native_dialog_show");
  *(gpointer *) &real_get_files = dlsym (RTLD_NEXT, "gtk_file_chooser_get_files");
}

void
gtk_native_dialog_show (GtkNativeDialog *self)
{
  if (real_show != NULL)
    real_show (self);
  else
    shown_chooser = self;
}

GListModel *
gtk_file_chooser_get_files (GtkFileChooser *chooser)
{
  return real_get_files != NULL ? real_get_files (chooser)
                                : G_LIST_MODEL (g_object_ref (chosen_files));
}

void
gui_choose_file (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  WAIT_UNTIL (shown_chooser != NULL);
  chosen_files = g_list_store_new (G_TYPE_FILE);
  g_list_store_append (chosen_files, file);
  g_signal_emit_by_name (g_steal_pointer (&shown_chooser), "response", GTK_RESPONSE_ACCEPT);
  g_clear_object (&chosen_files);
}

void
gui_drop_file (gpointer widget, const char *path)
{
  GtkDropTarget *target = gui_find_controller (widget, GTK_TYPE_DROP_TARGET);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean taken = FALSE;

  g_value_init (&value, GDK_TYPE_FILE_LIST);
  g_value_set_boxed (&value, &(GSList){ file });
  g_signal_emit_by_name (target, "drop", &value, 0.0, 0.0, &taken);
  g_assert_true (taken);
}
