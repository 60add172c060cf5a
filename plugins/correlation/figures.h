/* The figures of a study, and the parts that they share. */
#pragma once

#include "study.h"

/* Values at places along x. The arrays are `n` long; `errors` may be NULL. */
typedef struct
{
  const char *label;
  guint colour;
  gsize n;
  const double *x, *y, *errors;
  gboolean joined;
  gboolean open; /* Hollow and dashed, so that a curve beneath it shows. */
} Curve;

/* figure-parts.c */
gboolean figures_add (const Study *study, GError **error);

/* With the scale of the bins. `title` is translated. */
AssayAxis figure_make_theta_axis (const Study *study, const char *title);

/* A panel in the first row, with two axes of its own. */
guint figure_add_panel (AssayFigure *figure, guint column, const AssayAxis *x, const AssayAxis *y);

void figure_add_curve (AssayFigure *figure, guint panel, const Curve *curve);

/* For a log axis: negative values are open markers at their size. */
void figure_add_signed_curve (AssayFigure *figure, guint panel, const Curve *curve);

/* A dashed line across. */
void figure_add_level (AssayFigure *figure, guint panel, double y);

/* Fills in the columns of a raster that has one for each bin of separation. */
AssayRasterInfo figure_span_bins (const Study *study, const char *label);

void figure_add_matrix (AssayFigure *figure, guint panel, const Study *study,
                        const AssayRasterInfo *info, const double *values);

/* figure-pairs.c */
void figure_add_w (const Study *study);
void figure_add_redshift_views (const Study *study);
void figure_add_counts (const Study *study);
gboolean figure_add_covariance (const Study *study, GError **error);

/* figure-triangles.c */
void figure_add_triangles (const Study *study);

/* figure-sky.c */
gboolean figure_add_sky (const Study *study, GError **error);
