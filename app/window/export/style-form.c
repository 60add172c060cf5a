#include "style-form.h"

#include <glib/gi18n-lib.h>

#include "option-row.h"
#include "parts.h"
#include "style-lines.h"

/* A figure of many groups has more parts than anyone would edit, or GTK could show at once. */
#define MOST_PARTS_OF_A_KIND 48

static const char *const size_options[] = { "width", "height", "font-size", "dpi" };

#define N_SIZE_OPTIONS G_N_ELEMENTS (size_options)

static const struct
{
  const char *label;
  const char *values[N_SIZE_OPTIONS];
} presets[] = {
  { N_ ("One Column"), { "85" } },
  { N_ ("Two Columns"), { "170" } },
  { N_ ("Slide"), { "254", "142.9", "14", "192" } },
};

#define CUSTOM G_N_ELEMENTS (presets)

struct _AssayStyleForm
{
  GtkBox parent_instance;

  AssayStyleTarget target;
  GtkWidget *preset;
  GtkWidget *size_slots[N_SIZE_OPTIONS];
};

G_DEFINE_FINAL_TYPE (AssayStyleForm, assay_style_form, GTK_TYPE_BOX)

static guint changed_signal;

static guint
find_preset (const AssaySettings *style)
{
  for (guint preset = 0; preset < CUSTOM; preset++)
    {
      gsize same = 0;

      for (gsize i = 0; i < N_SIZE_OPTIONS; i++)
        same +=
            g_strcmp0 (presets[preset].values[i], assay_settings_get (style, size_options[i])) == 0;
      if (same == N_SIZE_OPTIONS)
        return preset;
    }
  return CUSTOM;
}

static void
apply_preset (AssaySettings *style, guint preset)
{
  for (gsize i = 0; i < N_SIZE_OPTIONS; i++)
    assay_settings_set (style, size_options[i], presets[preset].values[i]);
}

AssaySettings *
assay_style_new_for_paper (void)
{
  AssaySettings *style = assay_settings_new ();

  apply_preset (style, 0);
  return style;
}

static void
announce (gpointer data)
{
  AssayStyleForm *self = data;

  gtk_drop_down_set_selected (GTK_DROP_DOWN (self->preset), find_preset (self->target.style));
  g_signal_emit (self, changed_signal, 0);
}

static void
edited_cb (AssayOptionRow *row, const char *text, AssayStyleForm *self)
{
  const AssayOption *option =
      assay_options_find (assay_style_get_options (), gtk_widget_get_name (GTK_WIDGET (row)));
  const char *value = *text != '\0' && g_strcmp0 (text, option->initial) != 0 ? text : NULL;
  g_autoptr (GError) error = NULL;

  assay_option_check (option, value, NULL, &error);
  assay_option_row_set_problem (row, error != NULL ? error->message : NULL);
  assay_settings_set (self->target.style, option->name, value);
  announce (self);
}

static GtkWidget *
make_row (AssayStyleForm *self, const char *name)
{
  const AssayOption *options = assay_style_get_options ();
  const AssayOption *option = assay_options_find (options, name);
  AssayOptionRow *row = assay_option_row_new (
      option, NULL, NULL, assay_option_get_text (option, options, self->target.style));

  assay_option_row_set_unit (row, option->unit);
  g_signal_connect (row, "edited", G_CALLBACK (edited_cb), self);
  return GTK_WIDGET (row);
}

static void
retitled_cb (GtkEditable *entry, GParamSpec *property, AssayStyleForm *self)
{
  const char *text = gtk_editable_get_text (entry);

  assay_settings_set (self->target.style, "title", *text != '\0' ? text : NULL);
  announce (self);
}

/* An option's row is too narrow for a title. */
static GtkWidget *
make_title (AssayStyleForm *self)
{
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "name", "title", "placeholder-text", _ ("No title"), NULL);

  assay_editable_follow (GTK_EDITABLE (entry), assay_settings_get (self->target.style, "title"));
  assay_widget_set_accessible_name (entry, _ ("Title"));
  gtk_widget_add_css_class (entry, "form-line");
  g_signal_connect (entry, "notify::text", G_CALLBACK (retitled_cb), self);
  return entry;
}

static void
preset_chosen_cb (AssayStyleForm *self)
{
  const guint preset = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->preset));

  if (preset >= CUSTOM || preset == find_preset (self->target.style))
    return;

  apply_preset (self->target.style, preset);
  for (gsize i = 0; i < N_SIZE_OPTIONS; i++)
    {
      assay_container_clear (self->size_slots[i]);
      gtk_box_append (GTK_BOX (self->size_slots[i]), make_row (self, size_options[i]));
    }
  announce (self);
}

