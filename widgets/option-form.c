#include "option-form.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "option-row.h"
#include "option-words.h"
#include "parts.h"

/* A place in the form: for one option, or for a `one_of` group with its chooser. */
typedef struct
{
  AssayOptionForm *form;
  GPtrArray *members;        /* Its options; NULL stands for a group's choice of none. */
  const AssayOption *option; /* The chosen one. */
  AssayOptionRow *row;       /* Of the chosen one. */
  GtkWidget *box;
} Slot;

struct _AssayOptionForm
{
  GtkBox parent_instance;

  const AssayOption *options;
  const AssayPlugin *plugin;
  AssaySettings *settings;
  GPtrArray *tables;
  GPtrArray *slots;
  AssayResult *result;
  char *error;
  gboolean explained;

  GtkWidget *basic, *fold, *fold_title, *fold_count, *folded;
};

G_DEFINE_FINAL_TYPE (AssayOptionForm, assay_option_form, GTK_TYPE_BOX)

static guint changed_signal;

static void
slot_free (gpointer data)
{
  Slot *slot = data;

  g_ptr_array_unref (slot->members);
  g_free (slot);
}

static const char *
get_text (AssayOptionForm *self, const AssayOption *option)
{
  return assay_option_get_text (option, self->options, self->settings);
}

static const AssayTable *
get_table (AssayOptionForm *self, const AssayOption *option)
{
  if (self->tables->len == 0)
    return NULL;
  return g_ptr_array_index (self->tables, MIN (option->input, self->tables->len - 1));
}

static const char *
find_unit (AssayOptionForm *self, const AssayOption *option)
{
  if (option->unit_of == NULL)
    return assay_option_translate (self->plugin, option->unit);

  const AssayOption *columns = assay_options_find (self->options, option->unit_of);
  const char *text = columns != NULL ? get_text (self, columns) : NULL;

  if (text == NULL || *text == '\0' || self->tables->len == 0)
    return NULL;

  g_auto (GStrv) names = g_strsplit (text, ",", 2);
  const AssayColumn *column = assay_table_find (get_table (self, columns), names[0], NULL);

  return column != NULL ? assay_column_get_unit (column) : NULL;
}

static void
show_problem (AssayOptionForm *self, const Slot *slot)
{
  const AssayOption *option = slot->option;
  const char *text = assay_settings_get (self->settings, option->name);
  g_autoptr (GError) error = NULL;
  const char *problem = NULL;

  if (text != NULL && *text == '\0')
    problem = _ ("This needs a value.");
  else if (text != NULL && !assay_option_check (option, text, get_table (self, option), &error))
    problem = error->message;
  else if (self->error != NULL && assay_message_find_option (self->error, self->options) == option)
    problem = self->error;

  assay_option_row_set_problem (slot->row, problem);
  if (problem != NULL && gtk_widget_get_parent (slot->box) == self->folded)
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->fold), TRUE);
}

/* What is folded away still shapes the result, so the fold says how much of it is set. */
static void
show_fold_count (AssayOptionForm *self)
{
  guint n = 0;

  for (guint i = 0; i < self->slots->len; i++)
    {
      const Slot *slot = g_ptr_array_index (self->slots, i);

      if (slot->option != NULL && gtk_widget_get_parent (slot->box) == self->folded
          && gtk_widget_get_visible (slot->box)
          && g_strcmp0 (get_text (self, slot->option), slot->option->initial) != 0)
        n++;
    }

  /* Translators: how many options differ from their defaults. */
  g_autofree char *count = g_strdup_printf (g_dngettext (NULL, "%u set", "%u set", n), n);

  assay_label_show (self->fold_count, n > 0 ? count : NULL);
}

/* Brings everything but the controls' own values in line with the settings. */
static void
refresh (AssayOptionForm *self)
{
  for (guint i = 0; i < self->slots->len; i++)
    {
      const Slot *slot = g_ptr_array_index (self->slots, i);
      gboolean applies = FALSE;

      for (guint k = 0; k < slot->members->len; k++)
        {
          const AssayOption *member = g_ptr_array_index (slot->members, k);

          applies |= member != NULL && assay_option_applies (member, self->options, self->settings);
        }
      gtk_widget_set_visible (slot->box, applies);
      if (!applies || slot->option == NULL)
        continue;
      assay_option_row_set_unit (slot->row, find_unit (self, slot->option));
      assay_option_row_set_explained (slot->row, self->explained);
      show_problem (self, slot);
    }
  show_fold_count (self);
}

