#include "column-picker.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/format.h"
#include "parts.h"

/* A table may have thousands of columns; searching reaches those that are not listed. */
#define MAX_LISTED 100
#define MAX_WITHOUT_SEARCH 12

struct _AssayColumnPicker
{
  AdwBin parent_instance;

  AssayTable *table;
  gboolean several, any_type;
  const char *none;
  GArray *picked; /* Column indices, as guint. */

  GtkWidget *button, *summary, *search, *list, *footnote;
};

G_DEFINE_FINAL_TYPE (AssayColumnPicker, assay_column_picker, ADW_TYPE_BIN)

static guint edited_signal;

static const char *
get_name (AssayColumnPicker *self, guint index)
{
  return assay_column_get_name (assay_table_get_column (self->table, index));
}

/* By name, unless the name would not read back as this column. */
static void
append_as_typed (AssayColumnPicker *self, guint index, GString *text)
{
  const char *name = get_name (self, index);

  if (*name != '\0' && strchr (name, ',') == NULL
      && assay_table_find (self->table, name, NULL) == assay_table_get_column (self->table, index))
    g_string_append (text, name);
  else
    g_string_append_printf (text, "%u", index + 1);
}

static void
show_summary (AssayColumnPicker *self)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < self->picked->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            get_name (self, g_array_index (self->picked, guint, i)));
  if (self->picked->len == 0)
    g_string_assign (names, self->none != NULL ? self->none : _ ("Choose…"));
  gtk_label_set_text (GTK_LABEL (self->summary), names->str);
}

static void
announce (AssayColumnPicker *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < self->picked->len; i++)
    {
      if (i > 0)
        g_string_append_c (text, ',');
      append_as_typed (self, g_array_index (self->picked, guint, i), text);
    }
  show_summary (self);
  g_signal_emit (self, edited_signal, 0, text->str);
}

/* The place of a column among those picked, or their number if it is not. */
static guint
find_picked (AssayColumnPicker *self, guint index)
{
  guint place = 0;

  while (place < self->picked->len && g_array_index (self->picked, guint, place) != index)
    place++;
  return place;
}

/* Rows and check boxes carry their column's position from 1; the row for none has 0. */
static guint
get_position (gpointer widget)
{
  return GPOINTER_TO_UINT (g_object_get_data (widget, "position"));
}

static void
toggled_cb (AssayColumnPicker *self, GtkCheckButton *check)
{
  const guint index = get_position (check) - 1;

  if (gtk_check_button_get_active (check))
    g_array_append_val (self->picked, index);
  else
    g_array_remove_index (self->picked, find_picked (self, index));
  announce (self);
}

static void
row_activated_cb (AssayColumnPicker *self, GtkListBoxRow *row)
{
  const guint index = get_position (row) - 1;

  g_array_set_size (self->picked, 0);
  if (get_position (row) > 0)
    g_array_append_val (self->picked, index);
  gtk_menu_button_popdown (GTK_MENU_BUTTON (self->button));
  announce (self);
}

static GtkWidget *
column_line_new (AssayColumnPicker *self, guint index)
{
  const AssayColumn *column = assay_table_get_column (self->table, index);
  const AssayColumnType type = assay_column_get_type (column);
  const gboolean picked = find_picked (self, index) < self->picked->len;
  const char *kind = type == ASSAY_COLUMN_TEXT   ? _ ("text")
                     : type == ASSAY_COLUMN_TIME ? _ ("time")
                                                 : assay_column_get_unit (column);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  /* One that will not do can still be picked, since its refusal says why it was read as text. */
  const gboolean suits = self->any_type || type != ASSAY_COLUMN_TEXT;
  GtkWidget *name = assay_line_new (get_name (self, index), suits ? NULL : "dim-label");

  if (self->several)
    {
      GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "active", picked, NULL);

      assay_widget_set_accessible_name (check, get_name (self, index));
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

static void
append_row (AssayColumnPicker *self, GtkWidget *child, guint position)
{
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", child, NULL);

  g_object_set_data (G_OBJECT (row), "position", GUINT_TO_POINTER (position));
  gtk_list_box_append (GTK_LIST_BOX (self->list), row);
}

static void
fill_list (AssayColumnPicker *self)
{
  g_autofree char *wanted =
      g_utf8_casefold (gtk_editable_get_text (GTK_EDITABLE (self->search)), -1);
  g_autofree char *footnote = NULL;
  guint matches = 0;

  assay_container_clear (self->list);
  if (self->none != NULL && *wanted == '\0')
    append_row (self, assay_line_new (self->none, NULL), 0);
  for (guint i = 0; i < assay_table_get_n_columns (self->table); i++)
    {
      g_autofree char *name = g_utf8_casefold (get_name (self, i), -1);

      if (strstr (name, wanted) != NULL && ++matches <= MAX_LISTED)
        append_row (self, column_line_new (self, i), i + 1);
    }

  if (matches > MAX_LISTED)
    footnote = g_strdup_printf (_ ("Search to reach all %s"), assay_format_count (matches).text);
  else if (matches == 0)
    footnote = g_strdup (_ ("No column matches"));
  else if (self->several)
    footnote = g_strdup (_ ("Tick boxes to use several"));
  assay_label_show (self->footnote, footnote);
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

  gtk_editable_set_text (GTK_EDITABLE (self->search), "");
  fill_list (self);
}

static void
assay_column_picker_finalize (GObject *object)
{
  AssayColumnPicker *self = ASSAY_COLUMN_PICKER (object);

  assay_table_unref (self->table);
  g_array_unref (self->picked);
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
  gtk_widget_class_bind_template_child (widget_class, AssayColumnPicker, list);
  gtk_widget_class_bind_template_child (widget_class, AssayColumnPicker, footnote);
  gtk_widget_class_bind_template_callback (widget_class, fill_list);
  gtk_widget_class_bind_template_callback (widget_class, search_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
}

static void
assay_column_picker_init (AssayColumnPicker *self)
{
  self->picked = g_array_new (FALSE, FALSE, sizeof (guint));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (self->button), opening_cb, self, NULL);

  /* A menu button centres its child; this one should look like a drop-down. */
  gtk_widget_set_halign (gtk_widget_get_parent (gtk_widget_get_parent (self->summary)),
                         GTK_ALIGN_FILL);
}

GtkWidget *
assay_column_picker_new (const AssayTable *table, const AssayOption *option, const char *none,
                         const char *text)
{
  AssayColumnPicker *self = g_object_new (ASSAY_TYPE_COLUMN_PICKER, NULL);
  g_auto (GStrv) names = g_strsplit (text != NULL ? text : "", ",", -1);
  const guint n_columns = assay_table_get_n_columns (table);

  self->table = assay_table_ref (table);
  self->several = option->max_items != 1;
  self->any_type = option->any_type;
  self->none = none;
  for (char **name = names; *name != NULL; name++)
    {
      const AssayColumn *column = assay_table_find (table, *name, NULL);

      for (guint i = 0; i < n_columns; i++)
        if (assay_table_get_column (table, i) == column)
          g_array_append_val (self->picked, i);
    }
  gtk_widget_set_visible (self->search, n_columns > MAX_WITHOUT_SEARCH);
  show_summary (self);
  return GTK_WIDGET (self);
}
