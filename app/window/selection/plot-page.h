/* The page "plot": any two columns of the current source. It is drawn only while it is on show. */
#pragma once

#include "pages.h"

#define ASSAY_TYPE_PLOT_PAGE (assay_plot_page_get_type ())
G_DECLARE_FINAL_TYPE (AssayPlotPage, assay_plot_page, ASSAY, PLOT_PAGE, GtkBox)

void assay_plot_page_add (AssayPages *pages, AssayDocument *document);
