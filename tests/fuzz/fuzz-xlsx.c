/* The lines of the input are the parts of a workbook. They are zipped here, since no mutation of an
 * archive gets past its checksums. */
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_auto (GStrv) parts = g_strsplit (text, "\n", 5);

  if (g_strv_length (parts) < 4)
    return 0;

  g_autoptr (GBytes) file =
      make_xlsx (&(Workbook){ parts[0], parts[1], parts[2], { parts[3], parts[4] } });

  fuzz_reader (g_bytes_get_data (file, NULL), g_bytes_get_size (file), size % 4 ? "" : "--skip 1");
  return 0;
}
