#include "column-picker.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/format.h"
#include "option-words.h"
#include "parts.h"

/* A table may have thousands of columns, so rows are made as scrolling nears them. */
#define ROWS_AT_ONCE 60
#define MAX_WITHOUT_SEARCH 12
#define MAX_NAMED 3

/* A list that can be no longer than this is always named in full: the parts of a time, say. */
#define MAX_SHORT_LIST 6

struct _AssayColumnPicker
{
  AdwBin parent_instance;

  AssayTable *table;
  gboolean several, many, is_short, any_type, unset_is_all;
  gboolean implied; /* The option has no value, and `picked` is what that stands for. */
  const char *none;
  GArray *picked;  /* Column indices, as guint. */
  GArray *matches; /* Likewise, of the search. */
  guint listed;    /* How many of those have rows. */

  const AssayPlugin *plugin;  /* Which translates the keywords. */
  const AssayChoice *choices; /* Keywords that stand for columns, or NULL. */
  const AssayChoice *keyword; /* Picked instead of columns, or NULL. */

  GtkWidget *button, *summary, *search, *bulk, *list, *footnote;
  GtkAdjustment *scroll;
};

G_DEFINE_FINAL_TYPE (AssayColumnPicker, assay_column_picker, ADW_TYPE_BIN)

static guint edited_signal;

static const char *
get_name (AssayColumnPicker *self, guint index)
{
  return assay_column_get_name (assay_table_get_column (self->table, index));
}

static const AssayChoice *
find_keyword (AssayColumnPicker *self, const char *text)
{
  for (const AssayChoice *choice = self->choices; choice && choice->name != NULL; choice++)
    if (g_ascii_strcasecmp (choice->name, text) == 0)
      return choice;
  return NULL;
}

/* By name, unless the name would not read back as this column. */
static void
append_as_typed (AssayColumnPicker *self, guint index, GString *text)
{
  const char *name = get_name (self, index);

  if (*name != '\0' && strchr (name, ',') == NULL && find_keyword (self, name) == NULL
      && assay_table_find (self->table, name, NULL) == assay_table_get_column (self->table, index))
    g_string_append (text, name);
  else
    g_string_append_printf (text, "%u", index + 1);
}

static char *
summarise (AssayColumnPicker *self)
{
  const guint n = self->picked->len;

  if (self->keyword != NULL)
    return g_strdup (assay_option_translate (self->plugin, self->keyword->label));
  if (n == 0 || self->implied)
    return g_strdup (self->none != NULL ? self->none : _ ("Choose…"));
  if (n > MAX_NAMED && !self->is_short)
    /* Translators: how many columns are picked, and how many there are. */
    return g_strdup_printf (_ ("%s of %s"), assay_format_count (n).text,
                            assay_format_count (assay_table_get_n_columns (self->table)).text);

  GString *names = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            get_name (self, g_array_index (self->picked, guint, i)));
  return g_string_free (names, FALSE);
}

static void
show_summary (AssayColumnPicker *self)
{
  g_autofree char *summary = summarise (self);

  gtk_label_set_text (GTK_LABEL (self->summary), summary);
}

static void
announce (AssayColumnPicker *self)
{
  g_autoptr (GString) text = g_string_new (self->keyword != NULL ? self->keyword->name : NULL);

  for (guint i = 0; i < self->picked->len; i++)
    {
      if (i > 0)
        g_string_append_c (text, ',');
      append_as_typed (self, g_array_index (self->picked, guint, i), text);
    }
  self->implied = FALSE;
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

/* Rows and check boxes carry their column's position from 1; other rows have 0. */
static guint
get_position (gpointer widget)
{
  return GPOINTER_TO_UINT (g_object_get_data (widget, "position"));
}

static gboolean
is_picked (AssayColumnPicker *self, guint index)
{
  return find_picked (self, index) < self->picked->len;
}

static gboolean
suits (AssayColumnPicker *self, guint index)
{
  return self->any_type
         || assay_column_get_type (assay_table_get_column (self->table, index))
                != ASSAY_COLUMN_TEXT;
}

/* FALSE if it was so already. */
static gboolean
set_picked (AssayColumnPicker *self, guint index, gboolean picked)
{
  if (picked == is_picked (self, index))
    return FALSE;
  self->keyword = NULL;
  if (picked)
    g_array_append_val (self->picked, index);
  else
    g_array_remove_index (self->picked, find_picked (self, index));
  return TRUE;
}

static void
toggled_cb (AssayColumnPicker *self, GtkCheckButton *check)
{
  if (set_picked (self, get_position (check) - 1, gtk_check_button_get_active (check)))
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
          is_picked (self, get_position (row) - 1));
}

