/* The first byte chooses the options, and the rest is the file. */
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const char *const options[] = {
    "",
    "--header yes",
    "--header no",
    "--decimal ,",
    "--delimiter whitespace --missing -9,x",
    "--delimiter tab --comment //",
    "--skip 1 --comment none --date-order mdy",
    "--encoding shift_jis --delimiter :",
  };

  if (size > 0)
    fuzz_reader (data + 1, size - 1, options[data[0] % G_N_ELEMENTS (options)]);
  return 0;
}
