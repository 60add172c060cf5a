/* Batches. Each test has a folder of its own, with `in` and `out` in it. */
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "support/images.h"
#include "support/runs.h"

#define PATHS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static const AssayImageShape shape = { 12, 9, 3, 8 };

static void
set_up (gpointer fixture, gconstpointer data)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_user_data_dir (), 0700));
  g_assert_no_errno (g_chdir (g_get_user_data_dir ()));
  g_assert_no_errno (g_mkdir ("in", 0700));
  g_assert_no_errno (g_mkdir ("out", 0700));
}

static void
put_image (const char *path, guint64 seed)
{
  g_autoptr (AssayStack) stack = make_random_stack (shape, 1, seed);

  must_write_stack (stack, path);
}

static AssayResult *
try_batch (const char *const *paths, const char *folder, const char *words, AssayProgress *progress,
           GError **error)
{
  g_autoptr (AssaySettings) settings = make_settings (words);
  const AssayRequest request = { assay_registry_find ("median-filter", NULL), .settings = settings,
                                 .batch = paths, .folder = folder };

  return assay_run (&request, progress, error);
}

static AssayResult *
run_batch (const char *const *paths, const char *folder, const char *words, guint failures)
{
  g_autoptr (GError) error = NULL;
  AssayResult *result = try_batch (paths, folder, words, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (assay_result_count_failures (result), ==, failures);
  return result;
}

static const char *
get_text (const AssayResult *result, const char *column, gsize row)
{
  return assay_column_get_text (
      assay_table_find (assay_result_find_table (result, "images"), column, NULL), row);
}

static void
assert_column (const AssayResult *result, const char *column, const char *expected)
{
  g_autoptr (GString) found = g_string_new (NULL);

  for (gsize row = 0; row < get_rows (result, "images"); row++)
    g_string_append_printf (found, row > 0 ? " %s" : "%s",
                            get_text (result, column, row) ? get_text (result, column, row) : "_");
  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_equals_single_runs (gpointer fixture, gconstpointer data)
{
  const guint n = 2 * ASSAY_MAX_INPUTS;
  g_autoptr (GChecksum) joined = g_checksum_new (G_CHECKSUM_SHA256);
  double changed = 0;

  for (guint i = 0; i < n; i++)
    put_image ((char[]){ 'i', 'n', '/', (char) ('a' + i), '\0' }, i);

  g_autoptr (AssayResult) batch =
      run_batch (PATHS ("in"), "out", "noise=0.2 threads=4 repeat=2", 0);
  for (guint i = 0; i < n; i++)
    {
      g_autoptr (AssayStack) stack = make_random_stack (shape, 1, i);
      g_autoptr (AssayInput) input = assay_input_new_for_stack ("generated", stack);
      g_autoptr (AssayResult) single = must_run ("median-filter", input, "noise=0.2");
      g_autoptr (AssayStack) written = must_read_stack (get_text (batch, "output", i));

      assert_same_stack (written, assay_result_get_images (single, &(guint){ 0 })->stack);
      g_assert_cmpfloat (get_cell (batch, "images", "psnr", i), ==, get_value (single, "psnr"));
      g_assert_cmpstr (get_text (batch, "pixels_sha256", i), ==,
                       get_text (single, "pixels_sha256", 0));
      g_checksum_update (joined, assay_image_peek (assay_stack_get_page (written, 0)),
                         (gssize) assay_stack_count_bytes (written));
      changed += get_value (single, "pixels_changed");
    }
  g_assert_cmpfloat (get_value (batch, "pixels_changed"), ==, changed);
  g_assert_cmpstr (assay_result_find_value (batch, "pixels_sha256")->text, ==,
                   g_checksum_get_string (joined));
  g_assert_true (g_file_test ("out/a-noisy.png", G_FILE_TEST_EXISTS));

  /* The result lists the files, but does not hold them. */
  guint n_inputs;
  const AssayInput *const *inputs = assay_result_get_inputs (batch, &n_inputs);
  g_assert_cmpuint (n_inputs, ==, n);
  g_assert_nonnull (assay_input_get_sha256 (inputs[n - 1]));
  g_assert_null (assay_input_get_stack (inputs[n - 1]));
}

static void
test_bad_files (gpointer fixture, gconstpointer data)
{
  put_image ("in/b.tif", 1);
  put_image ("in/.hidden.png", 1);
  g_assert_true (g_file_set_contents ("in/a.PNG", "", -1, NULL));
  g_assert_true (g_file_set_contents ("in/c.gif", "GIF89a", -1, NULL));
  g_assert_true (g_file_set_contents ("in/notes.txt", "1,2", -1, NULL));
  g_assert_no_errno (g_mkdir ("in/folder.png", 0700));

  g_autoptr (AssayResult) result = run_batch (PATHS ("gone.png", "in"), "out", "", 3);
  assert_column (result, "path", "gone.png in/a.PNG in/b.tif in/c.gif");
  assert_column (result, "output", "_ _ out/b-filtered.tiff _");
  assert_contains (get_text (result, "error", 1), "in/a.PNG: The file is empty");
  g_assert_true (has_warning (result, "gone.png"));
  g_assert_true (isnan (get_cell (result, "images", "psnr", 0)));
  g_assert_cmpfloat (get_cell (result, "images", "width", 2), ==, shape.width);
}

static void
test_reference (gpointer fixture, gconstpointer data)
{
  g_autoptr (AssayStack) grey = make_random_stack ((AssayImageShape){ 12, 9, 1, 8 }, 1, 1);

  put_image ("a.png", 1);
  put_image ("out/a-filtered.png", 1);
  must_write_stack (grey, "grey.png");

  g_autoptr (AssayResult) result =
      run_batch (PATHS ("grey.png", "a.png"), "out", "reference=out/a-filtered.png", 1);
  assert_contains (get_text (result, "error", 0), "grey.png: --reference");
  assert_column (result, "output", "_ out/a-2-filtered.png");
  g_assert_cmpfloat (get_cell (result, "images", "mae_before", 1), ==, 0);
}

static void
test_names (gpointer fixture, gconstpointer data)
{
  const char *const *paths = PATHS ("a.png", "in/A.png", "a-2.png", "b.png", "linked.png");

  for (int i = 0; paths[i] != NULL; i++)
    put_image (paths[i], i);
  g_assert_no_errno (symlink ("../linked.png", "out/b-filtered.png"));

  g_autoptr (AssayResult) result = run_batch (paths, "out", "", 0);
  g_autoptr (AssayStack) before = make_random_stack (shape, 1, 4);
  g_autoptr (AssayStack) after = must_read_stack ("linked.png");

  assert_column (result, "output",
                 "out/a-filtered.png out/A-3-filtered.png out/a-2-filtered.png "
                 "out/b-2-filtered.png out/linked-filtered.png");
  assert_same_stack (after, before);
}

static void
test_nothing_to_do (gpointer fixture, gconstpointer data)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (GError) empty = NULL, cancelled = NULL;

  g_assert_null (try_batch (PATHS ("in"), NULL, "", NULL, &empty));
  assert_contains (empty->message, "no PNG, JPEG or TIFF image in in");

  put_image ("a.png", 1);
  assay_progress_cancel (progress);
  g_assert_null (try_batch (PATHS ("a.png", "a.png"), "out", "", progress, &cancelled));
  g_assert_error (cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
add_test (const char *path, GTestFixtureFunc test)
{
  g_test_add_vtable (path, 0, NULL, set_up, test, NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  add_test ("/median/batch/equals-single-runs", test_equals_single_runs);
  add_test ("/median/batch/bad-files", test_bad_files);
  add_test ("/median/batch/reference", test_reference);
  add_test ("/median/batch/names", test_names);
  add_test ("/median/batch/nothing-to-do", test_nothing_to_do);
  return g_test_run ();
}
