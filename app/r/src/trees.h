/* Between R's objects and libassay's trees. Either way, R may jump out with an error. */
#pragma once

#define R_NO_REMAP
#include <Rinternals.h>
#include <assay/assay.h>

/* Adds the elements of a list that R/inputs.R has prepared. The tree points into its doubles. */
void add_elements (AssayData *parent, SEXP list);

SEXP make_object (const AssayData *data);
