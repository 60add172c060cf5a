/* Glances at files, the reader's doubts, and reading a source again. */
#include <string.h>

#include "data/glance.h"
#include "model/sources.h"
#include "session.h"

#define LONG_ROWS 200000

static AssayOrigin *
write_origin (const Session *self, const char *bytes, gssize size)
{
  g_autofree char *path = g_build_filename (self->folder, "table.txt", NULL);

  g_assert_true (g_file_set_contents (path, bytes, size, NULL));
  return assay_origin_new (&(AssayOrigin){ ASSAY_ORIGIN_FILE, .name = path });
}

static AssayGlance *
glance_with (const AssayOrigin *origin, const char *option, const char *value)
{
  g_autoptr (AssaySettings) reading = assay_settings_new ();

  assay_settings_set (reading, option, value);

  g_autoptr (AssayOrigin) other = assay_origin_new_reading (origin, reading);

  return assay_origin_glance (other, NULL, NULL, NULL);
}

static double
get_last (const AssayInput *input, guint column)
{
  return assay_column_get_number (assay_table_get_column (assay_input_get_table (input), column),
                                  assay_input_get_rows (input) - 1);
}

static void
test_lines (Session *self)
{
  g_autoptr (AssayOrigin) origin = write_origin (self,
                                                 "Ofen\033\r\n\r\nt\t\xb0"
                                                 "C\r\n1\t2,5\r\n2\t3,5\r\n3\t4",
                                                 -1);
  g_autoptr (AssayGlance) glance = glance_with (origin, "skip", NULL);
  g_autoptr (AssayGlance) greek = glance_with (origin, "encoding", "CP737");
  const char *const lines[] = { "Ofen␛", "", "t→°C", "1→2,5", "2→3,5", "3→4", NULL };

  g_assert_cmpstrv (glance->lines, lines);
  g_assert_false (glance->is_partial);
  g_assert_cmpuint (assay_input_get_text_facts (glance->input)->header_line, ==, 3);
  g_assert_true (g_strv_contains (glance->options, "delimiter"));
  g_assert_false (g_strv_contains (glance->options, "sheet"));
  g_assert_cmpstr (greek->lines[2], ==, "t→░C");
}

static void
test_failure (Session *self)
{
  g_autoptr (AssayOrigin) origin = write_origin (self, "a;b\n1,250;1\n2,500;2\n", -1);
  g_autoptr (AssayGlance) failed = glance_with (origin, "decimal", NULL);
  g_autoptr (AssayGlance) mended = glance_with (origin, "decimal", ",");
  g_autoptr (AssayGlance) half_typed = glance_with (origin, "encoding", "wind");

  g_assert_null (failed->input);
  g_assert_true (g_str_has_prefix (failed->failure, "In column “a”"));
  g_assert_cmpstr (failed->lines[1], ==, "1,250;1");
  g_assert_cmpfloat (get_last (mended->input, 0), ==, 2.5);
  g_assert_nonnull (strstr (half_typed->failure, "--encoding"));
}

static GBytes *
convert (GConverter *converter, GBytes *bytes)
{
  g_autoptr (GConverter) own = converter;
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GOutputStream) stream = g_converter_output_stream_new (memory, own);

  g_assert_true (g_output_stream_write_all (stream, g_bytes_get_data (bytes, NULL),
                                            g_bytes_get_size (bytes), NULL, NULL, NULL));
  g_assert_true (g_output_stream_close (stream, NULL, NULL));
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (memory));
}

/* Each row has its number twice, so one that was cut short would show. */
static void
check_beginning (Session *self, const char *header, const char *between, const char *end,
                 gpointer converter)
{
  GString *text = g_string_new (header);

  for (int row = 1; row <= LONG_ROWS; row++)
    g_string_append_printf (text, "%s%d%s%d%s", *header == '\0' ? "{\"a\":" : "", row, between, row,
                            end);

  g_autoptr (GBytes) plain = g_string_free_to_bytes (text);
  g_autoptr (GBytes) bytes = converter != NULL ? convert (converter, plain) : g_bytes_ref (plain);
  g_autoptr (AssayOrigin) origin =
      write_origin (self, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
  g_autoptr (AssayGlance) glance = glance_with (origin, "skip", NULL);

  g_assert_cmpstr (glance->failure, ==, NULL);
  g_assert_true (glance->is_partial);
  g_assert_cmpuint (assay_input_get_rows (glance->input), >, 1000);
  g_assert_cmpuint (assay_input_get_rows (glance->input), <, LONG_ROWS);
  g_assert_cmpfloat (get_last (glance->input, 0), ==, assay_input_get_rows (glance->input));
  g_assert_cmpfloat (get_last (glance->input, 1), ==, assay_input_get_rows (glance->input));
}

static void
test_beginning (Session *self)
{
  static const char *const encodings[] = { "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE" };

  check_beginning (self, "a,b\n", ",", "\n", NULL);
  check_beginning (self, "a,b\r", ",", "\r", NULL);
  check_beginning (self, "a,b,c\n", ",", ",\"x\ny\n\nz\n\"\n", NULL);
  check_beginning (self, "a,b,c\"\n", ",", ",x\n", NULL);
  check_beginning (self, "", ",\"b\":", "}\n", NULL);
  check_beginning (self, "a,b\n", ",", "\n",
                   g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1));
  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    check_beginning (self, "\ufeffa,b\r\n", ",", "\r\n",
                     g_charset_converter_new (encodings[i], "UTF-8", NULL));
}

