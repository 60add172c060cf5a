#include <adwaita.h>
#include <math.h>

#include "image-canvas-private.h"

#define HANDLE_RADIUS 14
#define LEAST_WIDTH 260
#define LEAST_HEIGHT 180

G_DEFINE_FINAL_TYPE (AssayImageCanvas, assay_image_canvas, GTK_TYPE_WIDGET)

static const GdkRGBA white = { 1, 1, 1, 1 }, shadow = { 0, 0, 0, 0.55F };

static GdkTexture *
paint_frame (const AssayComposition *composition)
{
  const gsize stride = (gsize) composition->width * sizeof (guint32);
  g_autoptr (GBytes) pixels = g_bytes_new_take (assay_composition_paint (composition),
                                                stride * (gsize) composition->height);

  return gdk_memory_texture_new (composition->width, composition->height, GDK_MEMORY_DEFAULT,
                                 pixels, stride);
}

static void
fill (GtkSnapshot *snapshot, const GdkRGBA *colour, double x, double y, double width, double height)
{
  gtk_snapshot_append_color (
      snapshot, colour, &GRAPHENE_RECT_INIT ((float) x, (float) y, (float) width, (float) height));
}

static void
draw_handle (GtkSnapshot *snapshot, float x, float y)
{
  const float reach = HANDLE_RADIUS + 2;
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (x - reach, y - reach, 2 * reach, 2 * reach));

  cairo_translate (cr, x, y);
  cairo_arc (cr, 0, 0, HANDLE_RADIUS, 0, 2 * G_PI);
  gdk_cairo_set_source_rgba (cr, &shadow);
  cairo_stroke_preserve (cr);
  gdk_cairo_set_source_rgba (cr, &white);
  cairo_fill (cr);

  cairo_set_source_rgb (cr, 0.2, 0.2, 0.2);
  for (int side = -1; side <= 1; side += 2)
    {
      cairo_move_to (cr, 3 * side, -5);
      cairo_line_to (cr, 9 * side, 0);
      cairo_line_to (cr, 3 * side, 5);
      cairo_fill (cr);
    }
  cairo_destroy (cr);
}

/* White with a dark edge, to show on any picture. */
static void
draw_divider (const AssayComposition *composition, GtkSnapshot *snapshot)
{
  const double scale = composition->scale, x = assay_composition_get_divider (composition) / scale;
  int top, bottom;

  assay_image_axis_get_span (&composition->viewport.y, composition->viewport.zoom, &top, &bottom);
  fill (snapshot, &shadow, x - 2, top / scale, 4, (bottom - top) / scale);
  fill (snapshot, &white, x - 1, top / scale, 2, (bottom - top) / scale);

  /* It stands low, since the middle is what people zoom into. */
  draw_handle (snapshot, (float) round (x), (float) round ((top + 0.85 * (bottom - top)) / scale));
}

static void
outline (GtkSnapshot *snapshot, const GdkRGBA *colour, double x, double y, double size)
{
  fill (snapshot, colour, x - 1, y - 1, size + 2, 1);
  fill (snapshot, colour, x - 1, y + size, size + 2, 1);
  fill (snapshot, colour, x - 1, y, 1, size);
  fill (snapshot, colour, x + size, y, 1, size);
}

/* Side by side, this shows which pixel of the other pane is meant. */
static void
draw_pointed (AssayImageCanvas *self, GtkSnapshot *snapshot)
{
  const AssayComposition *composition = &self->composition;
  const AssayImageViewport *viewport = &composition->viewport;
  const gboolean twice = assay_composition_shows (composition, ASSAY_IMAGE_SIDE_BY_SIDE);
  const double scale = composition->scale, zoom = viewport->zoom;
  const double size = MAX (round (zoom / scale), 4);
  guint column, row;

  if (!(twice || self->at_centre) || !assay_image_canvas_get_pointed (self, &column, &row))
    return;

  const double x = assay_image_axis_get_origin (&viewport->x, zoom) + (column + 0.5) * zoom;
  const double y = assay_image_axis_get_origin (&viewport->y, zoom) + (row + 0.5) * zoom;

  for (int pane = 0; pane < (twice ? 2 : 1); pane++)
    {
      const int start = assay_composition_find_pane (composition, pane * composition->width);
      const double left = round ((start + x) / scale - size / 2),
                   top = round (y / scale - size / 2);

      outline (snapshot, &shadow, left - 1, top - 1, size + 2);
      outline (snapshot, &white, left, top, size);
    }
}

