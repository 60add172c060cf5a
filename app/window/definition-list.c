#include "definition-list.h"

#include <glib/gi18n-lib.h>

#include "expression-entry.h"
#include "parts.h"
#include "shaping-words.h"

#define MESSAGE_CHARACTERS 90

typedef struct
{
  AssayDefinitionList *list;
  guint index;
  GtkWidget *box, *name, *unit, *message;
  AssayExpressionEntry *expression;
} Line;

struct _AssayDefinitionList
{
  GtkBox parent_instance;

  AssayDocument *document;
  GPtrArray *lines;
  gboolean filling; /* The entries are following the document, not the user. */
};

G_DEFINE_FINAL_TYPE (AssayDefinitionList, assay_definition_list, GTK_TYPE_BOX)

static char *
get_text (gpointer entry)
{
  return (char *) gtk_editable_get_text (entry);
}

static void
edited_cb (Line *line)
{
  const AssayDefinition definition = { get_text (line->name), get_text (line->unit),
                                       get_text (
                                           assay_expression_entry_get_entry (line->expression)) };

  if (!line->list->filling)
    assay_document_set_definition (line->list->document, line->index, &definition);
}

static void
remove_cb (Line *line)
{
  assay_document_set_definition (line->list->document, line->index, NULL);
}

static GtkWidget *
add_entry (Line *line, GtkWidget *row, const char *name, const char *label, int characters)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "name", name, "placeholder-text", label,
                                   "width-chars", characters, "max-width-chars", characters, NULL);

  assay_widget_set_accessible_name (entry, label);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (edited_cb), line);
  g_signal_connect_swapped (entry, "activate", G_CALLBACK (gtk_widget_grab_focus),
                            line->expression);
  gtk_box_append (GTK_BOX (row), entry);
  return entry;
}

static void
add_line (AssayDefinitionList *self)
{
  Line *line = g_new (Line, 1);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *remove =
      g_object_new (GTK_TYPE_BUTTON, "name", "remove", "icon-name", "window-close-symbolic",
                    "has-frame", FALSE, "tooltip-text", _ ("Remove Column"), NULL);
  g_autofree char *name = g_strdup_printf ("definition-%u", self->lines->len + 1);

  *line = (Line){ self, self->lines->len,
                  g_object_new (GTK_TYPE_BOX, "name", name, "orientation", GTK_ORIENTATION_VERTICAL,
                                "spacing", 3, NULL),
                  .message = assay_paragraph_new ("", "caption error message"),
                  .expression =
                      g_object_new (ASSAY_TYPE_EXPRESSION_ENTRY, "name", "expression", NULL) };

  /* The scrolled window around the list reckons its height from the natural width. */
  gtk_label_set_max_width_chars (GTK_LABEL (line->message), MESSAGE_CHARACTERS);
  line->name = add_entry (line, row, "name", _ ("Name"), 10);
  line->unit = add_entry (line, row, "unit", _ ("Unit"), 5);

  GtkEntry *entry = assay_expression_entry_get_entry (line->expression);

  gtk_entry_set_placeholder_text (entry, _ ("Expression, such as mass / 1000"));
  assay_widget_set_accessible_name (GTK_WIDGET (entry), _ ("Expression"));
  assay_widget_set_accessible_name (remove, _ ("Remove Column"));
  g_signal_connect_swapped (line->expression, "edited", G_CALLBACK (edited_cb), line);
  g_signal_connect_swapped (line->message, "show", G_CALLBACK (assay_widget_scroll_into_view),
                            line->box);
  g_signal_connect_swapped (remove, "clicked", G_CALLBACK (remove_cb), line);
  gtk_box_append (GTK_BOX (row), gtk_label_new ("="));
  gtk_box_append (GTK_BOX (row), GTK_WIDGET (line->expression));
  gtk_box_append (GTK_BOX (row), remove);
  gtk_box_append (GTK_BOX (line->box), row);
  gtk_box_append (GTK_BOX (line->box), line->message);
  gtk_box_append (GTK_BOX (self), line->box);
  g_ptr_array_add (self->lines, line);
}

static void
fill_line (const Line *line, const AssaySource *source, const AssayComplaint *complaint)
{
  const AssayDefinition *definition = source->definitions->pdata[line->index];
  const gboolean bad = complaint->message != NULL && complaint->index == line->index;

  assay_editable_follow (GTK_EDITABLE (line->name), definition->name);
  assay_editable_follow (GTK_EDITABLE (line->unit), definition->unit);
  assay_expression_entry_set_text (line->expression, definition->expression);
  assay_expression_entry_set_table (line->expression, assay_source_get_columns (source, 0));
  assay_expression_entry_set_fault (line->expression, line->message,
                                    bad ? complaint->message : NULL, complaint->place);
  assay_widget_set_invalid (line->name, bad && !assay_definition_is_named (definition));
}

static void
changed_cb (AssayDefinitionList *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  const guint n = source != NULL && source->preview != NULL ? source->definitions->len : 0;

  while (self->lines->len > n)
    {
      g_autofree Line *last = g_ptr_array_steal_index (self->lines, self->lines->len - 1);

      gtk_box_remove (GTK_BOX (self), last->box);
    }
  while (self->lines->len < n)
    add_line (self);
  gtk_widget_set_visible (GTK_WIDGET (self), n > 0);
  if (n == 0)
    return;

  const AssayComplaint complaint = assay_shaping_find_complaint (self->document, "define");

  self->filling = TRUE;
  for (guint i = 0; i < n; i++)
    fill_line (self->lines->pdata[i], source, &complaint);
  self->filling = FALSE;
  g_free (complaint.message);
}

static void
assay_definition_list_finalize (GObject *object)
{
  g_ptr_array_unref (ASSAY_DEFINITION_LIST (object)->lines);
  G_OBJECT_CLASS (assay_definition_list_parent_class)->finalize (object);
}

static void
assay_definition_list_class_init (AssayDefinitionListClass *class)
{
  G_OBJECT_CLASS (class)->finalize = assay_definition_list_finalize;
}

static void
assay_definition_list_init (AssayDefinitionList *self)
{
  self->lines = g_ptr_array_new_with_free_func (g_free);
}

void
assay_definition_list_bind (AssayDefinitionList *self, AssayDocument *document)
{
  self->document = document;
  assay_document_watch (document, self, NULL, G_CALLBACK (changed_cb));
}

void
assay_definition_list_add (AssayDefinitionList *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  const guint index = source->definitions->len;
  g_autoptr (AssayDefinition) next =
      assay_definitions_make_next (source->definitions, assay_source_get_columns (source, 0));

  assay_document_set_definition (self->document, index, next);

  const Line *line = self->lines->pdata[index];

  gtk_widget_grab_focus (line->name);
  assay_widget_scroll_into_view (line->box);
}
