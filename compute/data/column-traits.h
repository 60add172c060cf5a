/* What a column's cells do not tell of it. Cuts and groups pass it on. */
#pragma once

#include "data/column.h"

typedef enum
{
  ASSAY_TRAIT_SINGLE = 1,    /* The file holds 32-bit floats, so its 0.7 is 0.699999988… */
  ASSAY_TRAIT_OF_GROUP = 2,  /* Its rows are those of one group. */
  ASSAY_TRAIT_GROUP_KEY = 4, /* The groups were made by it, so it measures nothing. */
} AssayTrait;

/* A set of AssayTrait. */
guint assay_column_get_traits (const AssayColumn *self);

/* Only for its maker, before anything else has seen it. */
void assay_column_add_traits (const AssayColumn *self, guint traits);
