/* From a file's bytes to UTF-8. */
#pragma once

#include "data/reading.h"

/* The file as valid UTF-8 with no byte order mark, and with a zero byte after its end but none
 * before. Notes the encoding in `reading`. Must not outlive loading. */
GBytes *assay_decode_text (AssayReading *reading, GError **error);