/* Gives the slot's chosen option this value, and its rivals none. */
static void
store (Slot *slot, const char *text)
{
  AssayOptionForm *self = slot->form;

  for (guint i = 0; i < slot->members->len; i++)
    {
      const AssayOption *member = g_ptr_array_index (slot->members, i);

      if (member != NULL)
        assay_settings_set (self->settings, member->name, NULL);
    }

  /* An empty member of a group is kept, as a bad value: unset, it would let a rival's default
   * apply behind the user's back. */
  if (slot->option != NULL
      && (*text != '\0' || (slot->option->one_of != NULL && slot->option->initial == NULL)))
    assay_settings_set (self->settings, slot->option->name, text);
  g_clear_pointer (&self->error, g_free);
}

static void
edited_cb (Slot *slot, const char *text)
{
  store (slot, text);
  refresh (slot->form);
  g_signal_emit (slot->form, changed_signal, 0);
}

static void
make_row (Slot *slot, const char *text)
{
  AssayOptionForm *self = slot->form;

  if (slot->row != NULL)
    gtk_box_remove (GTK_BOX (slot->box), GTK_WIDGET (slot->row));
  slot->row = NULL;
  if (slot->option == NULL)
    return;
  slot->row =
      assay_option_row_new (slot->option, self->plugin, get_table (self, slot->option), text);
  g_signal_connect_swapped (slot->row, "edited", G_CALLBACK (edited_cb), slot);
  gtk_box_append (GTK_BOX (slot->box), GTK_WIDGET (slot->row));
}

static char *
find_starting_text (AssayOptionForm *self, const AssayOption *option)
{
  if (option == NULL)
    return g_strdup ("");
  if (option->initial != NULL)
    return g_strdup (option->initial);

  const AssayValue *value =
      self->result != NULL ? assay_result_find_value (self->result, option->name) : NULL;

  if (value == NULL || value->kind != ASSAY_VALUE_NUMBER || isnan (value->number))
    return g_strdup ("");
  return assay_value_format (value, FALSE);
}

static void
member_chosen_cb (Slot *slot, GParamSpec *property, GtkDropDown *chooser)
{
  slot->option = g_ptr_array_index (slot->members, gtk_drop_down_get_selected (chooser));

  g_autofree char *text = find_starting_text (slot->form, slot->option);

  make_row (slot, text);
  edited_cb (slot, text);
}

static void
make_group (Slot *slot, const char *title)
{
  AssayOptionForm *self = slot->form;
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  gboolean has_default = FALSE;
  guint selected = 0;

  for (const AssayOption *option = self->options; option->name != NULL; option++)
    if (g_strcmp0 (option->one_of, title) == 0)
      {
        g_ptr_array_add (slot->members, (gpointer) option);
        has_default |= option->initial != NULL;
      }
  if (!has_default)
    g_ptr_array_insert (slot->members, 0, NULL);

  for (guint i = 0; i < slot->members->len; i++)
    {
      const AssayOption *member = g_ptr_array_index (slot->members, i);

      if (member != NULL && get_text (self, member) != NULL)
        selected = i;
      g_ptr_array_add (
          labels, (gpointer) (member != NULL ? assay_option_translate (self->plugin, member->label)
                                             : _ ("None")));
    }

  const char *label = assay_option_translate (self->plugin, title);
  GtkWidget *chooser = assay_drop_down_new (label);
  GtkWidget *line = assay_form_line_new (assay_paragraph_new (label, NULL), chooser);

  slot->option = g_ptr_array_index (slot->members, selected);
  gtk_widget_set_name (chooser, title);
  assay_drop_down_fill (chooser, (const char *const *) labels->pdata, selected);
  g_signal_connect_swapped (chooser, "notify::selected", G_CALLBACK (member_chosen_cb), slot);
  gtk_widget_add_css_class (line, "form-row");
  gtk_box_append (GTK_BOX (slot->box), line);
}

static void
add_slot (AssayOptionForm *self, const AssayOption *option, GtkWidget *parent)
{
  Slot *slot = g_new (Slot, 1);

  *slot =
      (Slot){ self, g_ptr_array_new (), option, .box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0) };
  if (option->one_of != NULL)
    make_group (slot, option->one_of);
  else
    g_ptr_array_add (slot->members, (gpointer) option);
  make_row (slot, slot->option != NULL ? get_text (self, slot->option) : NULL);
  g_ptr_array_add (self->slots, slot);
  gtk_widget_add_css_class (slot->box, "form-slot");
  gtk_box_append (GTK_BOX (parent), slot->box);
}

