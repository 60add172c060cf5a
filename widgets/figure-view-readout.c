/* What follows the pointer. These are widgets over the canvas, so moving them repaints no data. */
#include "figure-view-private.h"

#include <glib/gi18n-lib.h>

#include "figure/readout.h"

#define POINTER_OFFSET 16
#define SAMPLE_RING_RADIUS 6

/* After the pointer where there is room, else before it. */
static int
place_beside (double pointer, int size, int room)
{
  const int after = (int) pointer + POINTER_OFFSET;

  return after + size <= room ? after : MAX ((int) pointer - POINTER_OFFSET - size, 0);
}

static gboolean
position_child_cb (GtkOverlay *overlay, GtkWidget *child, GdkRectangle *place, gpointer data)
{
  const AssayFigureView *self = data;
  GtkRequisition size;

  gtk_widget_get_preferred_size (child, NULL, &size);
  if (child == self->outline)
    {
      const AssayRect rect = self->outlined;

      *place = (GdkRectangle){ (int) round (rect.x), (int) round (rect.y),
                               MAX ((int) round (rect.width), size.width),
                               MAX ((int) round (rect.height), size.height) };
    }
  else if (child == self->readout && !isnan (self->pointer.x))
    *place = (GdkRectangle){
      place_beside (self->pointer.x, size.width, gtk_widget_get_width (self->canvas)),
      place_beside (self->pointer.y, size.height, gtk_widget_get_height (self->canvas)),
      size.width,
      size.height,
    };
  else
    return FALSE;
  return TRUE;
}

static void
show_outline (AssayFigureView *self, AssayRect rect, const char *kind)
{
  self->outlined = rect;
  gtk_widget_set_css_classes (self->outline, (const char *[]){ "outline", kind, NULL });
}

/* Along an axis that is not gripped, the box spans the panel. */
static AssayRect
find_box (const AssayFigureView *self, const AssayScene *scene)
{
  const AssayRect area = scene->layout->panels[self->grip.panel].projection.area;
  AssayPoint from = self->gesture_place, to = self->pointer;

  if (!self->grip.x)
    {
      from.x = -INFINITY;
      to.x = INFINITY;
    }
  if (!self->grip.y)
    {
      from.y = -INFINITY;
      to.y = INFINITY;
    }
  return assay_rect_between (from, to, area);
}

void
assay_figure_view_update_readout (AssayFigureView *self)
{
  /* Gestures still report their end while the view is being disposed of. */
  if (self->overlay == NULL)
    return;

  const AssayScene *scene = assay_loader_get_scene (self->loader);
  AssayReadout readout = { 0 };

  /* A new figure may have taken the gripped panel away. */
  if (scene == NULL || self->grip.panel >= scene->layout->n_panels)
    self->gesture = ASSAY_GESTURE_NONE;

  const gboolean is_idle = scene != NULL && self->gesture == ASSAY_GESTURE_NONE;
  const gboolean has_box =
      scene != NULL && (self->gesture == ASSAY_GESTURE_BOX || self->gesture == ASSAY_GESTURE_BRUSH);
  const gboolean on_legend = is_idle && self->is_linked
                             && assay_scene_brush_legend (scene, self->pointer, &(AssayBrush){ 0 });

  if (on_legend)
    readout.text = g_strdup (_ ("Click to select these rows"));
  else if (is_idle)
    readout = assay_scene_read_out (scene, self->pointer);

  if (has_box)
    show_outline (self, find_box (self, scene),
                  self->gesture == ASSAY_GESTURE_BOX ? "box" : "brush");
  else if (readout.has_target && readout.target.width == 0)
    show_outline (self, assay_rect_grow (readout.target, SAMPLE_RING_RADIUS), "sample");
  else if (readout.has_target)
    show_outline (self, assay_rect_grow (readout.target, 1), "cell");

  if (readout.text != NULL)
    gtk_label_set_text (GTK_LABEL (self->readout), readout.text);
  gtk_widget_set_visible (self->readout, readout.text != NULL);
  gtk_widget_set_visible (self->outline, readout.has_target || has_box);
  gtk_widget_set_cursor_from_name (self->canvas, self->gesture == ASSAY_GESTURE_PAN ? "grabbing"
                                                 : on_legend                        ? "pointer"
                                                 : assay_figure_view_is_selecting (self) ? "cell"
                                                 : readout.text != NULL ? "crosshair"
                                                                        : NULL);
  gtk_widget_queue_allocate (self->overlay);
  g_free (readout.text);
}

void
assay_figure_view_add_readout (AssayFigureView *self)
{
  self->outline = g_object_new (GTK_TYPE_BOX, "can-target", FALSE, "accessible-role",
                                GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  self->readout = g_object_new (GTK_TYPE_LABEL, "can-target", FALSE, "ellipsize",
                                PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 44, NULL);
  gtk_widget_set_css_classes (self->readout,
                              (const char *[]){ "readout", "caption", "numeric", NULL });

  gtk_overlay_add_overlay (GTK_OVERLAY (self->overlay), self->outline);
  gtk_overlay_add_overlay (GTK_OVERLAY (self->overlay), self->readout);
  g_signal_connect (self->overlay, "get-child-position", G_CALLBACK (position_child_cb), self);
}
