#include "file-picker.h"

#include <glib/gi18n-lib.h>

#include "chooser.h"
#include "option-words.h"
#include "parts.h"

struct _AssayFilePicker
{
  GtkBox parent_instance;

  const AssayOption *option;
  const AssayPlugin *plugin;
  const char *none;
  GtkFileChooserNative *chooser; /* While one is open. */
  GtkWidget *button, *summary, *clear;
};

G_DEFINE_FINAL_TYPE (AssayFilePicker, assay_file_picker, GTK_TYPE_BOX)

static guint edited_signal;

void
assay_file_chooser_add_filters (GtkFileChooser *chooser, AssayFileKind kind)
{
  static const char tables[] = "csv tsv txt dat gz json xlsx npy fits fit nc";
  static const struct
  {
    const char *name, *suffixes;
  } kinds[] = {
    [ASSAY_FILE_DATA] = { N_ ("Tables"), tables },
    [ASSAY_FILE_TABLE] = { N_ ("Tables"), tables },
    [ASSAY_FILE_IMAGE] = { N_ ("Images"), "png jpg jpeg tif tiff" },
    [ASSAY_FILE_RESULT] = { N_ ("Results"), "json" },
  };
  g_auto (GStrv) suffixes = g_strsplit (kinds[kind].suffixes, " ", -1);
  g_autoptr (GtkFileFilter) usual = gtk_file_filter_new ();
  g_autoptr (GtkFileFilter) all = gtk_file_filter_new ();

  gtk_file_filter_set_name (usual, _ (kinds[kind].name));
  for (char **suffix = suffixes; *suffix != NULL; suffix++)
    gtk_file_filter_add_suffix (usual, *suffix);
  gtk_file_filter_set_name (all, _ ("All Files"));
  gtk_file_filter_add_pattern (all, "*");
  gtk_file_chooser_add_filter (chooser, usual);
  gtk_file_chooser_add_filter (chooser, all);
}

static void
show_value (AssayFilePicker *self, const char *text)
{
  if (text == NULL || *text == '\0')
    text = self->option->initial;

  const char *label = text != NULL
                          ? assay_option_find_choice_label (self->option, self->plugin, text)
                      : self->none != NULL ? self->none
                                           : _ ("Choose…");
  const gboolean is_file = text != NULL && label == NULL;
  g_autofree char *name = is_file ? g_filename_display_basename (text) : NULL;
  g_autofree char *path = is_file ? g_filename_display_name (text) : NULL;

  gtk_label_set_text (GTK_LABEL (self->summary), is_file ? name : label);
  gtk_widget_set_tooltip_text (self->button,
                               is_file ? path : _ ("Choose a file, or drop one here"));

  /* The keyboard must not be left on a hidden button. */
  if (!is_file && gtk_widget_is_focus (self->clear))
    gtk_widget_grab_focus (self->button);
  gtk_widget_set_visible (self->clear, is_file);
  assay_widget_set_class (GTK_WIDGET (self), "linked", is_file);
}

static void
set_value (AssayFilePicker *self, const char *text)
{
  show_value (self, text);
  g_signal_emit (self, edited_signal, 0, text);
}

/* FALSE for a file that is not on this computer. */
static gboolean
take_file (AssayFilePicker *self, GFile *file)
{
  g_autofree char *path = file != NULL ? g_file_get_path (file) : NULL;

  if (path != NULL)
    set_value (self, path);
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
  return path != NULL;
}

static gboolean
drop_cb (AssayFilePicker *self, const GValue *value)
{
  const GSList *files = g_value_get_boxed (value);

  return take_file (self, files != NULL && files->next == NULL ? files->data : NULL);
}

static void
response_cb (AssayFilePicker *self, int response)
{
  g_autoslist (GFile) files = assay_chooser_take_files (&self->chooser, response);

  if (files != NULL)
    take_file (self, files->data);
}

static void
choose_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AssayFilePicker *self = ASSAY_FILE_PICKER (widget);
  GtkFileChooser *chooser = assay_chooser_new (
      &self->chooser, self, assay_option_translate (self->plugin, self->option->label),
      GTK_FILE_CHOOSER_ACTION_OPEN, _ ("_Choose"), G_CALLBACK (response_cb));

  assay_file_chooser_add_filters (chooser, self->option->file_kind);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
set_action (GtkWidget *widget, const char *name, GVariant *text)
{
  set_value (ASSAY_FILE_PICKER (widget), g_variant_get_string (text, NULL));
}

static void
clear_clicked_cb (AssayFilePicker *self)
{
  set_value (self, "");
}

static void
append_value (GMenu *menu, const char *label, const char *text)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, "file.set", "s", text);
  g_menu_append_item (menu, item);
}

static GtkWidget *
make_menu_button (AssayFilePicker *self, GtkWidget *face)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  if (self->none != NULL)
    append_value (menu, self->none, "");
  for (const AssayChoice *choice = self->option->choices; choice->name != NULL; choice++)
    append_value (menu, assay_option_translate (self->plugin, choice->label), choice->name);
  g_menu_append (menu, _ ("From a File…"), "file.choose");

  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "menu-model", menu, "child", face, NULL);

  /* A menu button centres its child; this one should look like a drop-down. */
  gtk_widget_set_halign (gtk_widget_get_parent (face), GTK_ALIGN_FILL);
  return button;
}

static void
assay_file_picker_dispose (GObject *object)
{
  AssayFilePicker *self = ASSAY_FILE_PICKER (object);

  assay_chooser_close (&self->chooser);
  G_OBJECT_CLASS (assay_file_picker_parent_class)->dispose (object);
}

static void
assay_file_picker_class_init (AssayFilePickerClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = assay_file_picker_dispose;
  edited_signal = g_signal_new ("edited", ASSAY_TYPE_FILE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  gtk_widget_class_install_action (widget_class, "file.choose", NULL, choose_action);
  gtk_widget_class_install_action (widget_class, "file.set", "s", set_action);
}

static void
assay_file_picker_init (AssayFilePicker *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  self->summary = assay_line_new ("", NULL);
  g_object_set (self->summary, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  self->clear = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "name",
                              "clear", "tooltip-text", _ ("Clear"), NULL);
  assay_widget_set_accessible_name (self->clear, _ ("Clear"));
  gtk_box_append (GTK_BOX (self), self->clear);
  g_signal_connect_swapped (self->clear, "clicked", G_CALLBACK (clear_clicked_cb), self);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}

GtkWidget *
assay_file_picker_new (const AssayOption *option, const AssayPlugin *plugin, const char *none,
                       const char *text)
{
  AssayFilePicker *self = g_object_new (ASSAY_TYPE_FILE_PICKER, NULL);
  GtkWidget *face = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  self->option = option;
  self->plugin = plugin;
  self->none = none;
  gtk_box_append (GTK_BOX (face), self->summary);
  gtk_box_append (GTK_BOX (face), gtk_image_new_from_icon_name (option->choices != NULL
                                                                    ? "pan-down-symbolic"
                                                                    : "document-open-symbolic"));
  self->button = option->choices != NULL ? make_menu_button (self, face)
                                         : g_object_new (GTK_TYPE_BUTTON, "child", face,
                                                         "action-name", "file.choose", NULL);
  assay_widget_set_accessible_name (self->button, assay_option_translate (plugin, option->label));
  gtk_widget_set_hexpand (self->button, TRUE);
  gtk_box_prepend (GTK_BOX (self), self->button);
  show_value (self, text);
  return GTK_WIDGET (self);
}
