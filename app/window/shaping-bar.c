#include "shaping-bar.h"

#include <glib/gi18n-lib.h>

#include "column-picker.h"
#include "definition-list.h"
#include "expression-entry.h"
#include "model/time-guess.h"
#include "parts.h"
#include "shaping-words.h"

/* An entry lays out all of its text, so a longer list of rows is only counted. */
#define LONGEST_LIST 2000

struct _AssayShapingBar
{
  GtkBox parent_instance;

  AssayDocument *document;
  gboolean filling; /* The controls are following the document, not the user. */
  gboolean expanded;

  /* What the time's picker was made for. Other lines stay open while empty only for this input. */
  AssayInput *input;
  char *time;

  AssayExpressionEntry *where;
  GtkWidget *where_message, *count, *summary, *summary_text, *details;
  GtkWidget *time_line, *time_columns, *time_guess, *time_format, *time_message;
  AssayDefinitionList *definitions;
  GtkWidget *exclude_line, *exclude_rows, *exclude_message;
};

G_DEFINE_FINAL_TYPE (AssayShapingBar, assay_shaping_bar, GTK_TYPE_BOX)

static const AssaySource *
get_source (AssayShapingBar *self)
{
  const AssaySource *source = assay_document_get_current (self->document);

  return source != NULL && !assay_source_is_image (source) ? source : NULL;
}

static const char *
get_option (AssayShapingBar *self, const char *name)
{
  return assay_settings_get (get_source (self)->shaping, name);
}

static void
set_option (AssayShapingBar *self, const char *name, const char *text)
{
  if (!self->filling)
    assay_document_set_shaping (self->document, name, text);
}

/* An entry is named after its option. */
static void
typed_cb (AssayShapingBar *self, GtkWidget *entry)
{
  set_option (self, gtk_widget_get_name (entry), gtk_editable_get_text (GTK_EDITABLE (entry)));
}

static void
where_edited_cb (AssayShapingBar *self)
{
  set_option (
      self, "where",
      gtk_editable_get_text (GTK_EDITABLE (assay_expression_entry_get_entry (self->where))));
}

static void
where_icon_cb (AssayShapingBar *self, GtkEntryIconPosition position)
{
  if (position == GTK_ENTRY_ICON_SECONDARY)
    set_option (self, "where", NULL);
}

static void
time_picked_cb (AssayShapingBar *self, const char *text)
{
  g_free (self->time);
  self->time = *text != '\0' ? g_strdup (text) : NULL;
  set_option (self, "time", text);
}

static char *
guess_time (AssayShapingBar *self)
{
  return assay_guess_time_columns (assay_input_get_table (get_source (self)->input));
}

static void
take_guess_cb (AssayShapingBar *self)
{
  g_autofree char *guess = guess_time (self);

  set_option (self, "time", guess);
}

static void
make_time_picker (AssayShapingBar *self)
{
  GtkWidget *picker = NULL;

  g_clear_pointer (&self->time, g_free);
  if (self->input != NULL)
    {
      self->time = g_strdup (get_option (self, "time"));
      picker = assay_column_picker_new (assay_input_get_table (self->input),
                                        assay_shaping_get_time_option (), NULL, NULL, self->time);
      assay_widget_set_accessible_name (picker, _ ("Columns of the Time"));
      g_signal_connect_swapped (picker, "edited", G_CALLBACK (time_picked_cb), self);
    }
  adw_bin_set_child (ADW_BIN (self->time_columns), picker);
}

static void
change_input (AssayShapingBar *self, const AssayInput *input)
{
  g_clear_pointer (&self->input, assay_input_unref);
  self->input = input != NULL ? assay_input_ref (input) : NULL;
  make_time_picker (self);
  gtk_widget_hide (self->time_line);
  gtk_widget_hide (self->exclude_line);
}

