#include "figure-view-private.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#include "figure/describe.h"
#include "figure/style.h"
#include "table-view.h"
#include "timing-overlay.h"

/* Of figures' text, against the interface's. */
#define TEXT_SCALE 0.9

/* Shorter waits pass without a sign. */
#define SPINNER_DELAY_MS 250

G_DEFINE_FINAL_TYPE (AssayFigureView, assay_figure_view, GTK_TYPE_WIDGET)

static gboolean
spinner_due_cb (gpointer data)
{
  AssayFigureView *self = data;

  self->spinner_source = 0;
  gtk_spinner_start (GTK_SPINNER (self->spinner));
  return G_SOURCE_REMOVE;
}

static void
update_spinner (AssayFigureView *self)
{
  if (!assay_loader_is_busy (self->loader))
    {
      g_clear_handle_id (&self->spinner_source, g_source_remove);
      gtk_spinner_stop (GTK_SPINNER (self->spinner));
    }
  else if (self->spinner_source == 0)
    self->spinner_source = g_timeout_add (SPINNER_DELAY_MS, spinner_due_cb, self);
}

static void
update_failure (AssayFigureView *self)
{
  const GError *error = assay_loader_get_error (self->loader);

  gtk_widget_set_visible (self->failure, error != NULL);
  if (error != NULL)
    {
      g_autofree char *text =
          g_strdup_printf (_ ("This view could not be drawn: %s"), error->message);

      gtk_label_set_text (GTK_LABEL (self->failure), text);
    }
}

static void
show_scene (AssayFigureView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const AssayScene *scene = assay_loader_get_scene (self->loader);
  const gboolean zoomed = scene != NULL && assay_viewport_is_zoomed (scene->viewport);

  gtk_widget_action_set_enabled (widget, "figure.zoom-in", scene != NULL);
  gtk_widget_action_set_enabled (widget, "figure.zoom-out", zoomed);
  gtk_widget_action_set_enabled (widget, "figure.reset", zoomed);
  gtk_widget_action_set_enabled (widget, "figure.pan", zoomed);
  update_spinner (self);
  update_failure (self);
  assay_figure_view_update_selecting (self);
  assay_figure_view_update_readout (self);
  gtk_widget_queue_draw (self->canvas);
}

void
assay_figure_view_refresh (AssayFigureView *self)
{
  if (self->overlay == NULL)
    return;
  assay_loader_refresh (self->loader);
  show_scene (self);
}

static PangoContext *
create_fonts (GtkWidget *widget)
{
  PangoContext *context = gtk_widget_get_pango_context (widget);
  const PangoFontDescription *font = pango_context_get_font_description (context);
  double size = pango_units_to_double (pango_font_description_get_size (font));

  if (!pango_font_description_get_size_is_absolute (font))
    size *= MAX (pango_cairo_context_get_resolution (context), 96) / 72;
  return assay_fonts_new (pango_font_description_get_family (font), size * TEXT_SCALE);
}

static void
show_later_cb (gpointer data)
{
  AssayFigureView *self = data;

  self->show_source = 0;
  show_scene (self);
}

static void
update_page (AssayFigureView *self)
{
  if (self->loader == NULL || gtk_widget_get_width (self->canvas) == 0)
    return;

  const AssayPage page = {
    .width = gtk_widget_get_width (self->canvas),
    .height = gtk_widget_get_height (self->canvas),
    .scale = gtk_widget_get_scale_factor (self->canvas),
    .theme = assay_theme_get (adw_style_manager_get_dark (adw_style_manager_get_default ())),
    .fonts = create_fonts (self->canvas),
  };

  const gboolean had_no_scene = assay_loader_get_scene (self->loader) == NULL;

  assay_loader_set_page (self->loader, &page);
  g_object_unref (page.fonts);
  update_spinner (self);
  gtk_widget_queue_draw (self->canvas);

  /* A scene that was waiting for its page may need other tools, which cannot come during layout. */
  if (had_no_scene && self->show_source == 0)
    self->show_source = g_idle_add_once (show_later_cb, self);
}

static void
draw_cb (GtkDrawingArea *canvas, cairo_t *cr, int width, int height, gpointer data)
{
  AssayFigureView *self = data;
  const AssayScene *scene = assay_loader_get_scene (self->loader);

  if (scene != NULL)
    assay_scene_paint (scene, cr);
}

