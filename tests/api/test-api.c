/* The installed header, used as a binding would use it. */
#include <assay/assay.h>
#include <glib.h>
#include <math.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayData, assay_data_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayTask, assay_task_free)

static const double points[] = { 1, 2, 3, 11, 12, 13 };

/* `path` is keys with slashes between them. */
static const AssayData *
find (const AssayData *data, const char *path)
{
  g_auto (GStrv) keys = g_strsplit (path, "/", -1);

  for (char **key = keys; *key != NULL; key++)
    data = assay_data_find (data, *key);
  return data;
}

static const char *
find_text (const AssayData *data, const char *path)
{
  return assay_data_get_text (find (data, path), 0);
}

static void
add_text (AssayData *parent, const char *name, const char *text)
{
  assay_data_add_texts (parent, name, &text, 1);
}

typedef struct
{
  AssayData *root, *inputs, *options;
  AssayTask *task;
} Request;

static void
request_clear (Request *self)
{
  assay_task_free (self->task);
  assay_data_free (self->root);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, request_clear)

static Request
make_request (const char *analysis)
{
  Request self = { assay_data_new () };

  add_text (self.root, "analysis", analysis);
  self.inputs = assay_data_add_list (self.root, "inputs");
  self.options = assay_data_add_list (self.root, "options");
  add_text (self.options, "device", "cpu");
  return self;
}

static AssayData *
add_points (Request *self)
{
  AssayData *table = assay_data_add_table (self->inputs, NULL);

  assay_data_add_numbers (table, "x", points, G_N_ELEMENTS (points));
  return table;
}

static const AssayData *
run (Request *self)
{
  assay_task_free (self->task);
  self->task = assay_task_start (self->root);
  return assay_task_wait (self->task, G_MAXUINT);
}

static void
test_descriptions (void)
{
  g_autoptr (AssayData) all = assay_describe_analyses ();
  g_autoptr (AssayData) devices = assay_describe_devices ();
  g_autoptr (AssayData) example = assay_describe_example ("leaves");
  g_autoptr (AssayData) absent = assay_describe_example ("absent");

  g_assert_cmpstr (find_text (all, "analyses/third-party/options/count/default"), ==, "7");
  g_assert_cmpstr (find_text (all, "analyses/cluster/options/init/type"), ==, "table");
  g_assert_cmpstr (find_text (all, "analyses/cluster/options/where/section"), ==, "shaping");
  g_assert_cmpstr (find_text (all, "analyses/median-filter/takes"), ==, "image");
  g_assert_cmpfloat (assay_data_get_number (find (devices, "devices/cpu/threads"), 0), >=, 1);
  g_assert_cmpint (assay_data_get_kind (find (example, "data")), ==, ASSAY_DATA_TABLE);
  g_assert_cmpstr (find_text (absent, "error/kind"), ==, "usage");
  g_assert_true (isnan (assay_data_get_number (find (all, "no/such/key"), 0)));
  g_assert_null (assay_data_get_text (find (all, "version"), 1));
}

static void
test_numbers_are_not_copied (void)
{
  g_auto (Request) request = make_request ("third-party");

  add_points (&request);
  add_text (request.options, "count", "9007199254740993");

  const AssayData *result = run (&request);

  g_assert_cmpuint (assay_data_get_count (find (result, "values/address"), 0), ==,
                    (guintptr) points);
  g_assert_cmpuint (assay_data_get_count (find (result, "values/count"), 0), ==, 9007199254740993);
}

static void
test_cells_are_mended (void)
{
  static const double numbers[] = { 1, -INFINITY };
  g_auto (Request) request = make_request ("third-party");
  AssayData *table = assay_data_add_table (request.inputs, NULL);

  assay_data_add_numbers (table, "a", numbers, 2);
  assay_data_add_texts (table, "a", (const char *[]){ "\xff", NULL }, 2);

  const AssayData *result = run (&request);

  g_assert_true (isnan (assay_data_get_number (find (result, "tables/seen/a"), 1)));
  g_assert_cmpstr (find_text (result, "tables/seen/a_2"), ==, "\xef\xbf\xbd");
  g_assert_nonnull (strstr (find_text (result, "warnings"), "1 infinite value"));
}

static void
test_data_in_place_of_files (void)
{
  static const double centres[] = { 20, 0 };
  g_auto (Request) request = make_request ("cluster");

  add_points (&request);
  assay_data_add_numbers (assay_data_add_table (request.options, "init"), "x", centres, 2);

  const AssayData *result = run (&request);
  const AssayData *found = find (result, "tables/centres/x");

  g_assert_cmpstr (find_text (result, "error/message"), ==, NULL);
  g_assert_cmpfloat (assay_data_get_number (found, 0) * assay_data_get_number (found, 1), ==, 24);
  g_assert_cmpstr (find_text (result, "parameters/init"), ==, "init");
}

static void
test_image (void)
{
  g_auto (Request) request = make_request ("median-filter");
  AssayData *pages = assay_data_add_list (request.inputs, NULL);
  guint16 *samples = assay_data_add_image (pages, NULL, 5, 3, 1, 16);
  unsigned width, height, channels, depth;

  g_assert_null (assay_data_add_image (pages, NULL, 5, 3, 5, 8));
  for (int i = 0; i < 15; i++)
    samples[i] = i == 7 ? 60000 : 30000;

  const AssayData *stack = assay_data_get_item (find (run (&request), "images"), 0);
  const guint16 *filtered =
      assay_data_get_image (assay_data_get_item (stack, 0), &width, &height, &channels, &depth);

  g_assert_true (width == 5 && height == 3 && channels == 1 && depth == 16);
  g_assert_cmpuint (filtered[7], ==, 30000);
}

static void
test_bad_requests (void)
{
  g_auto (Request) unknown = make_request ("absent");
  g_auto (Request) request = make_request ("summary");

  g_assert_cmpstr (find_text (run (&unknown), "error/kind"), ==, "usage");
  g_assert_cmpstr (find_text (run (&request), "error/kind"), ==, "usage");

  AssayData *table = add_points (&request);

  add_text (request.options, "absent", "1");
  g_assert_cmpstr (find_text (run (&request), "error/message"), ==,
                   "summary has no option “absent”.");
  assay_data_add_numbers (table, "short", points, 2);
  g_assert_cmpstr (find_text (run (&request), "error/kind"), ==, "input");
}

static void
test_freeing_cancels (void)
{
  g_auto (Request) endless = make_request ("third-party");

  add_points (&endless);
  add_text (endless.options, "for-ever", "true");
  endless.task = assay_task_start (endless.root);
  g_assert_null (assay_task_wait (endless.task, 20));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/api/descriptions", test_descriptions);
  g_test_add_func ("/api/freeing-cancels", test_freeing_cancels);
  g_test_add_func ("/api/numbers-are-not-copied", test_numbers_are_not_copied);
  g_test_add_func ("/api/cells-are-mended", test_cells_are_mended);
  g_test_add_func ("/api/data-in-place-of-files", test_data_in_place_of_files);
  g_test_add_func ("/api/image", test_image);
  g_test_add_func ("/api/bad-requests", test_bad_requests);
  return g_test_run ();
}