static void
assay_image_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AssayImageCanvas *self = ASSAY_IMAGE_CANVAS (widget);
  const AssayComposition *composition = &self->composition;

  if (composition->comparison == NULL || composition->viewport.x.pane == 0
      || composition->height == 0)
    return;
  if (self->frame == NULL)
    self->frame = paint_frame (composition);
  gtk_snapshot_append_texture (snapshot, self->frame,
                               &GRAPHENE_RECT_INIT (0, 0, (float) gtk_widget_get_width (widget),
                                                    (float) gtk_widget_get_height (widget)));
  if (assay_composition_shows (composition, ASSAY_IMAGE_DIVIDED))
    draw_divider (composition, snapshot);
  draw_pointed (self, snapshot);
}

static void
lay_out (AssayImageCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  AssayComposition *composition = &self->composition;

  composition->scale = gtk_widget_get_scale_factor (widget);
  composition->width = gtk_widget_get_width (widget) * composition->scale;
  composition->height = gtk_widget_get_height (widget) * composition->scale;
  composition->dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  assay_composition_lay_out (composition);
  g_clear_object (&self->frame);
  gtk_widget_queue_draw (widget);
}

void
assay_image_canvas_refresh (AssayImageCanvas *self)
{
  lay_out (self);
  g_signal_emit_by_name (self, "changed");
}

static gboolean
resized_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  g_signal_emit_by_name (widget, "changed");
  return G_SOURCE_REMOVE;
}

/* Listeners change labels, which must not happen during a layout. */
static void
assay_image_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AssayImageCanvas *self = ASSAY_IMAGE_CANVAS (widget);
  const AssayComposition *composition = &self->composition;

  if (width * composition->scale == composition->width
      && height * composition->scale == composition->height)
    return;
  lay_out (self);
  gtk_widget_add_tick_callback (widget, resized_cb, NULL, NULL);
}

static void
assay_image_canvas_finalize (GObject *object)
{
  AssayImageCanvas *self = ASSAY_IMAGE_CANVAS (object);

  g_clear_pointer (&self->composition.comparison, assay_comparison_unref);
  g_clear_object (&self->frame);
  G_OBJECT_CLASS (assay_image_canvas_parent_class)->finalize (object);
}

static void
assay_image_canvas_class_init (AssayImageCanvasClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = assay_image_canvas_finalize;
  widget_class->snapshot = assay_image_canvas_snapshot;
  widget_class->size_allocate = assay_image_canvas_size_allocate;
  g_signal_new ("changed", ASSAY_TYPE_IMAGE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  assay_image_canvas_install_actions (widget_class);
  gtk_widget_class_set_css_name (widget_class, "imagecanvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
assay_image_canvas_init (AssayImageCanvas *self)
{
  self->composition.divider = 0.5;
  self->pointer_x = self->pointer_y = NAN;
  g_object_set (self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, "width-request",
                LEAST_WIDTH, "height-request", LEAST_HEIGHT, NULL);
  lay_out (self);
  assay_image_canvas_add_gestures (self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (assay_image_canvas_refresh), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (assay_image_canvas_refresh), NULL);
}

AssayComposition *
assay_image_canvas_get_composition (AssayImageCanvas *self)
{
  return &self->composition;
}

gboolean
assay_image_canvas_get_pointed (AssayImageCanvas *self, guint *x, guint *y)
{
  const AssayComposition *composition = &self->composition;
  const AssayImageViewport *viewport = &composition->viewport;

  if (composition->comparison == NULL)
    return FALSE;
  if (self->at_centre)
    return assay_image_viewport_locate (viewport, viewport->x.pane / 2.0, viewport->y.pane / 2.0, x,
                                        y);
  return assay_image_viewport_locate (
      viewport, self->pointer_x - assay_composition_find_pane (composition, self->pointer_x),
      self->pointer_y, x, y);
}
