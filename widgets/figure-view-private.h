#pragma once

#include "engine/settings.h"
#include "figure-table.h"
#include "figure-view.h"
#include "figure/brush.h"
#include "figure/loader.h"
#include "figure/navigation.h"

struct _AssayFigureView
{
  GtkWidget parent_instance;

  AssayLoader *loader;
  AssayFigure *figure;         /* As it was given; the loader has it in its style. */
  GHashTable *styles;          /* Or NULL. */
  AssaySettings *figure_style; /* The one of them that is in force, or NULL. */

  GtkWidget *timings;
  GtkWidget *overlay; /* Holds the canvas, and the next three over it. */
  GtkWidget *canvas;
  GtkWidget *readout;
  GtkWidget *outline; /* Around what is read out, or the box being dragged. */
  GtkWidget *failure;
  GtkWidget *tools;
  GtkWidget *spinner;
  guint spinner_source, show_source;

  gboolean is_linked; /* To a selection. */
  GtkWidget *select_toggle, *table_toggle;
  AssayFigureTable *table; /* Over the canvas, or NULL. */
  GCancellable *brushing;
  guint n_strokes; /* Whose rows are being collected. */

  AssayPoint pointer; /* NaN while it is elsewhere. */
  AssayRect outlined;

  /* The gesture in progress. */
  enum
  {
    ASSAY_GESTURE_NONE,
    ASSAY_GESTURE_PAN,
    ASSAY_GESTURE_BOX,
    ASSAY_GESTURE_BRUSH,
    ASSAY_GESTURE_PINCH,
  } gesture;
  AssayGrip grip;
  AssayPoint gesture_place; /* Where a box began, or a pan or pinch last was. */
  double pinch_scale;
  AssayPoint drag_start;
  GdkModifierType held; /* When the drag began. */
  gboolean is_click;    /* The main button is down, and has hardly moved. */
};

/* figure-view.c: call this after changing the scene's viewport. */
void assay_figure_view_refresh (AssayFigureView *self);

GtkWidget *assay_figure_view_add_tool (AssayFigureView *self, GType type, const char *icon,
                                       const char *name, const char *hint);

/* figure-view-select.c */
void assay_figure_view_install_selecting (GtkWidgetClass *widget_class);
void assay_figure_view_add_selecting (AssayFigureView *self);
void assay_figure_view_update_selecting (AssayFigureView *self);
gboolean assay_figure_view_can_select (AssayFigureView *self);
gboolean assay_figure_view_is_selecting (AssayFigureView *self);
AssayRowsChange assay_rows_change_for_keys (GdkModifierType held);
void assay_figure_view_click (AssayFigureView *self, AssayPoint place, GdkModifierType held);
void assay_figure_view_brush (AssayFigureView *self, AssayBrush brush, AssayRowsChange change);
void assay_figure_view_cancel_brushing (AssayFigureView *self);

/* figure-view-input.c */
void assay_figure_view_install_actions (GtkWidgetClass *widget_class);
void assay_figure_view_add_gestures (AssayFigureView *self);

/* figure-view-readout.c */
void assay_figure_view_add_readout (AssayFigureView *self);
void assay_figure_view_update_readout (AssayFigureView *self);
