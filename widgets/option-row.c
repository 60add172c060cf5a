#include "option-row.h"

#include <glib/gi18n-lib.h>

#include "column-picker.h"
#include "file-picker.h"
#include "option-entry.h"
#include "option-words.h"
#include "parts.h"

#define CONTROL_WIDTH 156

struct _AssayOptionRow
{
  GtkBox parent_instance;

  const AssayOption *option;
  const AssayPlugin *plugin;
  GtkWidget *label, *control, *help, *problem;
};

G_DEFINE_FINAL_TYPE (AssayOptionRow, assay_option_row, GTK_TYPE_BOX)

static guint edited_signal;

static void
announce (AssayOptionRow *self, const char *text)
{
  g_signal_emit (self, edited_signal, 0, text);
}

/* What having no value is called, or NULL if the option always has one. */
static const char *
get_unset_label (AssayOptionRow *self)
{
  const AssayOption *option = self->option;

  if (option->required || option->initial != NULL || option->one_of != NULL)
    return NULL;
  return option->unset_label != NULL ? assay_option_translate (self->plugin, option->unset_label)
                                     : _ ("None");
}

static void
switched_cb (AssayOptionRow *self)
{
  announce (self, gtk_switch_get_active (GTK_SWITCH (self->control)) ? "true" : "");
}

static GtkWidget *
make_switch (AssayOptionRow *self, const char *text)
{
  self->control = g_object_new (GTK_TYPE_SWITCH, "active", g_strcmp0 (text, "true") == 0, NULL);
  g_signal_connect_swapped (self->control, "notify::active", G_CALLBACK (switched_cb), self);
  return self->control;
}

/* A chooser without a default leads with an item for no value. */
static guint
count_leading_items (AssayOptionRow *self)
{
  return self->option->initial == NULL ? 1 : 0;
}

static void
chosen_cb (AssayOptionRow *self)
{
  const guint item = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->control));
  const guint leading = count_leading_items (self);

  announce (self, item < leading ? "" : self->option->choices[item - leading].name);
}

static GtkWidget *
make_chooser (AssayOptionRow *self, const char *text)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  const char *unset = get_unset_label (self);
  const int chosen = assay_choices_find (self->option->choices, text);
  const guint selected = chosen >= 0 ? count_leading_items (self) + chosen : 0;

  if (count_leading_items (self) > 0)
    g_ptr_array_add (labels, (gpointer) (unset != NULL ? unset : _ ("Choose…")));
  for (const AssayChoice *choice = self->option->choices; choice->name != NULL; choice++)
    g_ptr_array_add (labels, (gpointer) assay_option_translate (self->plugin, choice->label));
  self->control = assay_drop_down_new (assay_option_translate (self->plugin, self->option->label));
  assay_drop_down_fill (self->control, (const char *const *) labels->pdata, selected);
  g_signal_connect_swapped (self->control, "notify::selected", G_CALLBACK (chosen_cb), self);
  return self->control;
}

static GtkWidget *
make_picker (AssayOptionRow *self, const AssayTable *table, const char *text)
{
  self->control =
      assay_column_picker_new (table, self->option, self->plugin, get_unset_label (self), text);
  g_signal_connect_swapped (self->control, "edited", G_CALLBACK (announce), self);
  return self->control;
}

static GtkWidget *
make_file_picker (AssayOptionRow *self, const char *text)
{
  self->control = assay_file_picker_new (self->option, self->plugin, get_unset_label (self), text);
  g_signal_connect_swapped (self->control, "edited", G_CALLBACK (announce), self);
  return self->control;
}

static void
typed_cb (AssayOptionRow *self)
{
  g_autofree char *text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->control)));

  announce (self, g_strstrip (text));
}

static GtkWidget *
make_entry (AssayOptionRow *self, const char *text)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  self->control = assay_option_entry_new (self->option, self->plugin, text);
  g_signal_connect_swapped (self->control, "notify::text", G_CALLBACK (typed_cb), self);

  GtkWidget *keywords =
      assay_option_keywords_new (self->option, self->plugin, GTK_EDITABLE (self->control));

  gtk_widget_add_css_class (box, "linked");
  gtk_box_append (GTK_BOX (box), self->control);
  if (keywords != NULL)
    gtk_box_append (GTK_BOX (box), keywords);
  return box;
}