static void
test_known (Session *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  g_autoptr (AssayGlance) same = assay_origin_glance (source->origin, source->input, NULL, NULL);

  g_assert_true (same->input == source->input);
  g_assert_true (g_file_set_contents (self->path, "x,y\n1,7\n", -1, NULL));

  g_autoptr (AssayGlance) anew = assay_origin_glance (source->origin, source->input, NULL, NULL);

  g_assert_cmpfloat (get_last (anew->input, 1), ==, 7);
}

static gboolean
takes_doubt (Session *self)
{
  session_settle (self);

  g_autoptr (AssayOrigin) doubted = assay_document_take_doubt (self->document);

  return doubted != NULL;
}

static void
test_doubts (Session *self)
{
  static const struct
  {
    const char *text;
    gboolean in_doubt;
  } files[] = {
    { "a;b\n1,5;2\n2,5;3\n", FALSE },
    { "# A comment\n1 2\n3 4\n", FALSE },
    { "n,b\n998,1\n999,2\n", FALSE },
    { "", FALSE },
    { "Title\na;b\n1,5;2\n2,5;3\n3;4\n", TRUE },
    { "a,b\nkg,m\n1,2\n3,4\n", TRUE },
    { "\xb5,b\n1,2\n3,4\n", TRUE },
    { "a,b\n1,-999\n3,4\n", TRUE },
    { "a,b\n01/02/2020,1\n03/04/2020,2\n", TRUE },
    { "a;b\n1,250;1\n2,500;2\n", TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (AssayOrigin) origin = write_origin (self, files[i].text, -1);

      g_test_message ("File %zu", i);
      assay_document_open (self->document, origin->name, NULL);
      g_assert_cmpint (takes_doubt (self), ==, files[i].in_doubt);

      const AssaySource *open = assay_document_find_content (self->document, origin);

      if (open == NULL)
        continue;
      assay_document_open (self->document, origin->name, NULL);
      g_assert_false (takes_doubt (self));
      assay_document_close (self->document, open);
    }
}

static void
test_pastes (Session *self)
{
  assay_document_paste (self->document, "a\tb\n1\t2\n");
  g_assert_false (takes_doubt (self));

  /* One column of a German spreadsheet, or two of an English file. */
  assay_document_paste (self->document, "1,5\n2,5\n3,5\n");
  g_assert_true (takes_doubt (self));
  g_assert_cmpstr (assay_document_get_current (self->document)->title, ==, "Pasted Table 2");

  assay_document_paste (self->document, "a\tb\n1\t2\n");
  session_settle (self);
  g_assert_cmpstr (assay_document_get_current (self->document)->title, ==, "Pasted Table");
}

static void
test_reload (Session *self)
{
  const AssaySource *source = assay_document_get_current (self->document);

  session_set (self, "method", "ols");
  assay_document_set_shaping (self->document, "exclude-rows", "5,30");
  session_open_line (self, self->path, 3);
  g_assert_true (assay_document_get_current (self->document) == source);
  g_assert_cmpfloat_with_epsilon (
      assay_result_find_value (session_run (self, NULL, NULL)->result, "slope")->number, 3, 0.01);
}

static void
test_guesses_anew (Session *self)
{
  g_autoptr (AssaySettings) reading = assay_settings_new ();

  ((AssaySource *) assay_document_get_current (self->document))->selection =
      assay_row_set_parse ("40", 40, NULL);
  assay_settings_set (reading, "skip", "2");
  assay_document_open (self->document, self->path, reading);
  session_settle (self);
  g_assert_cmpstr (session_get (self, "y"), ==, "col2");
  g_assert_null (assay_document_get_current (self->document)->selection);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  session_add_test ("/glance/lines", test_lines);
  session_add_test ("/glance/failure", test_failure);
  session_add_test ("/glance/beginning", test_beginning);
  session_add_test ("/glance/known", test_known);
  session_add_test ("/import/doubts", test_doubts);
  session_add_test ("/import/pastes", test_pastes);
  session_add_test ("/import/reload", test_reload);
  session_add_test ("/import/guesses-anew", test_guesses_anew);
  return g_test_run ();
}
