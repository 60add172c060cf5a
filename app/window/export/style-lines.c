#include "style-lines.h"

#include <glib/gi18n-lib.h>

#include "option-row.h"
#include "parts.h"

typedef struct
{
  const AssayStyleTarget *target;
  const char *option;
  char *key;
} Line;

static void
line_free (gpointer data)
{
  Line *line = data;

  g_free (line->key);
  g_free (line);
}

static char *
dup_value (const AssayStyleTarget *target, const char *option, const char *key)
{
  return assay_style_dup_line (assay_settings_get (target->style, option), key);
}

static void
set_value (const Line *line, const char *value)
{
  assay_style_set_line (line->target->style, line->option, line->key, value);
  line->target->changed (line->target->data);
}

/* `handler` gets the control, the property that changed, and the line. */
static GtkWidget *
bind_line (GtkWidget *control, const Line *fields, const char *signal, GCallback handler,
           const char *name)
{
  Line *line = g_memdup2 (fields, sizeof *fields);

  line->key = g_strdup (fields->key);
  gtk_widget_set_name (control, line->option);
  assay_widget_set_accessible_name (control, name);
  g_object_set_data_full (G_OBJECT (control), "line", line, line_free);
  g_signal_connect (control, signal, handler, line);
  return control;
}

static GtkWidget *
make_entry (const char *text, const char *placeholder)
{
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);

  return g_object_new (GTK_TYPE_ENTRY, "text", valid, "placeholder-text", placeholder,
                       "width-chars", 4, "hexpand", TRUE, NULL);
}

static void
reworded_cb (GtkEditable *entry, GParamSpec *property, const Line *line)
{
  const char *text = gtk_editable_get_text (entry);

  set_value (line, g_str_equal (text, line->key) ? NULL : text);
}

/* It starts with the analysis's own words, so that emptying it leaves them out. */
static GtkWidget *
make_words (const Line *line, const char *name)
{
  g_autofree char *value = dup_value (line->target, line->option, line->key);
  GtkWidget *entry = make_entry (value != NULL ? value : line->key, _ ("Left out"));

  gtk_widget_set_tooltip_text (entry, name);
  return bind_line (entry, line, "notify::text", G_CALLBACK (reworded_cb), name);
}

static void
end_typed_cb (GtkEditable *entry, GParamSpec *property, const Line *line)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));
  g_autoptr (GError) error = NULL;

  if (*text != '\0')
    assay_style_read_end (text, &(double){ 0 }, &error);
  assay_widget_set_invalid (GTK_WIDGET (entry), error != NULL);
  set_value (line, *text != '\0' ? text : NULL);
}

static GtkWidget *
make_end (const Line *line, const char *placeholder, const char *name)
{
  g_autofree char *value = dup_value (line->target, line->option, line->key);

  return bind_line (make_entry (value, placeholder), line, "notify::text",
                    G_CALLBACK (end_typed_cb), name);
}

static GtkWidget *
make_axis (const AssayStyleTarget *target, const AssayStylePart *part)
{
  const gboolean is_y = part->kind == ASSAY_STYLE_Y_AXIS;
  g_autofree char *caption = g_utf8_make_valid (part->key, -1);
  g_autofree char *label = g_strdup_printf (
      is_y ? _ ("Label of the y axis “%s”") : _ ("Label of the x axis “%s”"), caption);
  g_autofree char *from = g_strdup_printf (_ ("Start of the axis “%s”"), caption);
  g_autofree char *to = g_strdup_printf (_ ("End of the axis “%s”"), caption);
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 6, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (grid), "form-line");
  gtk_grid_attach (grid, gtk_label_new (is_y ? "y" : "x"), 0, 0, 1, 1);
  gtk_grid_attach (grid,
                   make_words (&(Line){ target, is_y ? "y-labels" : "x-labels", part->key }, label),
                   1, 0, 2, 1);
  gtk_grid_attach (
      grid, make_end (&(Line){ target, is_y ? "y-min" : "x-min", part->key }, _ ("From"), from), 1,
      1, 1, 1);
  gtk_grid_attach (grid,
                   make_end (&(Line){ target, is_y ? "y-max" : "x-max", part->key }, _ ("To"), to),
                   2, 1, 1, 1);
  return GTK_WIDGET (grid);
}

static GtkWidget *
make_text (const AssayStyleTarget *target, const AssayStylePart *part)
{
  g_autofree char *text = g_utf8_make_valid (part->key, -1);
  g_autofree char *name = g_strdup_printf (_ ("In place of “%s”"), text);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_widget_add_css_class (box, "form-line");
  gtk_box_append (GTK_BOX (box), make_words (&(Line){ target, "labels", part->key }, name));
  return box;
}

static void
coloured_cb (GtkColorChooser *button, GParamSpec *property, const Line *line)
{
  GdkRGBA colour;

  gtk_color_chooser_get_rgba (button, &colour);

  g_autofree char *text =
      g_strdup_printf ("#%02lx%02lx%02lx", lroundf (255 * colour.red), lroundf (255 * colour.green),
                       lroundf (255 * colour.blue));

  set_value (line, text);
}

static GtkWidget *
make_colour (const AssayStyleTarget *target, const AssayStylePart *part)
{
  const gboolean is_series = part->colour < ASSAY_COLOUR_MUTED;
  g_autofree char *name = part->name != NULL ? g_utf8_make_valid (part->name, -1)
                          : is_series        ? g_strdup_printf (_ ("Colour %s"), part->key)
                                             : g_strdup (_ ("Guides"));
  const AssayStyle style = { .colours = assay_settings_get (target->style, "colours") };
  const AssayColour colour = assay_theme_get_series (
      assay_style_adapt_theme (&style, assay_theme_get (FALSE)), part->colour);
  GtkWidget *button = gtk_color_button_new_with_rgba (
      &(GdkRGBA){ (float) (colour >> 16) / 255, (float) (colour >> 8 & 0xff) / 255,
                  (float) (colour & 0xff) / 255, 1 });

  g_object_set (button, "use-alpha", FALSE, "modal", TRUE, "title", name, NULL);
  bind_line (button, &(Line){ target, "colours", part->key }, "notify::rgba",
             G_CALLBACK (coloured_cb), name);
  return assay_form_line_new (assay_paragraph_new (name, NULL), button);
}

GtkWidget *
assay_style_part_controls_new (const AssayStyleTarget *target, const AssayStylePart *part)
{
  if (part->kind == ASSAY_STYLE_COLOUR)
    return make_colour (target, part);
  return part->kind == ASSAY_STYLE_TEXT ? make_text (target, part) : make_axis (target, part);
}