static GtkWidget *
make_control (AssayOptionRow *self, const AssayTable *table, const char *text)
{
  if (self->option->type == ASSAY_OPTION_FLAG)
    return make_switch (self, text);
  if (self->option->type == ASSAY_OPTION_CHOICE)
    return make_chooser (self, text);
  if (self->option->type == ASSAY_OPTION_COLUMNS && table != NULL)
    return make_picker (self, table, text);
  if (self->option->type == ASSAY_OPTION_FILE)
    return make_file_picker (self, text);
  return make_entry (self, text);
}

static void
assay_option_row_class_init (AssayOptionRowClass *class)
{
  edited_signal = g_signal_new ("edited", ASSAY_TYPE_OPTION_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
assay_option_row_init (AssayOptionRow *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "form-row");
}

GtkWidget *
assay_form_line_new (GtkWidget *label, GtkWidget *control)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *holder = control;

  /* Controls are equally wide, whatever they hold. */
  if (!GTK_IS_SWITCH (control))
    {
      holder = g_object_new (ADW_TYPE_CLAMP, "child", control, "maximum-size", CONTROL_WIDTH,
                             "tightening-threshold", CONTROL_WIDTH, NULL);
      gtk_widget_set_size_request (control, CONTROL_WIDTH, -1);
    }
  gtk_widget_set_hexpand (holder, FALSE);
  gtk_widget_set_valign (holder, GTK_ALIGN_CENTER);
  gtk_widget_add_css_class (line, "form-line");
  gtk_box_append (GTK_BOX (line), label);
  gtk_box_append (GTK_BOX (line), holder);
  return line;
}

AssayOptionRow *
assay_option_row_new (const AssayOption *option, const AssayPlugin *plugin, const AssayTable *table,
                      const char *text)
{
  g_autofree char *help = assay_option_explain (option, plugin);
  AssayOptionRow *self = g_object_new (ASSAY_TYPE_OPTION_ROW, "name", option->name, NULL);
  const char *label = assay_option_translate (plugin, option->label);

  self->option = option;
  self->plugin = plugin;
  self->label = assay_paragraph_new (label, NULL);
  gtk_widget_set_tooltip_text (self->label, help);
  self->help = assay_paragraph_new (help, "caption dim-label");
  self->problem = assay_paragraph_new ("", "caption error");
  gtk_box_append (GTK_BOX (self),
                  assay_form_line_new (self->label, make_control (self, table, text)));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->control), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  label, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, help, -1);

  GtkWidget *slider = GTK_IS_EDITABLE (self->control)
                          ? assay_option_slider_new (option, GTK_EDITABLE (self->control))
                          : NULL;

  if (slider != NULL)
    {
      assay_widget_set_accessible_name (slider, label);
      gtk_box_append (GTK_BOX (self), slider);
    }
  gtk_box_append (GTK_BOX (self), self->problem);
  gtk_box_append (GTK_BOX (self), self->help);
  gtk_widget_hide (self->problem);
  gtk_widget_hide (self->help);
  return self;
}

void
assay_option_row_set_unit (AssayOptionRow *self, const char *unit)
{
  const char *label = assay_option_translate (self->plugin, self->option->label);
  /* Translators: the label of an option, and its unit. */
  g_autofree char *with_unit = unit != NULL ? g_strdup_printf (_ ("%s (%s)"), label, unit) : NULL;

  gtk_label_set_text (GTK_LABEL (self->label), with_unit != NULL ? with_unit : label);
}

void
assay_option_row_set_problem (AssayOptionRow *self, const char *message)
{
  g_autofree char *words = message != NULL ? assay_message_reword (message, self->plugin) : NULL;

  assay_label_show (self->problem, words != NULL && *words != '\0' ? words : NULL);
  assay_widget_set_invalid (self->control, message != NULL);

  /* A screen reader hears what is wrong where it otherwise hears the help. */
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self->control), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      words != NULL ? words : gtk_label_get_text (GTK_LABEL (self->help)), -1);
}

void
assay_option_row_set_explained (AssayOptionRow *self, gboolean explained)
{
  gtk_widget_set_visible (self->help, explained);
}
