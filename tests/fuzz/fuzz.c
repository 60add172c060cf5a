#include "fuzz.h"

/* A few bytes can rightly declare a table that takes long to print. */
#define MAX_DUMPED_CELLS 20000

static char *
describe (const void *bytes, gsize size, const char *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = read_bytes (bytes, size, options, &error);

  g_assert_true ((input == NULL) == (error != NULL));
  if (input == NULL)
    return g_strdup (error->message);

  const AssayTable *table = assay_input_get_table (input);

  g_assert_cmpuint (assay_table_get_rows (table), >, 0);
  if (assay_table_get_rows (table) * assay_table_get_n_columns (table) > MAX_DUMPED_CELLS)
    return g_strdup ("");

  g_autofree char *cells = dump_table (table);
  g_autofree char *warnings = g_strjoinv ("\n", (char **) assay_input_get_warnings (input));

  /* Streaming has warnings of its own. */
  return g_strconcat (cells, g_str_equal (assay_input_get_format (input), "text") ? warnings : "",
                      NULL);
}

void
fuzz_reader (const void *bytes, gsize size, const char *options)
{
  g_autofree char *whole = describe (bytes, size, options);

  g_setenv ("ASSAY_TEXT_PIECE", "1", TRUE);
  g_setenv ("ASSAY_STREAM", "1", TRUE);

  g_autofree char *pieced = describe (bytes, size, options);

  g_unsetenv ("ASSAY_TEXT_PIECE");
  g_unsetenv ("ASSAY_STREAM");
  g_assert_cmpstr (whole, ==, pieced);
  g_assert_true (g_utf8_validate (whole, -1, NULL));
}
