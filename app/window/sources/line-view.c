#include "line-view.h"

#include <glib/gi18n-lib.h>

#include "parts.h"

/* The number of a line, and the gap after it. */
#define NUMBER_FORMAT "%4u  "
#define NUMBER_CHARS 6

struct _AssayLineView
{
  GtkBox parent_instance;

  GtkTextBuffer *buffer;
  GtkWidget *pick;
};

G_DEFINE_FINAL_TYPE (AssayLineView, assay_line_view, GTK_TYPE_BOX)

static guint picked_signal;

static guint
get_cursor_line (AssayLineView *self)
{
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &cursor,
                                    gtk_text_buffer_get_insert (self->buffer));
  return gtk_text_iter_get_line (&cursor) + 1;
}

static void
cursor_moved_cb (AssayLineView *self)
{
  g_autofree char *label = g_strdup_printf (_ ("Use Line %u as _Header"), get_cursor_line (self));

  gtk_button_set_label (GTK_BUTTON (self->pick), label);
}

static void
pick_clicked_cb (AssayLineView *self)
{
  g_signal_emit (self, picked_signal, 0, get_cursor_line (self));
}

/* Text that is the same stays, and so does the place in it. */
static void
set_lines (AssayLineView *self, char **lines)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *old = NULL;
  GtkTextIter cursor;
  const guint line = get_cursor_line (self);

  for (guint i = 0; lines[i] != NULL; i++)
    g_string_append_printf (text, "%s" NUMBER_FORMAT "%s", i > 0 ? "\n" : "", i + 1, lines[i]);
  g_object_get (self->buffer, "text", &old, NULL);
  if (g_str_equal (old, text->str))
    return;
  gtk_text_buffer_set_text (self->buffer, text->str, (int) text->len);
  gtk_text_buffer_get_iter_at_line_offset (self->buffer, &cursor, (int) line - 1, NUMBER_CHARS);
  gtk_text_buffer_place_cursor (self->buffer, &cursor);
}

static void
mark_lines (AssayLineView *self, const AssayTextFacts *facts)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_all_tags (self->buffer, &start, &end);
  for (int i = 0; i < gtk_text_buffer_get_line_count (self->buffer); i++)
    {
      const gsize line = (gsize) i + 1;
      const gboolean is_skipped =
          line < (facts->header_line > 0 ? facts->header_line : facts->first_data_line);

      gtk_text_buffer_get_iter_at_line (self->buffer, &start, i);
      gtk_text_buffer_get_iter_at_line_offset (self->buffer, &end, i,
                                               is_skipped ? G_MAXINT : NUMBER_CHARS);
      gtk_text_buffer_apply_tag_by_name (self->buffer, "dim", &start, &end);
      gtk_text_iter_forward_line (&end);
      if (line == facts->header_line)
        gtk_text_buffer_apply_tag_by_name (self->buffer, "header", &start, &end);
    }
}

static void
assay_line_view_class_init (AssayLineViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  picked_signal = g_signal_new ("header-picked", ASSAY_TYPE_LINE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("line-view"));
  gtk_widget_class_bind_template_child (widget_class, AssayLineView, buffer);
  gtk_widget_class_bind_template_child (widget_class, AssayLineView, pick);
  gtk_widget_class_bind_template_callback (widget_class, cursor_moved_cb);
  gtk_widget_class_bind_template_callback (widget_class, pick_clicked_cb);
}

static void
assay_line_view_init (AssayLineView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* These colours suit a light and a dark background. */
  gtk_text_buffer_create_tag (self->buffer, "dim", "foreground", "#8a8a8a", NULL);
  gtk_text_buffer_create_tag (self->buffer, "header", "weight", PANGO_WEIGHT_BOLD,
                              "paragraph-background", "rgba(53,132,228,0.22)", NULL);
  cursor_moved_cb (self);
}

void
assay_line_view_show (AssayLineView *self, const AssayGlance *glance)
{
  gtk_widget_set_visible (GTK_WIDGET (self), glance->lines != NULL);
  if (glance->lines == NULL)
    return;
  gtk_widget_set_visible (self->pick, g_strv_contains (glance->options, "header"));
  set_lines (self, glance->lines);
  mark_lines (self, glance->input != NULL ? assay_input_get_text_facts (glance->input)
                                          : &(AssayTextFacts){ 0 });
}
