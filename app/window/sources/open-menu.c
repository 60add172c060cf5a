/* The menu beside Open: pasting, and the recent files. */
#include <glib/gi18n-lib.h>

#include "opening.h"
#include "parts.h"
#include "recent.h"
#include "window-private.h"

/* A menu grows as wide as its longest label. */
#define FOLDER_CHARS 36

static GMenuItem *
make_item (const char *uri)
{
  g_autofree char *name = NULL;
  g_autofree char *folder = NULL;

  assay_recent_describe (uri, &name, &folder);

  const glong excess = MAX (g_utf8_strlen (folder, -1) - FOLDER_CHARS, 0);
  g_autoptr (GString) label = g_string_new (name);

  g_string_append_printf (label, " — %s%s", excess > 0 ? "…" : "",
                          g_utf8_offset_to_pointer (folder, excess));
  /* A single one would mark a mnemonic. */
  g_string_replace (label, "_", "__", 0);

  GMenuItem *item = g_menu_item_new (label->str, NULL);

  g_menu_item_set_action_and_target (item, "win.open-recent", "s", uri);
  return item;
}

static void
recent_changed_cb (GMenu *section)
{
  g_auto (GStrv) uris = assay_recent_dup_uris ();

  g_menu_remove_all (section);
  for (char **uri = uris; *uri != NULL; uri++)
    {
      g_autoptr (GMenuItem) item = make_item (*uri);

      g_menu_append_item (section, item);
    }
  if (uris[0] != NULL)
    g_menu_append (section, _ ("_Clear Recent Files"), "win.clear-recent");
}

static void
open_recent_cb (GSimpleAction *action, GVariant *uri, gpointer window)
{
  g_autofree char *path = g_filename_from_uri (g_variant_get_string (uri, NULL), NULL, NULL);

  if (path == NULL)
    return;
  assay_window_open_path (window, path);
  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    assay_recent_remove (path);
}

static void
clear_recent_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_recent_clear ();
}

void
assay_window_init_open_menu (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "open-recent", open_recent_cb, "s" },
    { "clear-recent", clear_recent_cb },
  };
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) recent = g_menu_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_menu_append (menu, _ ("_Paste Table"), "win.paste-table");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (recent));
  assay_recent_watch (recent, G_CALLBACK (recent_changed_cb));
  adw_split_button_set_menu_model (self->open_button, G_MENU_MODEL (menu));
  adw_split_button_set_dropdown_tooltip (self->open_button, _ ("Recent Files and Paste"));

  /* Its last child is the arrow, which libadwaita gives no name. */
  assay_widget_set_accessible_name (gtk_widget_get_last_child (GTK_WIDGET (self->open_button)),
                                    _ ("Recent Files and Paste"));
}
