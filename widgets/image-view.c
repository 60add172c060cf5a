#include "image-view.h"

#include <glib/gi18n-lib.h>

#include "image-canvas.h"
#include "image/image-words.h"
#include "image/samples.h"
#include "levels-button.h"
#include "parts.h"
#include "timing-overlay.h"

/* A tag is hidden when the divider is this near its end. */
#define TAG_ROOM 0.06

struct _AssayImageView
{
  GtkBox parent_instance;

  AssayStack *original, *before, *after; /* There may be no `after`, or none of them. */
  guint white_level;
  gboolean levels_are_due; /* The next comparison is to suggest them. */

  /* One comparison is made at a time, and finished, so that a stream of results yields pictures. */
  AssayProgress *making; /* Or NULL. */
  gboolean outdated;     /* Another must follow it. */

  AssayTimingOverlay *timings;
  AssayImageCanvas *canvas;
  AssayLevelsButton *levels;
  GtkAdjustment *page;
  GtkWidget *before_tag, *after_tag, *changes_tag, *mark, *failure, *spinner;
  GtkWidget *readout, *stretch, *pager, *page_count, *zoom, *zoom_in, *zoom_out;
};

G_DEFINE_FINAL_TYPE (AssayImageView, assay_image_view, GTK_TYPE_BOX)

static AssayComposition *
get_composition (AssayImageView *self)
{
  return assay_image_canvas_get_composition (self->canvas);
}

/* The words around the canvas */

static gboolean
is_stretched (const AssayComposition *composition)
{
  return composition->comparison != NULL
         && composition->levels.white - composition->levels.black
                < assay_depth_full_scale (composition->comparison->shape.depth);
}

static void
show_readout (AssayImageView *self)
{
  const AssayComparison *comparison = get_composition (self)->comparison;
  g_autofree char *text = NULL;
  guint x, y;
  const gboolean pointing = assay_image_canvas_get_pointed (self->canvas, &x, &y);

  /* A pixel's samples need all the room. */
  gtk_widget_set_visible (self->stretch, !pointing && is_stretched (get_composition (self)));
  if (pointing)
    text = assay_comparison_describe_pixel (comparison, x, y);
  else if (comparison != NULL)
    text = assay_shape_describe (&comparison->shape);
  gtk_label_set_text (GTK_LABEL (self->readout), text != NULL ? text : "");
  if (pointing || text == NULL)
    return;

  g_autofree char *name = g_strdup_printf (_ ("%s: %s"), _ ("Image"), text);

  assay_widget_set_accessible_name (GTK_WIDGET (self->canvas), name);
}

static void
show_tags (AssayImageView *self)
{
  const AssayComposition *composition = get_composition (self);
  const gboolean beside = assay_composition_shows (composition, ASSAY_IMAGE_SIDE_BY_SIDE);
  const gboolean divided = assay_composition_shows (composition, ASSAY_IMAGE_DIVIDED);

  gtk_widget_set_visible (self->before_tag, beside || (divided && composition->divider > TAG_ROOM));
  gtk_widget_set_visible (self->after_tag,
                          beside || (divided && composition->divider < 1 - TAG_ROOM));
  gtk_widget_set_visible (self->changes_tag,
                          assay_composition_shows (composition, ASSAY_IMAGE_CHANGES));
  gtk_widget_queue_draw (self->mark);
}

static void
canvas_changed_cb (AssayImageView *self)
{
  const AssayImageViewport *viewport = &get_composition (self)->viewport;
  g_autofree char *zoom = assay_zoom_describe (viewport->zoom);

  gtk_label_set_text (GTK_LABEL (self->zoom), get_composition (self)->comparison ? zoom : "");
  gtk_widget_set_sensitive (self->zoom_in, viewport->zoom < ASSAY_IMAGE_MAX_ZOOM);
  gtk_widget_set_sensitive (self->zoom_out,
                            assay_image_viewport_next_zoom (viewport, -1) < viewport->zoom);
  show_readout (self);
  show_tags (self);
}

static void
draw_mark_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer self)
{
  const guint32 mark = assay_composition_get_mark (get_composition (self));

  cairo_set_source_rgb (cr, (mark >> 16 & 0xFF) / 255.0, (mark >> 8 & 0xFF) / 255.0,
                        (mark & 0xFF) / 255.0);
  cairo_paint (cr);
}

