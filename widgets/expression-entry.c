#include "expression-entry.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "completion.h"
#include "parts.h"
#include "shaping/tokens.h"

#define LIST_WIDTH 260
#define LIST_HEIGHT 220

struct _AssayExpressionEntry
{
  AdwBin parent_instance;

  AssayTable *table;
  AssayCompletion *completion; /* While it is listed. */
  gboolean setting;            /* The text is being changed, and not by typing. */
  guint idle;

  char *fault;
  gssize fault_place;

  GtkWidget *entry, *popover, *list, *fault_label;
};

G_DEFINE_FINAL_TYPE (AssayExpressionEntry, assay_expression_entry, ADW_TYPE_BIN)

static guint edited_signal;

static const char *
get_text (AssayExpressionEntry *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self->entry));
}

/* The token there; at the end of the text, the last character. */
static PangoAttrList *
make_mark (const char *text, glong place)
{
  const glong length = g_utf8_strlen (text, -1);
  const char *start = g_utf8_offset_to_pointer (text, MIN (place, length - 1));
  const char *end = MAX (shaping_read_token (start).end, g_utf8_next_char (start));
  PangoAttrList *list = pango_attr_list_new ();
  PangoAttribute *attributes[] = { pango_attr_underline_new (PANGO_UNDERLINE_ERROR),
                                   pango_attr_background_new (0xe000, 0x1b00, 0x2400),
                                   pango_attr_background_alpha_new (0x5000) };

  for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
    {
      attributes[i]->start_index = start - text;
      attributes[i]->end_index = end - text;
      pango_attr_list_insert (list, attributes[i]);
    }
  return list;
}

static void
show_fault (AssayExpressionEntry *self)
{
  if (self->fault_label == NULL)
    return;

  const char *text = get_text (self), *message = self->completion == NULL ? self->fault : NULL;
  g_autoptr (PangoAttrList) list = message != NULL && self->fault_place >= 0 && *text != '\0'
                                       ? make_mark (text, self->fault_place)
                                       : pango_attr_list_new ();

  gtk_entry_set_attributes (GTK_ENTRY (self->entry), list);
  assay_widget_set_invalid (self->entry, message != NULL);
  assay_label_show (self->fault_label, message);
}

static void
close_list (AssayExpressionEntry *self)
{
  g_clear_handle_id (&self->idle, g_source_remove);
  g_clear_pointer (&self->completion, assay_completion_free);
  if (self->popover != NULL)
    gtk_widget_hide (self->popover);
  show_fault (self);
}

static GtkWidget *
candidate_row_new (const AssayCandidate *candidate)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *name = assay_line_new (candidate->text, NULL);
  const char *kind =
      candidate->column != NULL ? assay_column_describe_kind (candidate->column) : _ ("function");

  gtk_widget_set_hexpand (name, TRUE);
  gtk_box_append (GTK_BOX (box), name);
  if (kind != NULL)
    gtk_box_append (GTK_BOX (box), assay_line_new (kind, "caption dim-label"));
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);
}

static void
select_row (AssayExpressionEntry *self, int index)
{
  const int n = (int) self->completion->candidates->len;
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (GTK_LIST_BOX (self->list), (index + n) % n);

  gtk_list_box_select_row (GTK_LIST_BOX (self->list), row);
  assay_widget_scroll_into_view (GTK_WIDGET (row));
}

/* Puts the list under the start of the name. */
static void
place_list (AssayExpressionEntry *self)
{
  GtkEditable *text = gtk_editable_get_delegate (GTK_EDITABLE (self->entry));
  graphene_rect_t cursor;
  double x = 0, y = 0;

  gtk_text_compute_cursor_extents (GTK_TEXT (text), self->completion->start, &cursor, NULL);
  gtk_widget_translate_coordinates (GTK_WIDGET (text), GTK_WIDGET (self), cursor.origin.x, 0, &x,
                                    &y);
  x = CLAMP (x - 12, 0, MAX (gtk_widget_get_width (GTK_WIDGET (self)) - LIST_WIDTH / 2, 0));
  gtk_popover_set_pointing_to (
      GTK_POPOVER (self->popover),
      &(GdkRectangle){ (int) x, 0, 1, gtk_widget_get_height (GTK_WIDGET (self)) });
}

static gboolean
is_typed (AssayExpressionEntry *self, const AssayCompletion *completion, int index)
{
  g_autofree char *typed = g_utf8_substring (get_text (self), completion->start, completion->end);

  return g_str_equal (typed, g_array_index (completion->candidates, AssayCandidate, index).text);
}

static void
open_list (AssayExpressionEntry *self, gboolean asked)
{
  if (self->table == NULL)
    return;

  g_autoptr (AssayCompletion) completion = assay_completion_new (
      get_text (self), gtk_editable_get_position (GTK_EDITABLE (self->entry)), self->table, asked);
  const GArray *candidates = completion->candidates;

  if (candidates->len == 0 || (candidates->len == 1 && is_typed (self, completion, 0)))
    {
      close_list (self);
      return;
    }
  assay_container_clear (self->list);
  for (guint i = 0; i < candidates->len; i++)
    gtk_list_box_append (GTK_LIST_BOX (self->list),
                         candidate_row_new (&g_array_index (candidates, AssayCandidate, i)));
  g_clear_pointer (&self->completion, assay_completion_free);
  self->completion = g_steal_pointer (&completion);
  select_row (self, 0);
  place_list (self);
  gtk_widget_show (self->popover);
  show_fault (self);
}

