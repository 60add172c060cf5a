#include "chooser.h"

GtkFileChooser *
assay_chooser_new (GtkFileChooserNative **place, gpointer owner, const char *title,
                   GtkFileChooserAction action, const char *accept, GCallback response)
{
  assay_chooser_close (place);
  *place = gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (owner)), action,
                                        accept, NULL);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (*place), TRUE);
  g_signal_connect_swapped (*place, "response", response, owner);
  return GTK_FILE_CHOOSER (*place);
}

void
assay_chooser_start_near (GtkFileChooser *chooser, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GFile) file = g_file_new_for_path (folder);

  if (g_path_is_absolute (path) && g_file_test (folder, G_FILE_TEST_IS_DIR))
    gtk_file_chooser_set_current_folder (chooser, file, NULL);
}

GSList *
assay_chooser_take_files (GtkFileChooserNative **place, int response)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (place);
  GSList *files = NULL;

  if (response != GTK_RESPONSE_ACCEPT)
    return NULL;

  g_autoptr (GListModel) chosen = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));

  for (guint i = g_list_model_get_n_items (chosen); i > 0; i--)
    files = g_slist_prepend (files, g_list_model_get_item (chosen, i - 1));
  return files;
}

void
assay_chooser_close (GtkFileChooserNative **place)
{
  if (*place != NULL)
    gtk_native_dialog_destroy (GTK_NATIVE_DIALOG (*place));
  g_clear_object (place);
}
