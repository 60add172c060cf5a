/* The middle of the window: the pages "figures", "tables" and "data", under the shaping bar. An
 * image is shown on the first, and lacks the rest. Other parts add pages of their own.
 *
 * Signal: "shown" (), when another page, figure, image or table has been chosen, or an added page
 * has new content. */
#pragma once

#include <adwaita.h>

#include "figure-view.h"
#include "shaping-bar.h"
#include "switcher.h"

#define ASSAY_TYPE_PAGES (assay_pages_get_type ())
G_DECLARE_FINAL_TYPE (AssayPages, assay_pages, ASSAY, PAGES, AdwBin)

void assay_pages_bind (AssayPages *self, AssayDocument *document);

AdwViewStack *assay_pages_get_stack (AssayPages *self);
gboolean assay_pages_has_several (AssayPages *self);
AssayShapingBar *assay_pages_get_shaping_bar (AssayPages *self);
GtkWidget *assay_pages_get_timings_toggle (AssayPages *self);

/* Gives the keyboard to the figure, table, image or offer on show. */
void assay_pages_focus (AssayPages *self);

/* Also gives the page the keyboard. */
void assay_pages_show (AssayPages *self, const char *name);

/* Goes to the result's table of this name, if there is one. */
void assay_pages_show_table (AssayPages *self, const char *name);

/* Moves on to another figure or table, whichever is showing. */
void assay_pages_step (AssayPages *self, int steps);

/* Adds a page after the others; hide it through what is returned. `view` is a figure view inside
 * `child`, or NULL. */
AdwViewStackPage *assay_pages_add (AssayPages *self, const char *name, const char *title,
                                   const char *icon, GtkWidget *child, AssayFigureView *view);

/* What an added page holds; either may be NULL. The figure is shown in its view. The
 * table is the page's to show. */
void assay_pages_set_content (AssayPages *self, const char *name, const AssayFigure *figure,
                              const AssayNamedTable *table);

/* What assay_pages_step() moves on an added page. */
void assay_pages_set_switcher (AssayPages *self, const char *name, AssaySwitcher *switcher);

/* Puts a button at the end of the bar of "figures", "tables" or "data". */
void assay_pages_add_button (AssayPages *self, const char *name, GtkWidget *button);

/* Puts a bar under all pages. */
void assay_pages_add_foot (AssayPages *self, GtkWidget *bar);

/* Goes to the next or previous selected row: in the result's table if that is on show and has
 * rows of the file, else in the data. */
void assay_pages_find_selected (AssayPages *self, gboolean forwards);

/* The current ones, or NULL: those of an added page while that is on show, else the chosen ones of
 * the result. */
const AssayFigure *assay_pages_get_figure (AssayPages *self);
const AssayNamedImage *assay_pages_get_image (AssayPages *self);
const AssayNamedTable *assay_pages_get_table (AssayPages *self);

/* Of the current figure. */
AssayFigureView *assay_pages_get_figure_view (AssayPages *self);
AssayViewport *assay_pages_dup_viewport (AssayPages *self);
