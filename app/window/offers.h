/* Stands in for the figure until there is a result: the analyses that suit the current source,
 * each with the columns it would take. */
#pragma once

#include <adwaita.h>

#include "model/document.h"

#define ASSAY_TYPE_OFFERS (assay_offers_get_type ())
G_DECLARE_FINAL_TYPE (AssayOffers, assay_offers, ASSAY, OFFERS, AdwBin)

void assay_offers_bind (AssayOffers *self, AssayDocument *document);

/* Gives the keyboard to the chosen analysis. FALSE if that is not on show. */
gboolean assay_offers_focus (AssayOffers *self);