/* A picture that is not shown as it is stored says so. */
static void
apply_levels (AssayImageView *self)
{
  const AssayLevels levels = assay_levels_button_get_levels (self->levels);
  /* Translators: the sample values that are shown as black and as white. */
  g_autofree char *text = g_strdup_printf (_ ("Showing %u to %u"), levels.black, levels.white);

  get_composition (self)->levels = levels;
  gtk_label_set_text (GTK_LABEL (self->stretch), text);
  assay_image_canvas_refresh (self->canvas);
}

/* Making a page ready */

typedef struct
{
  AssayImage *before, *after;
  AssayComparison *earlier;
  AssayProgress *progress;
} Making;

static void
making_free (gpointer data)
{
  Making *making = data;

  assay_image_unref (making->before);
  g_clear_pointer (&making->after, assay_image_unref);
  g_clear_pointer (&making->earlier, assay_comparison_unref);
  assay_progress_unref (making->progress);
  g_free (making);
}

static void
make_thread (GTask *task, gpointer view, gpointer data, GCancellable *cancellable)
{
  const Making *making = data;
  g_autoptr (AssayJob) job = assay_job_new (0, making->progress);
  GError *error = NULL;
  AssayComparison *comparison =
      assay_comparison_new (making->before, making->after, making->earlier, job, &error);

  if (comparison != NULL)
    g_task_return_pointer (task, comparison, (GDestroyNotify) assay_comparison_unref);
  else
    g_task_return_error (task, error);
}

/* Takes over `comparison`, which may be NULL. */
static void
show_comparison (AssayImageView *self, AssayComparison *comparison)
{
  AssayComposition *composition = get_composition (self);
  g_autoptr (AssayComparison) old = composition->comparison;

  composition->comparison = comparison;
  if (comparison != NULL && (self->levels_are_due || old == NULL))
    {
      assay_levels_button_suggest (self->levels, comparison->measured, comparison->shape.depth,
                                   self->white_level);
      self->levels_are_due &= self->outdated;
    }
  apply_levels (self);
}

static void make_page (AssayImageView *self);

static void
made_cb (GObject *object, GAsyncResult *result, gpointer view)
{
  g_autoptr (GError) error = NULL;
  AssayComparison *comparison = g_task_propagate_pointer (G_TASK (result), &error);

  /* The view may be gone. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  AssayImageView *self = view;
  g_autofree char *failure =
      error != NULL ? g_strdup_printf (_ ("This image cannot be shown: %s"), error->message) : NULL;

  g_clear_pointer (&self->making, assay_progress_unref);
  gtk_widget_hide (self->spinner);
  assay_label_show (self->failure, failure);
  show_comparison (self, comparison);
  if (self->outdated)
    make_page (self);
}

static void
make_page (AssayImageView *self)
{
  self->outdated = self->making != NULL;
  if (self->outdated || self->before == NULL)
    return;

  const guint page = (guint) gtk_adjustment_get_value (self->page) - 1;
  const AssayComparison *earlier = get_composition (self)->comparison;
  Making *making = g_new (Making, 1);

  self->making = assay_progress_new (NULL);
  *making = (Making){
    assay_image_ref (assay_stack_get_page (self->before, page)),
    self->after != NULL ? assay_image_ref (assay_stack_get_page (self->after, page)) : NULL,
    earlier != NULL ? assay_comparison_ref (earlier) : NULL,
    assay_progress_ref (self->making),
  };

  g_autoptr (GTask) task =
      g_task_new (NULL, assay_progress_get_cancellable (self->making), made_cb, self);

  g_task_set_task_data (task, making, making_free);
  g_task_run_in_thread (task, make_thread);
  gtk_widget_set_visible (self->spinner, earlier == NULL);
}

static void
stop_making (AssayImageView *self)
{
  if (self->making != NULL)
    assay_progress_cancel (self->making);
  g_clear_pointer (&self->making, assay_progress_unref);
}

static void
page_changed_cb (AssayImageView *self)
{
  self->levels_are_due = TRUE;
  make_page (self);
}

/* The widget */

static void
turn_action (GtkWidget *widget, const char *name, GVariant *pages)
{
  GtkAdjustment *page = ASSAY_IMAGE_VIEW (widget)->page;

  gtk_adjustment_set_value (page, gtk_adjustment_get_value (page) + g_variant_get_int32 (pages));
}

/* The buttons stand beside the canvas, where its own actions do not reach. */
static void
relay_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_activate_action_variant (
      GTK_WIDGET (ASSAY_IMAGE_VIEW (widget)->canvas),
      g_str_equal (name, "image.zoom") ? "canvas.zoom" : "canvas.step", parameter);
}

