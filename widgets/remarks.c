#include "remarks.h"

#include "option-words.h"
#include "parts.h"

/* Taller lists scroll, unless there is room to spare. */
#define MAX_HEIGHT 170

/* A wide table may have a warning for each of thousands of columns. */
#define MAX_LISTED 20

/* GTK tries each label at its least width, and wrapping after every letter is slow. */
#define MIN_TEXT_WIDTH 180

struct _AssayRemarks
{
  AdwBin parent_instance;

  GtkWidget *list;
  int width; /* As last allocated; 0 before. */
};

G_DEFINE_FINAL_TYPE (AssayRemarks, assay_remarks, ADW_TYPE_BIN)

/* A scrolled window does not ask how tall wrapped text is at its width, so this does. A box
 * tries a dozen widths, and laying the text out for each takes longer than a quick run. */
static void
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  const AssayRemarks *self = ASSAY_REMARKS (widget);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    gtk_widget_measure (gtk_widget_get_first_child (widget), orientation, -1, minimum, natural,
                        NULL, NULL);
  else
    {
      gtk_widget_measure (self->list, orientation, self->width > 0 ? self->width : -1, NULL,
                          natural, NULL, NULL);
      *minimum = MIN (*natural, MAX_HEIGHT);
    }
}

/* Its height goes by the width that it was last given, and not by one that is tried. */
static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_CONSTANT_SIZE;
}

static gboolean
measure_again_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  gtk_widget_queue_resize (widget);
  return G_SOURCE_REMOVE;
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AssayRemarks *self = ASSAY_REMARKS (widget);

  if (width != self->width)
    gtk_widget_add_tick_callback (widget, measure_again_cb, NULL, NULL);
  self->width = width;
  gtk_widget_allocate (gtk_widget_get_first_child (widget), width, height, baseline, NULL);
}

static void
assay_remarks_class_init (AssayRemarksClass *class)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (class), "remarks");
}

static void
assay_remarks_init (AssayRemarks *self)
{
  self->list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  GtkWidget *viewport =
      g_object_new (GTK_TYPE_VIEWPORT, "child", self->list, "scroll-to-focus", TRUE, NULL);

  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport,
                                                   "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_widget_set_layout_manager (GTK_WIDGET (self),
                                 gtk_custom_layout_new (get_request_mode, measure, allocate));
  gtk_widget_hide (GTK_WIDGET (self));
}

void
assay_remarks_show (AssayRemarks *self, AssayRemarkKind kind, const char *const *messages, guint n,
                    const AssayPlugin *plugin)
{
  const gboolean warning = kind == ASSAY_REMARK_WARNING;

  assay_container_clear (self->list);
  for (guint i = 0; i < MIN (n, MAX_LISTED); i++)
    {
      g_autofree char *words = assay_message_reword (messages[i], plugin);
      GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
      GtkWidget *text = assay_paragraph_new (words, "caption");
      GtkWidget *icon = gtk_image_new_from_icon_name (warning ? "dialog-warning-symbolic"
                                                              : "help-about-symbolic");

      gtk_widget_set_size_request (text, MIN_TEXT_WIDTH, -1);
      gtk_widget_set_valign (icon, GTK_ALIGN_START);
      gtk_widget_add_css_class (line, warning ? "caution" : "note");
      gtk_box_append (GTK_BOX (line), icon);
      gtk_box_append (GTK_BOX (line), text);
      gtk_box_append (GTK_BOX (self->list), line);
    }
  if (n > MAX_LISTED)
    {
      g_autofree char *rest = g_strdup_printf (
          g_dngettext (NULL, "And %u more", "And %u more", n - MAX_LISTED), n - MAX_LISTED);

      gtk_box_append (GTK_BOX (self->list), assay_line_new (rest, "caption dim-label"));
    }
  gtk_widget_set_visible (GTK_WIDGET (self), n > 0);
}

void
assay_remarks_show_input_warnings (AssayRemarks *self, const AssayInput *input)
{
  const char *const *warnings = assay_input_get_warnings (input);

  assay_remarks_show (self, ASSAY_REMARK_WARNING, warnings, g_strv_length ((char **) warnings),
                      NULL);
}

GtkWidget *
assay_remarks_get_line (AssayRemarks *self, guint index)
{
  GtkWidget *line = gtk_widget_get_first_child (self->list);

  for (guint i = 0; i < index && line != NULL; i++)
    line = gtk_widget_get_next_sibling (line);
  return index < MAX_LISTED ? line : NULL;
}
