/* The places of a form: making their controls, and storing what is entered. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "option-form-private.h"
#include "option-words.h"
#include "parts.h"

/* Gives the slot's chosen option this value, and its rivals none. */
static void
store (AssayFormSlot *slot, const char *text)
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
edited_cb (AssayFormSlot *slot, const char *text)
{
  store (slot, text);
  assay_option_form_refresh (slot->form);
  g_signal_emit_by_name (slot->form, "changed");
}

static void
make_row (AssayFormSlot *slot, const char *text)
{
  AssayOptionForm *self = slot->form;

  if (slot->row != NULL)
    gtk_box_remove (GTK_BOX (slot->box), GTK_WIDGET (slot->row));
  slot->row = NULL;
  if (slot->option == NULL)
    return;
  slot->row = assay_option_row_new (slot->option, self->plugin,
                                    assay_option_form_get_table (self, slot->option), text);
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
member_chosen_cb (AssayFormSlot *slot, GParamSpec *property, GtkDropDown *chooser)
{
  slot->option = g_ptr_array_index (slot->members, gtk_drop_down_get_selected (chooser));

  g_autofree char *text = find_starting_text (slot->form, slot->option);

  make_row (slot, text);
  edited_cb (slot, text);
}

static void
make_group (AssayFormSlot *slot, const char *title)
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

      if (member != NULL && assay_option_form_get_text (self, member) != NULL)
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

void
assay_option_form_add_slot (AssayOptionForm *self, const AssayOption *option, GtkWidget *parent)
{
  AssayFormSlot *slot = g_new (AssayFormSlot, 1);

  *slot = (AssayFormSlot){ self, g_ptr_array_new (), option,
                           .box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0) };
  if (option->one_of != NULL)
    make_group (slot, option->one_of);
  else
    g_ptr_array_add (slot->members, (gpointer) option);
  make_row (slot, slot->option != NULL ? assay_option_form_get_text (self, slot->option) : NULL);
  g_ptr_array_add (self->slots, slot);
  gtk_widget_add_css_class (slot->box, "form-slot");
  gtk_box_append (GTK_BOX (parent), slot->box);
}
