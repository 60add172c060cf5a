#include "option-entry.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "option-words.h"
#include "parts.h"

/* Setting an entry's text empties it first; listeners should hear of the new text only. */
static void
replace_text (GtkEditable *entry, const char *text)
{
  if (g_str_equal (text, gtk_editable_get_text (entry)))
    return;
  g_object_freeze_notify (G_OBJECT (entry));
  assay_editable_put (entry, text);
  gtk_editable_set_position (entry, -1);
  g_object_thaw_notify (G_OBJECT (entry));
}

static gboolean
step_cb (GtkEventController *keys, guint key, guint code, GdkModifierType state, gpointer data)
{
  const AssayOption *option = data;
  GtkEditable *entry = GTK_EDITABLE (gtk_event_controller_get_widget (keys));
  gint64 value = 0;

  if (key != GDK_KEY_Up && key != GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;

  if (g_ascii_string_to_signed (gtk_editable_get_text (entry), 10, G_MININT64 + 1, G_MAXINT64 - 1,
                                &value, NULL))
    value += key == GDK_KEY_Up ? 1 : -1;
  else if (isfinite (option->min))
    value = (gint64) option->min + (option->open ? 1 : 0);

  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, value);

  if (assay_option_check (option, text, NULL, NULL))
    replace_text (entry, text);
  return GDK_EVENT_STOP;
}

static const char *
get_placeholder (const AssayOption *option, const AssayPlugin *plugin)
{
  if (option->unset_label != NULL)
    return assay_option_translate (plugin, option->unset_label);
  if (option->initial != NULL)
    return option->initial;
  return option->type == ASSAY_OPTION_RANGE ? _ ("first:last") : "";
}

GtkWidget *
assay_option_entry_new (const AssayOption *option, const AssayPlugin *plugin, const char *text)
{
  GtkWidget *entry = g_object_new (
      GTK_TYPE_ENTRY, "width-chars", 4, "max-width-chars", 4, "hexpand", TRUE, "placeholder-text",
      get_placeholder (option, plugin), "activates-default", TRUE, NULL);

  assay_editable_put (GTK_EDITABLE (entry), text);
  if (option->type == ASSAY_OPTION_INTEGER)
    {
      GtkEventController *keys = gtk_event_controller_key_new ();

      g_signal_connect (keys, "key-pressed", G_CALLBACK (step_cb), (gpointer) option);
      gtk_widget_add_controller (entry, keys);
    }
  return entry;
}

static void
keyword_cb (GSimpleAction *action, GVariant *keyword, gpointer entry)
{
  replace_text (entry, g_variant_get_string (keyword, NULL));
}

GtkWidget *
assay_option_keywords_new (const AssayOption *option, const AssayPlugin *plugin, GtkEditable *entry)
{
  static const GActionEntry actions[] = { { "pick", keyword_cb, "s" } };

  if (option->choices == NULL)
    return NULL;

  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = g_menu_new ();

  for (const AssayChoice *choice = option->choices; choice->name != NULL; choice++)
    {
      g_autoptr (GMenuItem) item =
          g_menu_item_new (assay_option_translate (plugin, choice->label), NULL);

      g_menu_item_set_action_and_target (item, "keyword.pick", "s", choice->name);
      g_menu_append_item (menu, item);
    }

  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "menu-model", menu, "tooltip-text",
                                    _ ("Other Choices"), NULL);

  assay_widget_set_accessible_name (button, _ ("Other Choices"));
  g_action_map_add_action_entries (G_ACTION_MAP (group), actions, G_N_ELEMENTS (actions), entry);
  gtk_widget_insert_action_group (button, "keyword", G_ACTION_GROUP (group));
  return button;
}

typedef struct
{
  const AssayOption *option;
  GtkEditable *entry;
  GtkRange *range; /* From 0 to 1, or over the values themselves if they are few and whole. */
  gboolean logarithmic, counting;
  gboolean busy; /* One of the two is following the other. */
} Slider;

static double
to_position (const Slider *slider, double value)
{
  const double low = slider->option->slider_min, high = slider->option->slider_max;

  value = CLAMP (value, low, high);
  if (slider->counting)
    return value;
  return slider->logarithmic ? log (value / low) / log (high / low) : (value - low) / (high - low);
}

static double
to_value (const Slider *slider, double position)
{
  const double low = slider->option->slider_min, high = slider->option->slider_max;

  if (slider->counting)
    return position;
  return slider->logarithmic ? low * pow (high / low, position) : low + position * (high - low);
}

static void
slider_moved_cb (Slider *slider)
{
  const double value = to_value (slider, gtk_range_get_value (slider->range));
  const gboolean whole = slider->option->type == ASSAY_OPTION_INTEGER;

  if (slider->busy)
    return;
  slider->busy = TRUE;
  replace_text (slider->entry, assay_format_rounded (whole ? round (value) : value, 3).text);
  slider->busy = FALSE;
}

static void
follow_entry (Slider *slider)
{
  const char *text = gtk_editable_get_text (slider->entry);
  char *end = NULL;
  const double value = g_ascii_strtod (text, &end);

  if (slider->busy || end == text || isnan (value))
    return;
  slider->busy = TRUE;
  gtk_range_set_value (slider->range, to_position (slider, value));
  slider->busy = FALSE;
}

static void
entry_changed_cb (GObject *scale)
{
  follow_entry (g_object_get_data (scale, "slider"));
}

/* The wheel scrolls the form, and must not change whichever value passes under the pointer. */
static void
ignore_wheel (GtkWidget *widget)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_SCROLL (controller))
        gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_NONE);
    }
}

GtkWidget *
assay_option_slider_new (const AssayOption *option, GtkEditable *entry)
{
  const double low = option->slider_min, high = option->slider_max;

  if (!(low < high))
    return NULL;

  const gboolean logarithmic = low > 0 && high >= 100 * low;
  const gboolean counting = option->type == ASSAY_OPTION_INTEGER && !logarithmic;
  GtkWidget *scale = counting ? gtk_scale_new_with_range (GTK_ORIENTATION_HORIZONTAL, low, high, 1)
                              : gtk_scale_new_with_range (GTK_ORIENTATION_HORIZONTAL, 0, 1, 0.01);
  Slider *slider = g_new (Slider, 1);

  *slider = (Slider){ option, entry, GTK_RANGE (scale), logarithmic, counting };
  g_object_set_data_full (G_OBJECT (scale), "slider", slider, g_free);
  gtk_range_set_round_digits (slider->range, counting ? 0 : -1);
  ignore_wheel (scale);
  follow_entry (slider);
  g_signal_connect_swapped (scale, "value-changed", G_CALLBACK (slider_moved_cb), slider);
  g_signal_connect_object (entry, "notify::text", G_CALLBACK (entry_changed_cb), scale,
                           G_CONNECT_SWAPPED);
  return scale;
}
