/* The button, and its list of columns. */
#include "column-picker-private.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/format.h"
#include "option-words.h"
#include "parts.h"

/* A table may have thousands of columns, so rows are made as scrolling nears them. */
#define ROWS_AT_ONCE 60
#define MAX_WITHOUT_SEARCH 12

/* A list that can be no longer than this is always named in full: the parts of a time, say. */
#define MAX_SHORT_LIST 6

G_DEFINE_FINAL_TYPE (AssayColumnPicker, assay_column_picker, ADW_TYPE_BIN)

static guint edited_signal;

static void
show_summary (AssayColumnPicker *self)
{
  g_autofree char *summary = assay_column_picker_summarise (self);

  gtk_label_set_text (GTK_LABEL (self->summary), summary);
}

static void
announce (AssayColumnPicker *self)
{
  g_autofree char *text = assay_column_picker_dup_text (self);

  self->implied = FALSE;
  show_summary (self);
  g_signal_emit (self, edited_signal, 0, text);
}

/* Rows and check boxes carry their column's position from 1; other rows have 0. */
static guint
get_position (gpointer widget)
{
  return GPOINTER_TO_UINT (g_object_get_data (widget, "position"));
}

static gboolean
suits (AssayColumnPicker *self, guint index)
{
  return self->any_type
         || assay_column_get_type (assay_table_get_column (self->table, index))
                != ASSAY_COLUMN_TEXT;
}

static void
toggled_cb (AssayColumnPicker *self, GtkCheckButton *check)
{
  if (assay_column_picker_set_picked (self, get_position (check) - 1,
                                      gtk_check_button_get_active (check)))
    announce (self);
}

static void
show_ticks (AssayColumnPicker *self)
{
  for (GtkWidget *row = gtk_widget_get_first_child (self->list); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if (get_position (row) > 0)
      gtk_check_button_set_active (
          GTK_CHECK_BUTTON (gtk_widget_get_first_child (gtk_widget_get_first_child (row))),
          assay_column_picker_is_picked (self, get_position (row) - 1));
}

static void
pick_matches (AssayColumnPicker *self, gboolean picked)
{
  for (guint i = 0; i < self->matches->len; i++)
    {
      const guint index = g_array_index (self->matches, guint, i);

      if (!picked || suits (self, index))
        assay_column_picker_set_picked (self, index, picked);
    }
  show_ticks (self);
  announce (self);
}

static void
all_clicked_cb (AssayColumnPicker *self)
{
  pick_matches (self, TRUE);
}

static void
none_clicked_cb (AssayColumnPicker *self)
{
  pick_matches (self, FALSE);
}

static void
row_activated_cb (AssayColumnPicker *self, GtkListBoxRow *row)
{
  const guint index = get_position (row) - 1;

  self->keyword = g_object_get_data (G_OBJECT (row), "keyword");

  /* A click beside a check box must not throw a long choice away. */
  if (self->many && self->picked->len > 1 && get_position (row) > 0)
    {
      assay_column_picker_set_picked (self, index, !assay_column_picker_is_picked (self, index));
      show_ticks (self);
    }
  else
    {
      g_array_set_size (self->picked, 0);
      if (get_position (row) > 0)
        g_array_append_val (self->picked, index);
      gtk_menu_button_popdown (GTK_MENU_BUTTON (self->button));
    }
  announce (self);
}

static GtkWidget *
column_line_new (AssayColumnPicker *self, guint index)
{
  const AssayColumn *column = assay_table_get_column (self->table, index);
  const gboolean picked = assay_column_picker_is_picked (self, index);
  const char *kind = assay_column_describe_kind (column);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  /* One that will not do can still be picked, since its refusal says why it was read as text. */
  GtkWidget *name = assay_line_new (assay_column_picker_get_name (self, index),
                                    suits (self, index) ? NULL : "dim-label");

  if (self->several)
    {
      GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "active", picked, NULL);

      assay_widget_set_accessible_name (check, assay_column_picker_get_name (self, index));
      g_object_set_data (G_OBJECT (check), "position", GUINT_TO_POINTER (index + 1));
      g_signal_connect_swapped (check, "toggled", G_CALLBACK (toggled_cb), self);
      gtk_box_append (GTK_BOX (box), check);
    }
  gtk_widget_set_hexpand (name, TRUE);
  gtk_box_append (GTK_BOX (box), name);
  if (kind != NULL)
    gtk_box_append (GTK_BOX (box), assay_line_new (kind, "caption dim-label"));
  if (picked && !self->several)
    gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name ("object-select-symbolic"));
  return box;
}

static GObject *
append_row (AssayColumnPicker *self, GtkWidget *child, guint position)
{
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", child, NULL);

  g_object_set_data (G_OBJECT (row), "position", GUINT_TO_POINTER (position));
  gtk_list_box_append (GTK_LIST_BOX (self->list), row);
  return G_OBJECT (row);
}

static void
append_keywords (AssayColumnPicker *self)
{
  for (const AssayChoice *choice = self->choices; choice && choice->name != NULL; choice++)
    {
      GtkWidget *line = assay_line_new (assay_option_translate (self->plugin, choice->label), NULL);

      g_object_set_data (append_row (self, line, 0), "keyword", (gpointer) choice);
    }
}

