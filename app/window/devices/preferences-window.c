#include "preferences-window.h"

#include "parts.h"
#include "preferences.h"

/* In the order of the rows' labels. */
static const char *const schemes[] = { "system", "light", "dark", NULL };
static const char *const devices[] = { "auto", "cpu", "gpu", "hybrid", NULL };

static gboolean
name_to_position (GValue *position, GVariant *name, gpointer data)
{
  const char *const *names = data;

  for (guint i = 0; names[i] != NULL; i++)
    if (g_str_equal (names[i], g_variant_get_string (name, NULL)))
      g_value_set_uint (position, i);
  return TRUE;
}

static GVariant *
position_to_name (const GValue *position, const GVariantType *type, gpointer names)
{
  const guint i = g_value_get_uint (position);

  return i < g_strv_length (names) ? g_variant_new_string (((char **) names)[i]) : NULL;
}

/* Each control has its key for an ID. */
static void
bind_choice (GtkBuilder *builder, const char *key, const char *const *names)
{
  g_settings_bind_with_mapping (
      assay_preferences_get (), key, gtk_builder_get_object (builder, key), "selected",
      G_SETTINGS_BIND_DEFAULT, name_to_position, position_to_name, (gpointer) names, NULL);
}

static void
bind (GtkBuilder *builder, const char *key, const char *property)
{
  assay_preferences_bind (key, gtk_builder_get_object (builder, key), property);
}

void
assay_preferences_window_present (GtkWindow *parent)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (ASSAY_UI ("preferences-window"));
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));

  bind_choice (builder, "colour-scheme", schemes);
  bind_choice (builder, "device", devices);
  bind (builder, "threads", "value");
  bind (builder, "memory-budget", "value");
  bind (builder, "show-timings", "active");
  bind (builder, "repeat-automatically", "active");

  gtk_window_set_transient_for (window, parent);
  assay_preferences_window_name_search (ADW_PREFERENCES_WINDOW (window));
  gtk_window_present (window);
}
