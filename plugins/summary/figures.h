/* Shared by the files that draw the figures. */
#pragma once

#include "engine/figure-join.h"
#include "study.h"

/* The least value, the quartiles and the greatest. */
typedef struct
{
  double min, lower, median, upper, max;
} Box;

Box figure_get_box (const SummaryColumn *column);

/* What the figures of all columns have across: their values, or the place in each one's range. */
typedef struct
{
  gsize n; /* Columns drawn. */
  gboolean shared;
  double low, high;
} Scale;

/* `ranges` has a box for each column, of which only the ends count. */
Scale figure_choose_scale (const Box *ranges, gsize n);
double figure_put_on_scale (const Scale *scale, const Box *range, double x);

/* Adds a panel with the scale across and these names of columns down its side. */
void figure_add_columns_panel (AssayFigure *figure, const Scale *scale, const AssayColumn *names);

/* Lying boxes, at 1, 2, 3… along y. Those of several groups share each place, in their order. */
typedef struct
{
  const Box *boxes;
  gsize n;
  guint group, n_groups;
  const char *label;
} BoxSet;

void figure_add_boxes (AssayFigure *figure, guint panel, const BoxSet *set);

void figure_add_all_boxes (const Study *study, const AssayColumn *names, const Box *boxes, gsize n);

/* Joins the figures `histograms` of groups. */
guint figure_join_histograms (AssayFigure *self, const AssayFigure *const *figures,
                              const char *const *groups, guint n_groups);
