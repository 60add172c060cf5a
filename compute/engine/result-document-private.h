/* Parts of the result document, for bindings. */
#pragma once

#include <cjson/cJSON.h>

#include "engine/result-document.h"

/* An object of `parameters`, `inputs` and `timing`. Its numbers are raw text. */
cJSON *assay_result_make_circumstances (const AssayResult *self);
