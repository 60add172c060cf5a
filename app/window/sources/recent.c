#include "recent.h"

#include <string.h>

#include "preferences.h"

#define KEY "recent-files"
#define MOST_KEPT 10

GStrv
assay_recent_dup_uris (void)
{
  GSettings *preferences = assay_preferences_get ();

  return preferences != NULL ? g_settings_get_strv (preferences, KEY) : g_new0 (char *, 1);
}

static void
move (const char *path, gboolean to_front)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);
  g_auto (GStrv) old = assay_recent_dup_uris ();
  const char *uris[MOST_KEPT + 1] = { to_front ? uri : NULL };
  guint n = to_front ? 1 : 0;

  for (char **other = old; *other != NULL && n < MOST_KEPT; other++)
    if (!g_str_equal (*other, uri))
      uris[n++] = *other;
  if (assay_preferences_get () != NULL)
    g_settings_set_strv (assay_preferences_get (), KEY, uris);
}

void
assay_recent_add (const char *path)
{
  gboolean enabled = FALSE;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &enabled, NULL);
  if (enabled && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    move (path, TRUE);
}

void
assay_recent_remove (const char *path)
{
  move (path, FALSE);
}

void
assay_recent_clear (void)
{
  if (assay_preferences_get () != NULL)
    g_settings_reset (assay_preferences_get (), KEY);
}

void
assay_recent_describe (const char *uri, char **name, char **folder)
{
  g_autofree char *path = g_filename_from_uri (uri, NULL, NULL);
  g_autofree char *parent = g_path_get_dirname (path != NULL ? path : uri);
  const char *home = g_get_home_dir ();
  const char *rest = g_str_has_prefix (parent, home) ? parent + strlen (home) : NULL;
  g_autofree char *short_parent =
      rest != NULL && (*rest == '/' || *rest == '\0') ? g_strconcat ("~", rest, NULL) : NULL;

  *name = g_filename_display_basename (path != NULL ? path : uri);
  *folder = g_filename_display_name (short_parent != NULL ? short_parent : parent);
}

void
assay_recent_watch (gpointer object, GCallback changed)
{
  if (assay_preferences_get () != NULL)
    g_signal_connect_object (assay_preferences_get (), "changed::" KEY, changed, object,
                             G_CONNECT_SWAPPED);
  ((void (*) (gpointer)) changed) (object);
}
