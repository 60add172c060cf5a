#pragma once

#include "engine/settings.h"
#include "figure-view.h"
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
  guint spinner_source;

  AssayPoint pointer; /* NaN while it is elsewhere. */
  AssayRect outlined;

  /* The gesture in progress. */
  enum
  {
    ASSAY_GESTURE_NONE,
    ASSAY_GESTURE_PAN,
    ASSAY_GESTURE_BOX,
    ASSAY_GESTURE_PINCH,
  } gesture;
  AssayGrip grip;
  AssayPoint gesture_place; /* Where a box began, or a pan or pinch last was. */
  double pinch_scale;
};

/* figure-view.c: call this after changing the scene's viewport. */
void assay_figure_view_refresh (AssayFigureView *self);

/* figure-view-input.c */
void assay_figure_view_install_actions (GtkWidgetClass *widget_class);
void assay_figure_view_add_gestures (AssayFigureView *self);

/* figure-view-readout.c */
void assay_figure_view_add_readout (AssayFigureView *self);
void assay_figure_view_update_readout (AssayFigureView *self);
