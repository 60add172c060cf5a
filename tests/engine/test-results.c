/* The result document, and the comparison of two devices' results. */
#include <cjson/cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "base/random.h"
#include "data/earlier.h"
#include "engine/result-document.h"
#include "engine/result-private.h"
#include "support/runs.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cJSON, cJSON_Delete)

static char *
write_json (const AssayResult *result)
{
  char *text = NULL;
  size_t size;
  FILE *stream = open_memstream (&text, &size);

  assay_result_write_json (result, stream);
  fclose (stream);
  return text;
}

static void
test_numbers_read_back (void)
{
  for (guint64 i = 0; i < 100000; i++)
    {
      const guint64 bits = assay_random (0, i);
      double number;

      memcpy (&number, &bits, sizeof number);
      if (isfinite (number))
        g_assert_cmpfloat (g_ascii_strtod (assay_format_exact (number).text, NULL), ==, number);
    }
  g_assert_cmpstr (assay_format_exact (100000).text, ==, "100000");
  g_assert_cmpstr (assay_format_rounded (123456.7, 3).text, ==, "123457");
  g_assert_cmpstr (assay_format_count (1043112).text, ==, "1,043,112");
  g_assert_cmpstr (assay_format_duration (0.0009996).text, ==, "1 ms");
  g_assert_cmpstr (assay_format_duration (200).text, ==, "3 min 20 s");
}

static void
test_document_is_exact (void)
{
  g_autoptr (AssayResult) result = assay_result_new ();

  assay_result_add_number (result, "sum", "", 0.1 + 0.2);
  assay_result_add_number (result, "undefined", "", NAN);
  assay_result_add_count (result, "big", "", (1ULL << 63) + 1);
  assay_result_add_text (result, "text", "", "\"quoted\"\n\xff");

  g_autofree char *text = write_json (result);
  g_autoptr (cJSON) parsed = cJSON_Parse (text);

  g_assert_nonnull (parsed);
  g_assert_true (g_utf8_validate (text, -1, NULL));
  assert_contains (text,
                   "\"sum\":0.30000000000000004,\"undefined\":null,\"big\":9223372036854775809");
}

/* A run from the recorded parameters alone gives the same document's values. */
static void
test_parameters_reproduce (void)
{
  g_autoptr (AssayInput) input = make_input (8, "x", (double[]){ 1, 5, 2, 5, 1, 4, 2, 6 }, NULL);
  g_autoptr (AssayResult) first = must_run ("recurrence", input, "rows=2:8 norm=maximum window=4");
  g_autofree char *text = write_json (first);
  g_autoptr (cJSON) parsed = cJSON_Parse (text);
  g_autoptr (GString) settings = g_string_new (NULL);

  assert_contains (text, "\"column\":\"x\"");
  assert_contains (text, "\"theiler\":1,");
  assert_contains (text, "\"step\":4,");
  for (const cJSON *item = cJSON_GetObjectItem (parsed, "parameters")->child; item;
       item = item->next)
    {
      g_autofree char *value =
          cJSON_IsString (item) ? g_strdup (item->valuestring) : cJSON_PrintUnformatted (item);

      if (!cJSON_IsNull (item))
        g_string_append_printf (settings, "%s=%s ", item->string, value);
    }

  g_autoptr (AssayResult) second = must_run ("recurrence", input, settings->str);
  g_assert_null (assay_result_find_difference (first, second));
}

static AssayResult *
make_result (guint64 count, double small)
{
  AssayResult *result = assay_result_new ();
  g_autoptr (AssayInput) input = make_input (3, "y", (double[]){ 1000, small, NAN }, NULL);

  assay_result_add_count (result, "points", "", count);
  assay_result_add_table (result, "curve", "", assay_input_get_table (input));
  return result;
}

static void
test_agreement (void)
{
  const guint64 count = 1ULL << 60;
  g_autoptr (AssayResult) base = make_result (count, 1);
  g_autoptr (AssayResult) close = make_result (count, 1 + 0.9e-6);
  g_autoptr (AssayResult) off = make_result (count, 1 + 1.1e-6);
  g_autoptr (AssayResult) miscounted = make_result (count + 1, 1);
  g_autofree char *in_table = assay_result_find_difference (base, off);
  g_autofree char *in_values = assay_result_find_difference (base, miscounted);

  g_assert_null (assay_result_find_difference (base, close));
  assert_contains (in_table, "row 2 of curve.y");
  assert_contains (in_values, "points");
}

static AssayEarlier *
read_back (const char *text, gsize size, GError **error)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayFile) file =
      assay_file_new_for_bytes ("result.json", g_bytes_new_take (g_strndup (text, size), size));

  return assay_earlier_read (file, job, error);
}

static void
test_document_reads_back (void)
{
  static const char *const texts[] = { NULL, "a \"b\" \\ é\n", NULL };
  const double numbers[] = { 0.1 + 0.2, -4.9e-324, NAN };
  g_autoptr (AssayResult) result = assay_result_new ();
  g_autoptr (AssayTable) table = assay_table_new ();

  result->analysis = "pca";
  assay_table_add (table, assay_column_new_texts ("name", texts, 3));
  assay_table_add (table, assay_column_new_numbers ("x", NULL, g_memdup2 (numbers, 24), 3));
  assay_result_add_table (result, "cells", "", table);
  assay_result_add_number (result, "third", "", 1.0 / 3);

  g_autofree char *text = write_json (result);
  g_autoptr (AssayEarlier) earlier = read_back (text, strlen (text), NULL);
  const AssayTable *cells = assay_earlier_find_table (earlier, "cells");

  g_assert_cmpstr (assay_earlier_get_analysis (earlier), ==, "pca");
  g_assert_cmpfloat (assay_earlier_get_number (earlier, "third"), ==, 1.0 / 3);
  g_assert_cmpmem (assay_column_peek (assay_table_get_column (cells, 1)), 24, numbers, 24);
  for (gsize row = 0; row < 3; row++)
    g_assert_cmpstr (assay_column_get_text (assay_table_get_column (cells, 0), row), ==,
                     texts[row]);

  /* Only the last line's end may be lost. */
  for (gsize size = 0; size < strlen (text) - 1; size++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (read_back (text, size, &error));
      assert_contains (error->message, size == 0 ? "not a result" : "cut off");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/results/numbers", test_numbers_read_back);
  g_test_add_func ("/results/document", test_document_is_exact);
  g_test_add_func ("/results/reads-back", test_document_reads_back);
  g_test_add_func ("/results/parameters", test_parameters_reproduce);
  g_test_add_func ("/results/agreement", test_agreement);
  return g_test_run ();
}
