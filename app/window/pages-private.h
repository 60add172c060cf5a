#pragma once

#include "image-view.h"
#include "offers.h"
#include "pages.h"
#include "remarks.h"
#include "switcher.h"
#include "table-view.h"

struct _AssayPages
{
  AdwBin parent_instance;

  AssayDocument *document;
  const AssaySource *source; /* The current one, only to tell when another comes. */
  AssayResult *result;       /* The one on show. */
  AssayStack *original;      /* Of the current source, if that is an image. */
  AssayPreview *preview;     /* Likewise, if it is a table. */

  GPtrArray *added; /* The pages of other parts. */

  AssayShapingBar *shaping_bar;
  GtkBox *foot;
  AdwViewStack *stack;
  GtkStack *figures, *tables; /* Each with the children "empty" and "content". */
  GtkStack *views;
  AdwViewStackPage *tables_page, *data_page;
  AssayImageView *image_view;
  GtkWidget *figure_bar, *image_offers;
  AssayOffers *offers;
  AssaySwitcher *figure_switcher, *table_switcher;
  AssayFigureView *figure_view;
  AssayTableView *table_view, *data_view;
  GtkWidget *timings_toggle, *table_size, *data_size;
  GtkBox *figures_buttons, *tables_buttons, *data_buttons;
  AssayRemarks *data_warnings, *image_warnings;
};

/* pages.c */
void assay_pages_emit_shown (AssayPages *self);

/* pages-source.c: the pages "figures", "tables" and "data". */
void assay_pages_bind_source (AssayPages *self, AssayDocument *document);
const AssayFigure *assay_pages_get_result_figure (AssayPages *self);
const AssayNamedImage *assay_pages_get_result_image (AssayPages *self);
const AssayNamedTable *assay_pages_get_result_table (AssayPages *self);
