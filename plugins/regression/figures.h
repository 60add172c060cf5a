/* The figures, and the parts that they share. */
#pragma once

#include "study.h"

/* In the renderer's palette. */
enum
{
  COLOUR_INLIER = 0,
  COLOUR_OUTLIER = 1,
  COLOUR_FIT = 2,
  COLOUR_BOOTSTRAP = 3,
  COLOUR_PLAIN = 6,
};

gboolean figure_add_fit (const Study *study, AssayResult *result, GError **error);

/* The residual plots, the Q-Q plot and the outlier map. */
gboolean figure_add_residuals (const Study *study, AssayResult *result, GError **error);

gboolean figure_add_objective (const Study *study, AssayResult *result, GError **error);

/* figure-parts.c */

/* Only the first few fitted groups get a panel of their own. */
gboolean figure_shows_group (const Study *study, gsize group);
guint figure_count_panels (const Study *study);

/* Adds a group's panel as the next in the grid, with axes of its own. */
guint figure_add_group_panel (AssayFigure *figure, const Study *study, gsize group,
                              const AssayAxis *x, const AssayAxis *y);

/* Adds a line, or a band if there is `y_high`, from copies of these `n` points. */
void figure_add_curve (AssayFigure *figure, guint panel, AssayLayer layer, const double *x,
                       const double *y, const double *y_high, gsize n);

/* A layer of points without its columns: the look of outliers, or of the other rows. */
AssayLayer figure_get_point_style (gboolean outliers);

/* A stretch of the study's rows as points. */
typedef struct
{
  gsize first, n;
  const AssayColumn *x;
  const double *y;
  const double *badness; /* The outliers with the largest magnitude here are labelled. Or NULL. */
} Cloud;

/* Adds the inliers and the outliers, each in their own colour and shape, and the labels. */
gboolean figure_add_cloud (AssayFigure *figure, guint panel, const Study *study, const Cloud *cloud,
                           GError **error);

/* A new column of `rows` numbers, for the caller to fill through `cells`. */
AssayColumn *figure_column_new (gsize rows, double **cells, GError **error);

/* distance.c: each row's robust distance from the bulk of the predictors, in deviations.
 * `distances` starts as zeros. */
gboolean distance_find (const RegressionTeam *team, const Sample *sample, double *distances,
                        GError **error);
