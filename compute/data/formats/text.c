#include "data/formats/formats.h"

#include "data/text/delimiter.h"
#include "data/text/document.h"
#include "data/text/encoding.h"

static void
skip_line (AssayCursor *cursor)
{
  *cursor = (AssayCursor){ assay_skip_line (cursor->at), cursor->number + 1 };
}

gboolean
assay_read_text (AssayReading *reading, GError **error)
{
  const AssayReadOptions *options = reading->options;
  g_autoptr (GBytes) bytes = assay_decode_text (reading, error);

  if (bytes == NULL)
    return FALSE;
  if (g_bytes_get_size (bytes) == 0)
    return assay_fail_no_data (error);

  const char *text = g_bytes_get_data (bytes, NULL);
  AssayCursor start = { text, 1 };

  for (gint64 i = 0; i < options->skip && *start.at != '\0'; i++)
    skip_line (&start);

  char delimiter = assay_read_delimiter_line (start.at);

  if (delimiter != 0)
    skip_line (&start);
  if (options->delimiter != 0)
    delimiter = options->delimiter;
  if (delimiter == 0)
    delimiter = assay_detect_delimiter (start, options);
  reading->text.delimiter = delimiter;

  const AssayDialect dialect = assay_dialect_for_text (delimiter, options);

  return assay_read_delimited (reading, &dialect, start, text + g_bytes_get_size (bytes), 0, NULL,
                               error);
}
