/* A whole file. Its seeds decide which reader is exercised: json, npy, gzip or fits. */
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  fuzz_reader (data, size, "--missing -9,x");
  return 0;
}
