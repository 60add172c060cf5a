/* Fuzz targets for libFuzzer. docs/code.md says how to run them. In an ordinary build each is a
 * test that replays its folder of seeds. */
#pragma once

#include <stdint.h>

#include "support.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* Reads the bytes twice: at once, and in the smallest pieces or streamed. The two must agree. */
void fuzz_reader (const void *bytes, gsize size, const char *options);
