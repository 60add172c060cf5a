#include "timing-overlay.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "figure/theme.h"
#include "figure/timing-summary.h"
#include "parts.h"

#define BAR_HEIGHT 10
#define SHORTEST_BAR 3
#define SWATCH_SIZE 8

enum
{
  COLUMN_KIND,
  COLUMN_DEVICE,
  COLUMN_BAR,
  COLUMN_TOTAL,
  COLUMN_RATE,
  N_COLUMNS,
};

struct _AssayTimingOverlay
{
  GtkWidget parent_instance;

  AssayTimingSummary summary;

  GtkWidget *grid;
  GtkWidget *cells[ASSAY_MAX_BARS][N_COLUMNS];
  GtkWidget *key_device;
  GtkWidget *swatches[ASSAY_N_PARTS];
  GtkWidget *part_labels[ASSAY_N_PARTS];
  GtkWidget *repeats;
  GtkWidget *verdict;
  GtkWidget *shares;
};

G_DEFINE_FINAL_TYPE (AssayTimingOverlay, assay_timing_overlay, GTK_TYPE_WIDGET)

static void
fill_part (cairo_t *cr, int part, double x, double width, double height)
{
  const AssayTheme *theme =
      assay_theme_get (adw_style_manager_get_dark (adw_style_manager_get_default ()));

  assay_set_colour (cr, assay_timing_part_get_colour (part, theme), 1);
  cairo_rectangle (cr, x, 0, width, height);
  cairo_fill (cr);
}

static void
clip_to_rounded (cairo_t *cr, double width, double height)
{
  const double radius = MIN (2.5, width / 2);

  for (int corner = 0; corner < 4; corner++)
    cairo_arc (cr, corner == 0 || corner == 3 ? width - radius : radius,
               corner < 2 ? height - radius : radius, radius, corner * G_PI_2,
               (corner + 1) * G_PI_2);
  cairo_clip (cr);
}

static void
draw_swatch_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer part)
{
  clip_to_rounded (cr, width, height);
  fill_part (cr, GPOINTER_TO_INT (part), 0, width, height);
}

static void
draw_bar_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const AssayTimingBar *bar = data;
  double length = 0, x = 0;

  for (int i = 0; i < ASSAY_N_PARTS; i++)
    length += bar->lengths[i];
  if (length == 0)
    return;

  const double bar_width = MAX (length * width, SHORTEST_BAR);

  clip_to_rounded (cr, bar_width, height);

  /* Each part runs to the end and the next covers it, which leaves no seams. */
  for (int i = 0; i < ASSAY_N_PARTS; i++)
    {
      if (bar->lengths[i] > 0)
        fill_part (cr, i, x, bar_width - x, height);
      x += bar->lengths[i] / length * bar_width;
    }
}

static char *
describe_part (const AssayTimingBar *bar, int part)
{
  return g_strdup_printf ("%s %s", assay_timing_part_get_name (part),
                          assay_format_duration (bar->seconds[part]).text);
}

static char *
explain_bar (const AssayTimingBar *bar, const char *device)
{
  GString *text = g_string_new (device);

  for (int i = 0; i < ASSAY_N_PARTS; i++)
    if (bar->seconds[i] > 0)
      {
        g_autofree char *part = describe_part (bar, i);

        g_string_append_printf (text, "\n%s", part);
      }
  g_string_append_printf (
      text, "\n\n%s",
      _ ("Measured from data in memory to result in memory. Phases can overlap; "
         "host time is what they leave of the total."));
  return g_string_free (text, FALSE);
}