static void
pick_matches (AssayColumnPicker *self, gboolean picked)
{
  for (guint i = 0; i < self->matches->len; i++)
    {
      const guint index = g_array_index (self->matches, guint, i);

      if (!picked || suits (self, index))
        set_picked (self, index, picked);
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
      set_picked (self, index, !is_picked (self, index));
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
  const gboolean picked = is_picked (self, index);
  const char *kind = assay_column_describe_kind (column);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  /* One that will not do can still be picked, since its refusal says why it was read as text. */
  GtkWidget *name =
      assay_line_new (get_name (self, index), suits (self, index) ? NULL : "dim-label");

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
      g_autofree char *name = g_utf8_casefold (get_name (self, i), -1);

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

/* So that leaving one column out is one click. */
static void
pick_implied (AssayColumnPicker *self)
{
  self->implied = TRUE;
  for (guint i = 0; i < assay_table_get_n_columns (self->table); i++)
    {
      const AssayColumnType type = assay_column_get_type (assay_table_get_column (self->table, i));

      if (type == ASSAY_COLUMN_NUMBER || type == ASSAY_COLUMN_COUNT)
        g_array_append_val (self->picked, i);
    }
}

static void
opening_cb (GtkMenuButton *button, gpointer data)
{
  AssayColumnPicker *self = data;

  if (self->unset_is_all && self->picked->len == 0)
    pick_implied (self);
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

/* By the engine's parser, so that what is ticked is what a run takes. */
static void
pick_as_typed (AssayColumnPicker *self, const char *text)
{
  const AssayOption options[] = {
    { "columns", .type = ASSAY_OPTION_COLUMNS, .initial = text, .any_type = TRUE },
    { NULL },
  };
  g_autoptr (AssayArguments) arguments = assay_arguments_new (
      options, sizeof (AssayColumns), NULL, (const AssayTable *[]){ self->table }, 1, NULL);

  if (arguments == NULL)
    return;

  const AssayColumns *columns = assay_arguments_get (arguments);

  for (gsize k = 0; k < columns->n; k++)
    for (guint i = 0; i < assay_table_get_n_columns (self->table); i++)
      if (assay_table_get_column (self->table, i) == columns->items[k])
        {
          set_picked (self, i, TRUE);
          break;
        }
}

GtkWidget *
assay_column_picker_new (const AssayTable *table, const AssayOption *option,
                         const AssayPlugin *plugin, const char *none, const char *text)
{
  AssayColumnPicker *self = g_object_new (ASSAY_TYPE_COLUMN_PICKER, NULL);
  const guint n_columns = assay_table_get_n_columns (table);

  self->table = assay_table_ref (table);
  self->several = option->max_items != 1;
  self->many = option->max_items == 0 || option->max_items > MAX_NAMED;
  self->is_short = option->max_items > 0 && option->max_items <= MAX_SHORT_LIST;
  self->any_type = option->any_type;
  self->unset_is_all = option->unset_is_all;
  self->none = none;
  self->plugin = plugin;
  self->choices = option->choices;
  self->keyword = text != NULL ? find_keyword (self, text) : NULL;
  if (self->keyword == NULL)
    pick_as_typed (self, text);
  gtk_widget_set_visible (self->bulk, self->many && !self->is_short);
  gtk_widget_set_visible (self->search, n_columns > MAX_WITHOUT_SEARCH);
  show_summary (self);
  return GTK_WIDGET (self);
}
