#include "preferences.h"

#include "base/paths.h"

/* Only Assay's own folder is searched: the schema of another version could lack a key, and asking
 * for a missing key ends the program. */
static GSettings *
open_settings (void)
{
  g_autofree char *folder = assay_find_folder (ASSAY_FOLDER_SCHEMAS);
  g_autoptr (GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, ASSAY_APP_ID, FALSE) : NULL;

  return schema != NULL ? g_settings_new_full (schema, NULL, NULL) : NULL;
}

GSettings *
assay_preferences_get (void)
{
  static GSettings *settings;

  if (settings == NULL)
    settings = open_settings ();
  return settings;
}

void
assay_preferences_bind (const char *key, gpointer object, const char *property)
{
  if (assay_preferences_get () != NULL)
    g_settings_bind (assay_preferences_get (), key, object, property,
                     G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);
}