GtkWidget *
assay_figure_view_add_tool (AssayFigureView *self, GType type, const char *icon, const char *name,
                            const char *hint)
{
  GtkWidget *button = g_object_new (type, "icon-name", icon, NULL);
  g_autofree char *tooltip = g_strdup_printf ("%s\n%s", name, hint);

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_widget_set_tooltip_text (button, tooltip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, hint, -1);
  gtk_box_append (GTK_BOX (self->tools), button);
  return button;
}

static void
add_action (AssayFigureView *self, const char *action, const char *icon, const char *name,
            const char *hint)
{
  gtk_actionable_set_action_name (
      GTK_ACTIONABLE (assay_figure_view_add_tool (self, GTK_TYPE_BUTTON, icon, name, hint)),
      action);
}

static void
build_tools (AssayFigureView *self)
{
  self->tools = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2,
                              "valign", GTK_ALIGN_START, "visible", FALSE, NULL);
  gtk_widget_add_css_class (self->tools, "tools");
  add_action (self, "figure.zoom-in", "zoom-in-symbolic", _ ("Zoom In (+)"),
              _ ("Or scroll at the pointer, or hold Shift and drag a box"));
  add_action (self, "figure.zoom-out", "zoom-out-symbolic", _ ("Zoom Out (−)"),
              _ ("Drag or press the arrow keys to move about"));
  add_action (self, "figure.reset", "zoom-fit-best-symbolic", _ ("Show All (0)"),
              _ ("Or double-click the figure"));
  assay_figure_view_add_selecting (self);

  self->spinner = g_object_new (GTK_TYPE_SPINNER, "margin-top", 6, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->spinner), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Computing detail"), -1);
  gtk_box_append (GTK_BOX (self->tools), self->spinner);
}

static void
build_canvas (AssayFigureView *self)
{
  self->canvas = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", 260, "content-height", 180,
                               "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->canvas), draw_cb, self, NULL);
  g_signal_connect_swapped (self->canvas, "resize", G_CALLBACK (update_page), self);

  self->failure = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "max-width-chars", 60, "halign",
                                GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, "can-target", FALSE,
                                "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, NULL);
  gtk_widget_add_css_class (self->failure, "failure");

  self->overlay = g_object_new (GTK_TYPE_OVERLAY, "child", self->canvas, "hexpand", TRUE, "vexpand",
                                TRUE, NULL);
  gtk_overlay_add_overlay (GTK_OVERLAY (self->overlay), self->failure);
}

static void
assay_figure_view_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (assay_figure_view_parent_class)->system_setting_changed (widget, setting);
  update_page (ASSAY_FIGURE_VIEW (widget));
}

static void
assay_figure_view_dispose (GObject *object)
{
  AssayFigureView *self = ASSAY_FIGURE_VIEW (object);

  assay_figure_view_cancel_brushing (self);
  g_clear_pointer (&self->timings, gtk_widget_unparent);
  g_clear_pointer (&self->overlay, gtk_widget_unparent);
  g_clear_pointer (&self->tools, gtk_widget_unparent);

  /* Jobs hold the loader, so letting go of it would not stop them. */
  if (self->loader != NULL)
    assay_loader_set_figure (self->loader, NULL);
  g_clear_object (&self->loader);
  g_clear_pointer (&self->figure, assay_figure_unref);
  g_clear_pointer (&self->styles, g_hash_table_unref);
  g_clear_pointer (&self->figure_style, assay_settings_free);
  g_clear_handle_id (&self->spinner_source, g_source_remove);
  g_clear_handle_id (&self->show_source, g_source_remove);
  G_OBJECT_CLASS (assay_figure_view_parent_class)->dispose (object);
}

static void
assay_figure_view_class_init (AssayFigureViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = assay_figure_view_dispose;
  widget_class->system_setting_changed = assay_figure_view_system_setting_changed;
  gtk_widget_class_set_css_name (widget_class, "figureview");
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_GRID_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  assay_figure_view_install_actions (widget_class);
  assay_figure_view_install_selecting (widget_class);
  assay_selected_signal_new (ASSAY_TYPE_FIGURE_VIEW);
}

static void
attach (AssayFigureView *self, GtkWidget *child, int column, int row, int columns)
{
  GtkLayoutManager *grid = gtk_widget_get_layout_manager (GTK_WIDGET (self));

  gtk_widget_set_parent (child, GTK_WIDGET (self));
  g_object_set (gtk_layout_manager_get_layout_child (grid, child), "column", column, "row", row,
                "column-span", columns, NULL);
}