static gboolean
assay_image_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (ASSAY_IMAGE_VIEW (widget)->canvas));
}

static void
set_stack (AssayStack **place, const AssayStack *stack)
{
  g_autoptr (AssayStack) old = *place;

  *place = stack != NULL ? assay_stack_ref (stack) : NULL;
}

static void
assay_image_view_dispose (GObject *object)
{
  AssayImageView *self = ASSAY_IMAGE_VIEW (object);

  stop_making (self);
  set_stack (&self->original, NULL);
  set_stack (&self->before, NULL);
  set_stack (&self->after, NULL);
  G_OBJECT_CLASS (assay_image_view_parent_class)->dispose (object);
}

static void
assay_image_view_class_init (AssayImageViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = assay_image_view_dispose;
  widget_class->grab_focus = assay_image_view_grab_focus;
  gtk_widget_class_set_css_name (widget_class, "imageview");
  gtk_widget_class_install_action (widget_class, "image.zoom", "d", relay_action);
  gtk_widget_class_install_action (widget_class, "image.step", "i", relay_action);
  gtk_widget_class_install_action (widget_class, "image.turn", "i", turn_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Page_Down, 0, "image.turn", "i", 1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Page_Up, 0, "image.turn", "i", -1);

  g_type_ensure (ASSAY_TYPE_IMAGE_CANVAS);
  g_type_ensure (ASSAY_TYPE_LEVELS_BUTTON);
  g_type_ensure (ASSAY_TYPE_TIMING_OVERLAY);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("image-view"));
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, timings);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, canvas);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, levels);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, page);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, before_tag);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, after_tag);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, changes_tag);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, mark);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, failure);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, spinner);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, readout);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, stretch);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, pager);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, page_count);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, zoom);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, zoom_in);
  gtk_widget_class_bind_template_child (widget_class, AssayImageView, zoom_out);
  gtk_widget_class_bind_template_callback (widget_class, canvas_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, apply_levels);
  gtk_widget_class_bind_template_callback (widget_class, page_changed_cb);
}

static void
assay_image_view_init (AssayImageView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->mark), draw_mark_cb, self, NULL);
  apply_levels (self);
}

static void
start_afresh (AssayImageView *self, const AssayStack *original)
{
  const guint pages = original != NULL ? assay_stack_get_n_pages (original) : 1;
  /* Translators: follows the number of the page on show. */
  g_autofree char *count = g_strdup_printf (_ ("of %u"), pages);

  stop_making (self);
  set_stack (&self->original, original);
  set_stack (&self->before, NULL);
  gtk_adjustment_configure (self->page, 1, 1, pages, 1, 10, 0);
  gtk_label_set_text (GTK_LABEL (self->page_count), count);
  gtk_widget_set_visible (self->pager, pages > 1);
  gtk_widget_hide (self->failure);
  assay_levels_button_reset (self->levels);
  show_comparison (self, NULL);
}

void
assay_image_view_set_images (AssayImageView *self, const AssayStack *original,
                             const AssayNamedImage *image)
{
  const AssayNamedImage shown = image != NULL ? *image : (AssayNamedImage){ .before = original };

  if (original != self->original)
    start_afresh (self, original);
  if (shown.before == self->before && shown.stack == self->after)
    return;

  /* Levels that followed every result would make the picture flicker under a slider. */
  self->levels_are_due |= self->after == NULL || shown.white_level != self->white_level;
  self->white_level = shown.white_level;
  set_stack (&self->before, shown.before);
  set_stack (&self->after, shown.stack);
  make_page (self);
}

void
assay_image_view_set_mode (AssayImageView *self, AssayImageMode mode)
{
  get_composition (self)->mode = mode;
  assay_image_canvas_refresh (self->canvas);
}

void
assay_image_view_set_timings (AssayImageView *self, const AssayResult *result)
{
  guint n = 0;
  const AssayTiming *timings = result != NULL ? assay_result_get_timings (result, &n) : NULL;

  assay_timing_overlay_set_timings (self->timings, timings, n,
                                    result != NULL ? assay_result_get_agreement (result)
                                                   : ASSAY_NOT_COMPARED);
}

gboolean
assay_image_view_is_busy (AssayImageView *self)
{
  return self->making != NULL;
}