static void
show_bar (GtkWidget *const *cells, const AssayTimingBar *bar)
{
  g_autofree char *device = assay_timing_describe_device (&bar->best);
  g_autofree char *rate = assay_timing_dup_rate (&bar->best);
  g_autofree char *explanation = explain_bar (bar, device);

  gtk_label_set_text (GTK_LABEL (cells[COLUMN_KIND]), assay_timing_get_kind (&bar->best));
  gtk_label_set_text (GTK_LABEL (cells[COLUMN_DEVICE]), device);
  gtk_label_set_text (GTK_LABEL (cells[COLUMN_TOTAL]),
                      assay_format_duration (bar->best.total_seconds).text);
  gtk_label_set_text (GTK_LABEL (cells[COLUMN_RATE]), rate);
  gtk_accessible_update_property (GTK_ACCESSIBLE (cells[COLUMN_BAR]), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  explanation, -1);
  for (int i = 0; i < N_COLUMNS; i++)
    gtk_widget_set_tooltip_text (cells[i], explanation);
}

/* The key gives the first bar's times, since a fast device's bar is too short to show its parts. */
static void
show_key (AssayTimingOverlay *self)
{
  const AssayTimingBar *first = &self->summary.bars[0];
  g_autofree char *verdict = assay_timing_summary_dup_verdict (&self->summary);

  /* Translators: the time shown is the best of this many runs. */
  g_autofree char *repeats = g_strdup_printf (_ ("Best of %u"), first->repeats);

  for (int i = 0; i < ASSAY_N_PARTS; i++)
    {
      g_autofree char *text = describe_part (first, i);

      gtk_label_set_text (GTK_LABEL (self->part_labels[i]), text);
      gtk_widget_set_visible (gtk_widget_get_parent (self->swatches[i]), first->seconds[i] > 0);
    }

  gtk_widget_set_visible (self->key_device, self->summary.n_bars > 1);
  gtk_label_set_text (GTK_LABEL (self->repeats), repeats);
  gtk_widget_set_visible (self->repeats, first->repeats > 1);
  gtk_label_set_text (GTK_LABEL (self->verdict), verdict != NULL ? verdict : "");
  gtk_widget_set_visible (self->verdict, verdict != NULL);
  gtk_widget_set_css_classes (
      self->verdict,
      (const char *[]){ "caption-heading",
                        self->summary.agreement == ASSAY_DEVICES_DIFFER ? "error" : "success",
                        NULL });
}

static void
show_shares (AssayTimingOverlay *self)
{
  g_autofree char *shares = assay_timing_dup_shares (&self->summary.bars[0].best);

  assay_label_show (self->shares, shares);
  gtk_widget_set_tooltip_text (self->shares, _ ("Each worker’s share of the work"));
}

static void
redraw (AssayTimingOverlay *self)
{
  for (gsize i = 0; i < ASSAY_MAX_BARS; i++)
    gtk_widget_queue_draw (self->cells[i][COLUMN_BAR]);
  for (int i = 0; i < ASSAY_N_PARTS; i++)
    gtk_widget_queue_draw (self->swatches[i]);
}

static GtkWidget *
create_label (gboolean strong, float alignment)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", alignment, NULL);

  gtk_widget_add_css_class (label, strong ? "caption-heading" : "caption");
  gtk_widget_add_css_class (label, "numeric");
  if (!strong)
    gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_END);
  return label;
}

static GtkWidget *
create_area (int width, int height, GtkAccessibleRole role, GtkDrawingAreaDrawFunc draw,
             gpointer data)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", height,
                    "valign", GTK_ALIGN_CENTER, "accessible-role", role, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, data, NULL);
  return area;
}

static void
build_row (AssayTimingOverlay *self, int row)
{
  GtkWidget **cells = self->cells[row];

  cells[COLUMN_KIND] = create_label (TRUE, 0);
  cells[COLUMN_DEVICE] = create_label (FALSE, 0);
  cells[COLUMN_BAR] =
      create_area (60, BAR_HEIGHT, GTK_ACCESSIBLE_ROLE_IMG, draw_bar_cb, &self->summary.bars[row]);
  cells[COLUMN_TOTAL] = create_label (TRUE, 1);
  cells[COLUMN_RATE] = create_label (FALSE, 1);
  gtk_label_set_max_width_chars (GTK_LABEL (cells[COLUMN_DEVICE]), 28);
  gtk_widget_set_hexpand (cells[COLUMN_BAR], TRUE);

  for (int i = 0; i < N_COLUMNS; i++)
    gtk_grid_attach (GTK_GRID (self->grid), cells[i], i, row, 1, 1);
}

