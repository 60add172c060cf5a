/* A digest is the small part of a result, which is worth keeping when the rest is not. */
#pragma once

#include "engine/result.h"

/* A result with only the values, notes, warnings and timings of `result`. */
AssayResult *assay_result_new_digest (const AssayResult *result);

/* The first value of `old` that `fresh` has otherwise, or NULL. Numbers may differ as much as
 * between two devices, and a value that only one of them has is passed over. */
const AssayValue *assay_result_find_changed_value (const AssayResult *old,
                                                   const AssayResult *fresh);