static void
show_filter (AssayShapingBar *self, const AssaySource *source)
{
  const AssayComplaint complaint = assay_shaping_find_complaint (self->document, "where");
  const char *text = get_option (self, "where");
  GtkEntry *entry = assay_expression_entry_get_entry (self->where);
  g_autofree char *count = assay_shaping_describe_count (source);

  assay_expression_entry_set_text (self->where, text);
  gtk_entry_set_icon_from_icon_name (entry, GTK_ENTRY_ICON_SECONDARY,
                                     text != NULL ? "edit-clear-symbolic" : NULL);
  assay_widget_set_class (GTK_WIDGET (self->where), "cutting", text != NULL);
  assay_expression_entry_set_fault (self->where, self->where_message, complaint.message,
                                    complaint.place);
  g_free (complaint.message);

  assay_label_show (self->count, count);
  assay_widget_set_class (self->count, "error", assay_table_get_rows (source->preview->kept) == 0);
  assay_widget_set_class (self->count, "stale",
                          source->preview->message != NULL || !assay_source_is_previewed (source));
}

/* Opens the line of a step that is set or at fault. Gives whether it is at fault. */
static gboolean
show_step (AssayShapingBar *self, const char *step, GtkWidget *line, GtkWidget *label)
{
  g_autofree char *message = assay_shaping_find_complaint (self->document, step).message;

  if (message != NULL || get_option (self, step) != NULL)
    gtk_widget_show (line);
  assay_label_show (label, message);
  return message != NULL;
}

static gboolean
show_time (AssayShapingBar *self)
{
  const gboolean bad = show_step (self, "time", self->time_line, self->time_message);
  const char *format = get_option (self, "time-format");

  if (g_strcmp0 (self->time, get_option (self, "time")) != 0)
    make_time_picker (self);

  g_autofree char *guess =
      self->time == NULL && gtk_widget_get_visible (self->time_line) ? guess_time (self) : NULL;
  /* Translators: the names of columns. */
  g_autofree char *label = guess != NULL ? g_strdup_printf (_ ("Use %s"), guess) : NULL;

  gtk_widget_set_visible (self->time_guess, label != NULL);
  if (label != NULL)
    gtk_button_set_label (GTK_BUTTON (self->time_guess), label);
  assay_editable_follow (GTK_EDITABLE (self->time_format), format);
  gtk_widget_set_visible (self->time_format, self->time != NULL);
  assay_widget_set_invalid (self->time_format, bad && format != NULL);
  assay_widget_set_invalid (adw_bin_get_child (ADW_BIN (self->time_columns)),
                            bad && format == NULL);
  return bad;
}

static gboolean
show_excluded (AssayShapingBar *self)
{
  const gboolean bad = show_step (self, "exclude-rows", self->exclude_line, self->exclude_message);
  g_autofree char *abridged = assay_shaping_abridge_excluded (get_source (self), LONGEST_LIST);

  gtk_widget_set_sensitive (self->exclude_rows, abridged == NULL);
  assay_editable_follow (GTK_EDITABLE (self->exclude_rows),
                         abridged != NULL ? abridged : get_option (self, "exclude-rows"));
  assay_widget_set_invalid (self->exclude_rows, bad);
  return bad;
}

static void
show_details (AssayShapingBar *self, const AssaySource *source)
{
  g_autofree char *summary = assay_shaping_summarise (source);
  g_autofree char *bad_column = assay_shaping_find_complaint (self->document, "define").message;

  self->expanded |= show_time (self);
  self->expanded |= show_excluded (self);
  self->expanded |= bad_column != NULL;

  const gboolean laid_out =
      self->expanded
      && (source->definitions->len > 0 || gtk_widget_get_visible (self->time_line)
          || gtk_widget_get_visible (self->exclude_line));

  gtk_widget_set_visible (self->details, laid_out);
  gtk_widget_set_visible (self->summary, !laid_out && summary != NULL);
  assay_label_show (self->summary_text, summary);
}

static void
changed_cb (AssayShapingBar *self)
{
  const AssaySource *source = get_source (self);

  if (self->input != (source != NULL ? source->input : NULL))
    change_input (self, source != NULL ? source->input : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), source != NULL);
  assay_expression_entry_set_table (self->where,
                                    source != NULL ? assay_source_get_columns (source, 0) : NULL);
  if (source == NULL)
    return;
  self->filling = TRUE;
  show_filter (self, source);
  show_details (self, source);
  self->filling = FALSE;
}