static void
build_key (AssayTimingOverlay *self)
{
  GtkWidget *key = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);

  self->key_device = create_label (FALSE, 0);
  gtk_label_set_text (GTK_LABEL (self->key_device), _ ("On the GPU:"));
  gtk_widget_add_css_class (self->key_device, "dim-label");
  gtk_box_append (GTK_BOX (key), self->key_device);

  for (int i = 0; i < ASSAY_N_PARTS; i++)
    {
      GtkWidget *entry = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);

      self->swatches[i] = create_area (SWATCH_SIZE, SWATCH_SIZE, GTK_ACCESSIBLE_ROLE_PRESENTATION,
                                       draw_swatch_cb, GINT_TO_POINTER (i));
      self->part_labels[i] = create_label (FALSE, 0);
      gtk_box_append (GTK_BOX (entry), self->swatches[i]);
      gtk_box_append (GTK_BOX (entry), self->part_labels[i]);
      gtk_box_append (GTK_BOX (key), entry);
    }

  self->repeats = create_label (FALSE, 1);
  gtk_widget_add_css_class (self->repeats, "dim-label");
  gtk_widget_set_hexpand (self->repeats, TRUE);
  gtk_box_append (GTK_BOX (key), self->repeats);
  gtk_grid_attach (GTK_GRID (self->grid), key, 0, ASSAY_MAX_BARS, N_COLUMNS + 1, 1);

  self->verdict = create_label (TRUE, 1);
  gtk_label_set_justify (GTK_LABEL (self->verdict), GTK_JUSTIFY_RIGHT);
  gtk_widget_set_margin_start (self->verdict, 4);
  gtk_grid_attach (GTK_GRID (self->grid), self->verdict, N_COLUMNS, 0, 1, ASSAY_MAX_BARS);
}

static void
assay_timing_overlay_dispose (GObject *object)
{
  g_clear_pointer (&ASSAY_TIMING_OVERLAY (object)->grid, gtk_widget_unparent);
  G_OBJECT_CLASS (assay_timing_overlay_parent_class)->dispose (object);
}

static void
assay_timing_overlay_class_init (AssayTimingOverlayClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = assay_timing_overlay_dispose;
  gtk_widget_class_set_css_name (widget_class, "timingoverlay");
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
assay_timing_overlay_init (AssayTimingOverlay *self)
{
  self->grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 2, NULL);
  gtk_widget_set_parent (self->grid, GTK_WIDGET (self));
  for (gsize row = 0; row < ASSAY_MAX_BARS; row++)
    build_row (self, row);
  build_key (self);
  self->shares = create_label (FALSE, 0);
  gtk_grid_attach (GTK_GRID (self->grid), self->shares, 0, ASSAY_MAX_BARS + 1, N_COLUMNS + 1, 1);

  gtk_widget_hide (GTK_WIDGET (self));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Timings"), -1);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (redraw),
                           self, G_CONNECT_SWAPPED);
}

GtkWidget *
assay_timing_overlay_new (void)
{
  return g_object_new (ASSAY_TYPE_TIMING_OVERLAY, NULL);
}

void
assay_timing_overlay_set_timings (AssayTimingOverlay *self, const AssayTiming *timings, guint n,
                                  AssayAgreement agreement)
{
  g_return_if_fail (ASSAY_IS_TIMING_OVERLAY (self));

  self->summary = assay_timing_summarise (timings, n, agreement);
  for (guint row = 0; row < ASSAY_MAX_BARS; row++)
    {
      if (row < self->summary.n_bars)
        show_bar (self->cells[row], &self->summary.bars[row]);
      for (int i = 0; i < N_COLUMNS; i++)
        gtk_widget_set_visible (self->cells[row][i], row < self->summary.n_bars);
    }
  show_key (self);
  show_shares (self);
  redraw (self);
  gtk_widget_set_visible (GTK_WIDGET (self), n > 0);
}
