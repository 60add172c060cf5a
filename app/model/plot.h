/* The plot of any two columns of a source, before any analysis. Its settings are "x" and "y", the
 * names of columns, and the flags "log-x" and "log-y". With "y" alone, x is the number of the row.
 */
#pragma once

#include "document.h"

/* The settings in force: the source's own or, while those name no columns that it has, a guess. */
AssaySettings *assay_source_dup_plot_settings (const AssaySource *self);

/* Of the current source. NULL unsets the option. */
void assay_document_set_plot_option (AssayDocument *self, const char *option, const char *text);

/* Draws the rows that the preview keeps, and the excluded ones faintly. `unplaced` is set to how
 * many of the kept rows have no place on the axes. Reads every row: keep it off the main thread. */
AssayFigure *assay_plot_new (const AssayPreview *preview, const AssaySettings *settings,
                             gsize *unplaced, GError **error);
