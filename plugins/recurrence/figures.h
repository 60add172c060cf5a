/* A study's figures. Their curves are the result's tables, which must be there first. */
#pragma once

#include "study.h"

/* The plot itself, which takes its overview from `counts`, and its distributions. */
gboolean figure_add_plot (const Study *study, const RecurrencePlot *plot, RecurrenceCounts *counts,
                          GError **error);

/* The measures against time or threshold. */
gboolean figure_add_measures (const Study *study, GError **error);

/* How the delay and the dimension were chosen, if they were. */
void figure_add_scans (const Study *study);