static void
assay_figure_view_init (AssayFigureView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->loader = assay_loader_new ();
  self->timings = assay_timing_overlay_new ();
  self->pointer = (AssayPoint){ NAN, NAN };
  build_canvas (self);
  build_tools (self);
  assay_figure_view_add_readout (self);
  assay_figure_view_add_gestures (self);

  /* The timings and the tools stand beside the canvas, so they never hide data. */
  attach (self, self->timings, 0, 0, 2);
  attach (self, self->overlay, 0, 1, 1);
  attach (self, self->tools, 1, 1, 1);

  gtk_widget_add_css_class (widget, "view");
  gtk_widget_set_focusable (widget, TRUE);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Figure"),
      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      _ ("Plus and minus zoom, the arrow keys move about, 0 shows all, and T shows a table"), -1);

  g_signal_connect_object (self->loader, "changed", G_CALLBACK (show_scene), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (update_page), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (update_page), NULL);
  show_scene (self);
}

/* Hands the figure to the loader if it is new, or its style is. */
static void
load_in_style (AssayFigureView *self, gboolean is_new)
{
  const AssaySettings *wanted =
      self->figure != NULL && self->styles != NULL
          ? g_hash_table_lookup (self->styles, assay_figure_get_name (self->figure))
          : NULL;

  if (!is_new
      && (wanted != NULL && self->figure_style != NULL
              ? assay_settings_equal (wanted, self->figure_style)
              : wanted == self->figure_style))
    return;

  g_autoptr (AssayFigure) restyled =
      self->figure != NULL ? assay_figure_restyle (self->figure, wanted) : NULL;
  g_autofree char *words = restyled != NULL ? assay_figure_describe (restyled) : g_strdup ("");

  gtk_accessible_update_property (GTK_ACCESSIBLE (self->canvas),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, words, -1);
  g_clear_pointer (&self->figure_style, assay_settings_free);
  self->figure_style = wanted != NULL ? assay_settings_copy (wanted) : NULL;
  assay_loader_set_figure (self->loader, restyled);
  show_scene (self);
}

void
assay_figure_view_set_styles (AssayFigureView *self, GHashTable *styles)
{
  g_return_if_fail (ASSAY_IS_FIGURE_VIEW (self));

  g_autoptr (GHashTable) old = self->styles;

  self->styles = styles != NULL ? g_hash_table_ref (styles) : NULL;
  load_in_style (self, FALSE);
}

GHashTable *
assay_figure_view_get_styles (AssayFigureView *self)
{
  return self->styles;
}

void
assay_figure_view_set_figure (AssayFigureView *self, const AssayFigure *figure)
{
  g_return_if_fail (ASSAY_IS_FIGURE_VIEW (self));

  g_autoptr (AssayFigure) old = self->figure;

  self->figure = figure != NULL ? assay_figure_ref (figure) : NULL;
  if (figure != old)
    assay_figure_view_cancel_brushing (self);
  load_in_style (self, figure != old);
  gtk_widget_set_visible (self->tools, figure != NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->canvas), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  figure != NULL ? assay_figure_get_title (figure) : "", -1);
}

void
assay_figure_view_set_timings (AssayFigureView *self, const AssayResult *result)
{
  g_return_if_fail (ASSAY_IS_FIGURE_VIEW (self));

  guint n = 0;
  const AssayTiming *timings = result != NULL ? assay_result_get_timings (result, &n) : NULL;

  assay_timing_overlay_set_timings (ASSAY_TIMING_OVERLAY (self->timings), timings, n,
                                    result != NULL ? assay_result_get_agreement (result)
                                                   : ASSAY_NOT_COMPARED);
}

AssayViewport *
assay_figure_view_dup_viewport (AssayFigureView *self)
{
  g_return_val_if_fail (ASSAY_IS_FIGURE_VIEW (self), NULL);

  const AssayScene *scene = assay_loader_get_scene (self->loader);

  if (scene == NULL || !assay_scene_has_name_of (scene, assay_loader_get_figure (self->loader)))
    return NULL;
  return assay_viewport_copy (scene->viewport);
}

gboolean
assay_figure_view_is_busy (AssayFigureView *self)
{
  g_return_val_if_fail (ASSAY_IS_FIGURE_VIEW (self), FALSE);

  return assay_loader_is_busy (self->loader) || self->n_strokes > 0;
}