static GtkWidget *
add_card (AssayStyleForm *self, const char *title)
{
  GtkWidget *card =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "margin-bottom", 9,
                    "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, NULL);

  gtk_widget_add_css_class (card, "card");
  assay_widget_set_accessible_name (card, title);
  gtk_box_append (GTK_BOX (self), assay_line_new (title, "heading"));
  gtk_box_append (GTK_BOX (self), card);
  return card;
}

static GtkWidget *
add_slot (GtkWidget *card, GtkWidget *content)
{
  GtkWidget *slot = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_widget_add_css_class (slot, "form-slot");
  gtk_box_append (GTK_BOX (slot), content);
  gtk_box_append (GTK_BOX (card), slot);
  return slot;
}

static void
add_size (AssayStyleForm *self)
{
  GtkWidget *card = add_card (self, _ ("Size"));
  const char *labels[CUSTOM + 2] = { [CUSTOM] = _ ("Custom") };

  for (gsize i = 0; i < CUSTOM; i++)
    labels[i] = _ (presets[i].label);
  self->preset = assay_drop_down_new (_ ("Made for"));
  gtk_widget_set_name (self->preset, "preset");
  assay_drop_down_fill (self->preset, labels, find_preset (self->target.style));
  g_signal_connect_swapped (self->preset, "notify::selected", G_CALLBACK (preset_chosen_cb), self);

  add_slot (card, assay_form_line_new (assay_paragraph_new (_ ("Made for"), NULL), self->preset));
  for (gsize i = 0; i < N_SIZE_OPTIONS; i++)
    self->size_slots[i] = add_slot (card, make_row (self, size_options[i]));
}

static void
add_parts (AssayStyleForm *self, GtkWidget *card, const GArray *parts, AssayStylePartKind kind)
{
  guint n = 0;

  for (guint i = 0; i < parts->len && n < MOST_PARTS_OF_A_KIND; i++)
    {
      const AssayStylePart *part = &g_array_index (parts, AssayStylePart, i);

      if (part->kind != kind)
        continue;
      add_slot (card, assay_style_part_controls_new (&self->target, part));
      n++;
    }
}

static void
assay_style_form_finalize (GObject *object)
{
  g_clear_pointer (&ASSAY_STYLE_FORM (object)->target.style, assay_settings_free);
  G_OBJECT_CLASS (assay_style_form_parent_class)->finalize (object);
}

static void
assay_style_form_class_init (AssayStyleFormClass *class)
{
  G_OBJECT_CLASS (class)->finalize = assay_style_form_finalize;
  changed_signal = g_signal_new ("changed", ASSAY_TYPE_STYLE_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
assay_style_form_init (AssayStyleForm *self)
{
  self->target = (AssayStyleTarget){ NULL, announce, self };
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_set_spacing (GTK_BOX (self), 6);
}

void
assay_style_form_fill (AssayStyleForm *self, const AssayFigure *figure, const AssaySettings *style,
                       gboolean has_timings)
{
  g_autoptr (GArray) parts = assay_figure_list_style_parts (figure);

  assay_container_clear (GTK_WIDGET (self));
  g_clear_pointer (&self->target.style, assay_settings_free);
  self->target.style = assay_settings_copy (style);
  add_size (self);

  GtkWidget *words = add_card (self, _ ("Title and Legend"));
  GtkWidget *axes = add_card (self, _ ("Axes"));
  GtkWidget *colours = add_card (self, _ ("Colours"));

  add_slot (words, make_title (self));
  if (has_timings)
    add_slot (words, make_row (self, "timings"));
  add_slot (words, make_row (self, "legend"));
  add_parts (self, words, parts, ASSAY_STYLE_TEXT);
  add_parts (self, axes, parts, ASSAY_STYLE_X_AXIS);
  add_parts (self, axes, parts, ASSAY_STYLE_Y_AXIS);
  if (assay_figure_has_raster (figure))
    add_slot (colours, make_row (self, "colour-map"));
  add_parts (self, colours, parts, ASSAY_STYLE_COLOUR);

  const gboolean has_colours = gtk_widget_get_first_child (colours) != NULL;

  gtk_widget_set_visible (colours, has_colours);
  gtk_widget_set_visible (gtk_widget_get_prev_sibling (colours), has_colours);
}

const AssaySettings *
assay_style_form_get_settings (AssayStyleForm *self)
{
  return self->target.style;
}