/* A group takes the place of its first member. */
static gboolean
has_own_slot (const AssayOption *option, const AssayFormContent *content)
{
  for (const AssayOption *earlier = content->options; earlier < option; earlier++)
    if (option->one_of != NULL && g_strcmp0 (earlier->one_of, option->one_of) == 0)
      return FALSE;
  return g_strcmp0 (option->name, content->omit) != 0;
}

static void
assay_option_form_finalize (GObject *object)
{
  AssayOptionForm *self = ASSAY_OPTION_FORM (object);

  g_clear_pointer (&self->settings, assay_settings_free);
  g_clear_pointer (&self->result, assay_result_unref);
  g_ptr_array_unref (self->tables);
  g_ptr_array_unref (self->slots);
  g_free (self->error);
  G_OBJECT_CLASS (assay_option_form_parent_class)->finalize (object);
}

static void
assay_option_form_class_init (AssayOptionFormClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = assay_option_form_finalize;
  changed_signal = g_signal_new ("changed", ASSAY_TYPE_OPTION_FORM, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("option-form"));
  gtk_widget_class_bind_template_child (widget_class, AssayOptionForm, basic);
  gtk_widget_class_bind_template_child (widget_class, AssayOptionForm, fold);
  gtk_widget_class_bind_template_child (widget_class, AssayOptionForm, fold_title);
  gtk_widget_class_bind_template_child (widget_class, AssayOptionForm, fold_count);
  gtk_widget_class_bind_template_child (widget_class, AssayOptionForm, folded);
}

static void
assay_option_form_init (AssayOptionForm *self)
{
  self->tables = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_table_unref);
  self->slots = g_ptr_array_new_with_free_func (slot_free);
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* The index of the slot that has the keyboard, or their number. */
static guint
find_focused_slot (AssayOptionForm *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  for (guint i = 0; focus != NULL && i < self->slots->len; i++)
    if (gtk_widget_is_ancestor (focus, ((Slot *) self->slots->pdata[i])->box))
      return i;
  return self->slots->len;
}

void
assay_option_form_fill (AssayOptionForm *self, const AssayFormContent *content)
{
  const guint focused = find_focused_slot (self);
  const gboolean keeps_focus = content->options == self->options && focused < self->slots->len;

  assay_container_clear (self->basic);
  assay_container_clear (self->folded);
  g_ptr_array_set_size (self->slots, 0);
  g_ptr_array_set_size (self->tables, 0);
  g_clear_pointer (&self->settings, assay_settings_free);

  self->options = content->options;
  self->plugin = content->plugin;
  self->settings =
      content->settings != NULL ? assay_settings_copy (content->settings) : assay_settings_new ();
  for (guint i = 0; i < content->n_tables; i++)
    g_ptr_array_add (self->tables, assay_table_ref (content->tables[i]));

  for (const AssayOption *option = self->options; option->name != NULL; option++)
    if (has_own_slot (option, content))
      add_slot (self, option,
                content->fold_title != NULL && (content->fold_all || option->advanced)
                    ? self->folded
                    : self->basic);

  assay_label_show (self->fold_title, content->fold_title);
  gtk_widget_set_visible (self->basic, gtk_widget_get_first_child (self->basic) != NULL);
  gtk_widget_set_visible (self->fold, gtk_widget_get_first_child (self->folded) != NULL);
  refresh (self);
  if (keeps_focus && focused < self->slots->len)
    gtk_widget_child_focus (((Slot *) self->slots->pdata[focused])->box, GTK_DIR_TAB_FORWARD);
}

const AssaySettings *
assay_option_form_get_settings (AssayOptionForm *self)
{
  return self->settings;
}

void
assay_option_form_set_error (AssayOptionForm *self, const char *message)
{
  if (g_strcmp0 (message, self->error) == 0)
    return;
  g_free (self->error);
  self->error = g_strdup (message);
  refresh (self);

  const AssayOption *named =
      message != NULL ? assay_message_find_option (message, self->options) : NULL;

  for (guint i = 0; named != NULL && i < self->slots->len; i++)
    {
      const Slot *slot = g_ptr_array_index (self->slots, i);

      if (slot->option == named)
        assay_widget_scroll_into_view (slot->box);
    }
}

void
assay_option_form_set_result (AssayOptionForm *self, const AssayResult *result)
{
  g_autoptr (AssayResult) old = self->result;

  self->result = result != NULL ? assay_result_ref (result) : NULL;
}

void
assay_option_form_set_explained (AssayOptionForm *self, gboolean explained)
{
  self->explained = explained;
  refresh (self);
}