static void
take (AssayExpressionEntry *self, GtkListBoxRow *row)
{
  g_autoptr (AssayCompletion) completion = g_steal_pointer (&self->completion);
  GtkEditable *entry = GTK_EDITABLE (self->entry);

  close_list (self);
  if (completion == NULL)
    return;

  const int index = gtk_list_box_row_get_index (row);
  int position = completion->start;

  self->setting = TRUE;
  gtk_editable_delete_text (entry, completion->start, completion->end);
  gtk_editable_insert_text (
      entry, g_array_index (completion->candidates, AssayCandidate, index).text, -1, &position);
  gtk_editable_set_position (entry, position);
  self->setting = FALSE;
  g_signal_emit (self, edited_signal, 0);
}

static void
typed_cb (gpointer data)
{
  AssayExpressionEntry *self = data;

  self->idle = 0;
  if (gtk_widget_is_focus (GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (self->entry)))))
    open_list (self, FALSE);
}

static void
changed_cb (AssayExpressionEntry *self)
{
  if (self->setting)
    return;

  /* The cursor moves after the text has changed. This comes before the next key. */
  g_clear_handle_id (&self->idle, g_source_remove);
  self->idle = g_idle_add_once (typed_cb, self);
  g_source_set_priority (g_main_context_find_source_by_id (NULL, self->idle), G_PRIORITY_HIGH);
  g_signal_emit (self, edited_signal, 0);
}

static void
cursor_moved_cb (AssayExpressionEntry *self)
{
  if (self->idle == 0)
    close_list (self);
}

static gboolean
key_cb (AssayExpressionEntry *self, guint key, guint code, GdkModifierType state)
{
  if (state & gtk_accelerator_get_default_mod_mask ())
    return GDK_EVENT_PROPAGATE;
  if (self->completion == NULL)
    {
      if (key == GDK_KEY_Down)
        open_list (self, TRUE);
      return self->completion != NULL;
    }

  GtkListBoxRow *row = gtk_list_box_get_selected_row (GTK_LIST_BOX (self->list));
  const int index = gtk_list_box_row_get_index (row);

  if (key == GDK_KEY_Down || key == GDK_KEY_Up)
    select_row (self, index + (key == GDK_KEY_Down ? 1 : -1));
  else if (key == GDK_KEY_Escape)
    close_list (self);
  else if (key != GDK_KEY_Tab && key != GDK_KEY_Return && key != GDK_KEY_KP_Enter)
    return GDK_EVENT_PROPAGATE;
  else if (!is_typed (self, self->completion, index))
    take (self, row);
  else
    {
      /* There is nothing to finish, so the key does what it always does. */
      close_list (self);
      return GDK_EVENT_PROPAGATE;
    }
  return GDK_EVENT_STOP;
}

static gboolean
assay_expression_entry_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (ASSAY_EXPRESSION_ENTRY (widget)->entry);
}

static void
assay_expression_entry_dispose (GObject *object)
{
  AssayExpressionEntry *self = ASSAY_EXPRESSION_ENTRY (object);

  g_clear_object (&self->fault_label);
  g_clear_pointer (&self->fault, g_free);
  close_list (self);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  g_clear_pointer (&self->table, assay_table_unref);
  G_OBJECT_CLASS (assay_expression_entry_parent_class)->dispose (object);
}

static void
assay_expression_entry_class_init (AssayExpressionEntryClass *class)
{
  G_OBJECT_CLASS (class)->dispose = assay_expression_entry_dispose;
  GTK_WIDGET_CLASS (class)->grab_focus = assay_expression_entry_grab_focus;
  edited_signal = g_signal_new ("edited", ASSAY_TYPE_EXPRESSION_ENTRY, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);
}

/* It never takes the keyboard, so typing goes on under it. */
static void
make_list (AssayExpressionEntry *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, NULL);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (take), self);

  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy",
                    GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                    LIST_HEIGHT, "width-request", LIST_WIDTH, NULL);

  gtk_widget_add_css_class (scroller, "short");
  self->popover = g_object_new (GTK_TYPE_POPOVER, "child", scroller, "autohide", FALSE, "has-arrow",
                                FALSE, "can-focus", FALSE, "halign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (self->popover, "completion");
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
}

static void
assay_expression_entry_init (AssayExpressionEntry *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *focus = gtk_event_controller_focus_new ();

  self->entry = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 8,
                              "activates-default", TRUE, NULL);
  adw_bin_set_child (ADW_BIN (self), self->entry);
  make_list (self);
  g_signal_connect_swapped (self->entry, "changed", G_CALLBACK (changed_cb), self);
  g_signal_connect_swapped (self->entry, "notify::cursor-position", G_CALLBACK (cursor_moved_cb),
                            self);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (close_list), self);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
}

GtkEntry *
assay_expression_entry_get_entry (AssayExpressionEntry *self)
{
  return GTK_ENTRY (self->entry);
}

void
assay_expression_entry_set_text (AssayExpressionEntry *self, const char *text)
{
  self->setting = TRUE;
  if (assay_editable_follow (GTK_EDITABLE (self->entry), text))
    close_list (self);
  self->setting = FALSE;
}

void
assay_expression_entry_set_table (AssayExpressionEntry *self, const AssayTable *table)
{
  g_autoptr (AssayTable) old = self->table;

  self->table = table != NULL ? assay_table_ref (table) : NULL;
  if (table == NULL)
    close_list (self);
}

void
assay_expression_entry_set_fault (AssayExpressionEntry *self, GtkWidget *label, const char *message,
                                  gssize place)
{
  g_set_object (&self->fault_label, label);
  g_free (self->fault);
  self->fault = g_strdup (message);
  self->fault_place = place;
  show_fault (self);
}
