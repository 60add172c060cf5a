/* The form as a whole: what applies, what is folded away, and what is marked. */
#include "option-form-private.h"

#include <glib/gi18n-lib.h>

#include "option-words.h"
#include "parts.h"

G_DEFINE_FINAL_TYPE (AssayOptionForm, assay_option_form, GTK_TYPE_BOX)

static void
slot_free (gpointer data)
{
  AssayFormSlot *slot = data;

  g_ptr_array_unref (slot->members);
  g_free (slot);
}

const char *
assay_option_form_get_text (AssayOptionForm *self, const AssayOption *option)
{
  return assay_option_get_text (option, self->options, self->settings);
}

const AssayTable *
assay_option_form_get_table (AssayOptionForm *self, const AssayOption *option)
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
  const char *text = columns != NULL ? assay_option_form_get_text (self, columns) : NULL;

  if (text == NULL || *text == '\0' || self->tables->len == 0)
    return NULL;

  g_auto (GStrv) names = g_strsplit (text, ",", 2);
  const AssayColumn *column =
      assay_table_find (assay_option_form_get_table (self, columns), names[0], NULL);

  return column != NULL ? assay_column_get_unit (column) : NULL;
}

static void
show_problem (AssayOptionForm *self, const AssayFormSlot *slot)
{
  const AssayOption *option = slot->option;
  const char *text = assay_settings_get (self->settings, option->name);
  g_autoptr (GError) error = NULL;
  const char *problem = NULL;

  if (text != NULL && *text == '\0')
    problem = _ ("This needs a value.");
  else if (text != NULL
           && !assay_option_check (option, text, assay_option_form_get_table (self, option),
                                   &error))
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
      const AssayFormSlot *slot = g_ptr_array_index (self->slots, i);

      if (slot->option != NULL && gtk_widget_get_parent (slot->box) == self->folded
          && gtk_widget_get_visible (slot->box)
          && g_strcmp0 (assay_option_form_get_text (self, slot->option), slot->option->initial)
                 != 0)
        n++;
    }

  /* Translators: how many options differ from their defaults. */
  g_autofree char *count = g_strdup_printf (g_dngettext (NULL, "%u set", "%u set", n), n);

  assay_label_show (self->fold_count, n > 0 ? count : NULL);
}

void
assay_option_form_refresh (AssayOptionForm *self)
{
  for (guint i = 0; i < self->slots->len; i++)
    {
      const AssayFormSlot *slot = g_ptr_array_index (self->slots, i);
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
  g_signal_new ("changed", ASSAY_TYPE_OPTION_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);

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
    if (gtk_widget_is_ancestor (focus, ((AssayFormSlot *) self->slots->pdata[i])->box))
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
      assay_option_form_add_slot (
          self, option,
          content->fold_title != NULL && (content->fold_all || option->advanced) ? self->folded
                                                                                 : self->basic);

  assay_label_show (self->fold_title, content->fold_title);
  gtk_widget_set_visible (self->basic, gtk_widget_get_first_child (self->basic) != NULL);
  gtk_widget_set_visible (self->fold, gtk_widget_get_first_child (self->folded) != NULL);
  assay_option_form_refresh (self);
  if (keeps_focus && focused < self->slots->len)
    gtk_widget_child_focus (((AssayFormSlot *) self->slots->pdata[focused])->box,
                            GTK_DIR_TAB_FORWARD);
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
  assay_option_form_refresh (self);

  const AssayOption *named =
      message != NULL ? assay_message_find_option (message, self->options) : NULL;

  for (guint i = 0; named != NULL && i < self->slots->len; i++)
    {
      const AssayFormSlot *slot = g_ptr_array_index (self->slots, i);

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
  assay_option_form_refresh (self);
}