static void
list_more (AssayColumnPicker *self)
{
  const guint end = MIN (self->listed + ROWS_AT_ONCE, self->matches->len);

  for (; self->listed < end; self->listed++)
    {
      const guint index = g_array_index (self->matches, guint, self->listed);

      append_row (self, column_line_new (self, index), index + 1);
    }
}

static void
scrolled_cb (AssayColumnPicker *self)
{
  const double value = gtk_adjustment_get_value (self->scroll);

  if (value > 0
      && value + 2 * gtk_adjustment_get_page_size (self->scroll)
             >= gtk_adjustment_get_upper (self->scroll))
    list_more (self);
}

static void
fill_list (AssayColumnPicker *self)
{
  g_autofree char *wanted =
      g_utf8_casefold (gtk_editable_get_text (GTK_EDITABLE (self->search)), -1);

  g_array_set_size (self->matches, 0);
  self->listed = 0;
  assay_container_clear (self->list);
  gtk_adjustment_set_value (self->scroll, 0);
  if (self->none != NULL && *wanted == '\0')
    append_row (self, assay_line_new (self->none, NULL), 0);
  if (*wanted == '\0')
    append_keywords (self);
  for (guint i = 0; i < assay_table_get_n_columns (self->table); i++)
    {
      g_autofree char *name = g_utf8_casefold (assay_column_picker_get_name (self, i), -1);

      if (strstr (name, wanted) != NULL)
        g_array_append_val (self->matches, i);
    }
  list_more (self);

  const guint n = self->matches->len;
  g_autofree char *count = g_strdup_printf (
      g_dngettext (NULL, "%s column matches", "%s columns match", n), assay_format_count (n).text);

  assay_label_show (self->footnote, *wanted != '\0' ? count : NULL);
}

static void
search_activated_cb (AssayColumnPicker *self)
{
  GtkListBoxRow *first = gtk_list_box_get_row_at_index (GTK_LIST_BOX (self->list), 0);

  if (first != NULL)
    row_activated_cb (self, first);
}

static void
opening_cb (GtkMenuButton *button, gpointer data)
{
  AssayColumnPicker *self = data;

  if (self->unset_is_all && self->picked->len == 0)
    assay_column_picker_pick_implied (self);
  gtk_editable_set_text (GTK_EDITABLE (self->search), "");
  fill_list (self);
}

static void
assay_column_picker_finalize (GObject *object)
{
  AssayColumnPicker *self = ASSAY_COLUMN_PICKER (object);

  assay_table_unref (self->table);
  g_array_unref (self->picked);
  g_array_unref (self->matches);
  G_OBJECT_CLASS (assay_column_picker_parent_class)->finalize (object);
}

static void
assay_column_picker_class_init (AssayColumnPickerClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = assay_column_picker_finalize;
  edited_signal = g_signal_new ("edited", ASSAY_TYPE_COLUMN_PICKER, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("column-picker"));
  gtk_widget_class_bind_template_child (widget_class, AssayColumnPicker, button);
  gtk_widget_class_bind_template_child (widget_class, AssayColumnPicker, summary);
  gtk_widget_class_bind_template_child (widget_class, AssayColumnPicker, search);
  gtk_widget_class_bind_template_child (widget_class, AssayColumnPicker, bulk);
  gtk_widget_class_bind_template_child (widget_class, AssayColumnPicker, scroll);
  gtk_widget_class_bind_template_child (widget_class, AssayColumnPicker, list);
  gtk_widget_class_bind_template_child (widget_class, AssayColumnPicker, footnote);
  gtk_widget_class_bind_template_callback (widget_class, fill_list);
  gtk_widget_class_bind_template_callback (widget_class, scrolled_cb);
  gtk_widget_class_bind_template_callback (widget_class, all_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, none_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, search_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
}

static void
assay_column_picker_init (AssayColumnPicker *self)
{
  self->picked = g_array_new (FALSE, FALSE, sizeof (guint));
  self->matches = g_array_new (FALSE, FALSE, sizeof (guint));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (self->button), opening_cb, self, NULL);

  /* A menu button centres its child; this one should look like a drop-down. */
  gtk_widget_set_halign (gtk_widget_get_parent (gtk_widget_get_parent (self->summary)),
                         GTK_ALIGN_FILL);
}

GtkWidget *
assay_column_picker_new (const AssayTable *table, const AssayOption *option,
                         const AssayPlugin *plugin, const char *none, const char *text)
{
  AssayColumnPicker *self = g_object_new (ASSAY_TYPE_COLUMN_PICKER, NULL);
  const guint n_columns = assay_table_get_n_columns (table);

  self->table = assay_table_ref (table);
  self->several = option->max_items != 1;
  self->many = option->max_items == 0 || option->max_items > ASSAY_MOST_NAMED_COLUMNS;
  self->is_short = option->max_items > 0 && option->max_items <= MAX_SHORT_LIST;
  self->any_type = option->any_type;
  self->unset_is_all = option->unset_is_all;
  self->none = none;
  self->plugin = plugin;
  self->choices = option->choices;
  assay_column_picker_pick_as_typed (self, text);
  gtk_widget_set_visible (self->bulk, self->many && !self->is_short);
  gtk_widget_set_visible (self->search, n_columns > MAX_WITHOUT_SEARCH);
  show_summary (self);
  return GTK_WIDGET (self);
}