static void
expand_cb (AssayShapingBar *self)
{
  assay_shaping_bar_set_expanded (self, TRUE);
}

static void
remove_time_cb (AssayShapingBar *self)
{
  set_option (self, "time-format", NULL);
  set_option (self, "time", NULL);
  gtk_widget_hide (self->time_line);
  changed_cb (self);
}

static void
remove_excluded_cb (AssayShapingBar *self)
{
  set_option (self, "exclude-rows", NULL);
  gtk_widget_hide (self->exclude_line);
  changed_cb (self);
}

/* Return in an entry runs. */
static void
default_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_activate_action (widget, "win.run", NULL);
}

static void
assay_shaping_bar_finalize (GObject *object)
{
  AssayShapingBar *self = ASSAY_SHAPING_BAR (object);

  g_clear_pointer (&self->input, assay_input_unref);
  g_free (self->time);
  G_OBJECT_CLASS (assay_shaping_bar_parent_class)->finalize (object);
}

static void
assay_shaping_bar_class_init (AssayShapingBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = assay_shaping_bar_finalize;
  gtk_widget_class_install_action (widget_class, "default.activate", NULL, default_cb);
  gtk_widget_class_set_css_name (widget_class, "shapingbar");

  g_type_ensure (ASSAY_TYPE_DEFINITION_LIST);
  g_type_ensure (ASSAY_TYPE_EXPRESSION_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("shaping-bar"));
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, where);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, where_message);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, count);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, summary);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, summary_text);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, details);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, time_line);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, time_columns);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, time_guess);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, time_format);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, time_message);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, definitions);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, exclude_line);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, exclude_rows);
  gtk_widget_class_bind_template_child (widget_class, AssayShapingBar, exclude_message);
  gtk_widget_class_bind_template_callback (widget_class, typed_cb);
  gtk_widget_class_bind_template_callback (widget_class, where_edited_cb);
  gtk_widget_class_bind_template_callback (widget_class, take_guess_cb);
  gtk_widget_class_bind_template_callback (widget_class, expand_cb);
  gtk_widget_class_bind_template_callback (widget_class, remove_time_cb);
  gtk_widget_class_bind_template_callback (widget_class, remove_excluded_cb);
}

static void
assay_shaping_bar_init (AssayShapingBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  GtkEntry *entry = assay_expression_entry_get_entry (self->where);

  g_object_set (entry, "primary-icon-name", "assay-filter-symbolic", "primary-icon-tooltip-text",
                _ ("Filter (Ctrl+F)"), "placeholder-text",
                _ ("Filter rows, such as 0.3 <= z < 0.5"), NULL);
  assay_widget_set_accessible_name (GTK_WIDGET (entry), _ ("Filter"));
  g_signal_connect_swapped (entry, "icon-release", G_CALLBACK (where_icon_cb), self);
}

void
assay_shaping_bar_bind (AssayShapingBar *self, AssayDocument *document)
{
  self->document = document;
  assay_definition_list_bind (self->definitions, document);
  assay_document_watch (document, self, NULL, G_CALLBACK (changed_cb));
}

void
assay_shaping_bar_set_expanded (AssayShapingBar *self, gboolean expanded)
{
  self->expanded = expanded;
  changed_cb (self);
}

void
assay_shaping_bar_begin (AssayShapingBar *self, const char *option)
{
  if (g_str_equal (option, "where"))
    {
      gtk_widget_grab_focus (GTK_WIDGET (self->where));
      return;
    }

  self->expanded = TRUE;
  if (g_str_equal (option, "define"))
    {
      assay_definition_list_add (self->definitions);
      return;
    }

  GtkWidget *line = g_str_equal (option, "time") ? self->time_line : self->exclude_line;

  if (line == self->time_line && self->time == NULL)
    take_guess_cb (self);
  gtk_widget_show (line);
  changed_cb (self);
  gtk_root_set_focus (gtk_widget_get_root (line), NULL);
  gtk_widget_child_focus (line, GTK_DIR_TAB_FORWARD);
}
