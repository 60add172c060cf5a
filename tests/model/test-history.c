/* Runs are kept, restored, and computed again. */
#include <math.h>
#include <string.h>

#include "engine/registry.h"
#include "session.h"

static double
get_slope (const AssayResult *result)
{
  return assay_result_find_value (result, "slope")->number;
}

static void
assert_shows (Session *self, const AssayRun *run)
{
  g_assert_true (assay_document_get_current_run (self->document) == run);
  g_assert_nonnull (run->result);
  g_assert_true (assay_document_get_result (self->document) == run->result);
  g_assert_false (assay_document_is_stale (self->document));
}

static void
test_restore (Session *self)
{
  const AssayRun *first = session_run (self, "method", "ols");

  assay_document_set_shaping (self->document, "exclude-rows", "5,30");

  const AssayRun *second = session_run (self, "cutoff", "3");

  g_assert_cmpfloat_with_epsilon (get_slope (second->digest), 2, 0.01);
  g_assert_cmpfloat (fabs (get_slope (first->digest) - 2), >, 0.05);
  assay_document_choose_plugin (self->document, assay_registry_find ("summary", NULL));
  assay_document_set_device (self->document, "cpu");
  g_assert_cmpuint (session_run (self, NULL, NULL)->number, ==, 3);

  assay_document_restore_run (self->document, first);
  assert_shows (self, first);
  g_assert_null (session_get (self, "cutoff"));
  g_assert_null (assay_settings_get (first->source->shaping, "exclude-rows"));
  assay_document_restore_run (self->document, second);
  assert_shows (self, second);
  g_assert_cmpstr (assay_settings_get (first->source->shaping, "exclude-rows"), ==, "5,30");
  session_settle (self);
  g_assert_cmpuint (session_count_runs (self), ==, 3);
}

static void
test_same_again (Session *self)
{
  const AssayRun *first = session_run (self, "method", "ols");

  session_run (self, "method", "lms");
  session_set (self, "method", "ols");
  assert_shows (self, first);
  g_assert_true (session_run (self, NULL, NULL) == first);
  g_assert_cmpuint (session_count_runs (self), ==, 2);
}

static void
drag (Session *self, const char *option, int from, int to)
{
  for (int value = from; value <= to; value++)
    {
      g_autofree char *text = g_strdup_printf ("%d", value);

      session_set (self, option, text);
      session_settle (self);
    }
}

static void
test_drag (Session *self)
{
  session_run (self, NULL, NULL);
  assay_document_set_quick_seconds (self->document, INFINITY);
  drag (self, "cutoff", 3, 9);
  g_assert_cmpuint (session_count_runs (self), ==, 2);
  g_assert_cmpstr (
      assay_settings_get (assay_document_find_run (self->document, 2)->recipe->settings, "cutoff"),
      ==, "9");

  drag (self, "h", 22, 25);
  g_assert_cmpuint (session_count_runs (self), ==, 3);
  assay_document_pin_run (self->document, assay_document_get_current_run (self->document), TRUE);
  drag (self, "h", 26, 27);
  g_assert_cmpuint (session_count_runs (self), ==, 4);

  /* Dragging back to where it began leaves nothing behind. */
  drag (self, "h", 25, 25);
  g_assert_cmpuint (session_count_runs (self), ==, 3);
  assert_shows (self, assay_document_find_run (self->document, 3));
}

static void
test_browse_while_running (Session *self)
{
  const AssayRun *first = session_run (self, "method", "ols");

  assay_document_set_quick_seconds (self->document, INFINITY);
  session_set (self, "method", "lms");
  assay_document_run (self->document);
  assay_document_restore_run (self->document, first);
  assert_shows (self, first);
  session_settle (self);
  assert_shows (self, first);
  g_assert_cmpuint (session_count_runs (self), ==, 2);
}

static void
test_budget (Session *self)
{
  const AssayRun *first = session_run (self, "method", "ols");
  const AssayRun *pinned = session_run (self, "method", "lts");
  const AssayRun *last = session_run (self, "method", "lms");

  g_assert_nonnull (first->result);
  assay_document_pin_run (self->document, pinned, TRUE);
  assay_document_set_memory_budget (self->document, 1);
  g_assert_null (first->result);
  g_assert_nonnull (pinned->result);
  assert_shows (self, last);

  assay_document_restore_run (self->document, first);
  g_assert_true (assay_document_is_stale (self->document));
  session_settle (self);
  assert_shows (self, first);
  g_assert_cmpfloat (get_slope (first->result), ==, get_slope (first->digest));
  g_assert_null (last->result);
  g_assert_null (assay_document_get_problem (self->document));

  assay_document_pin_run (self->document, last, TRUE);
  g_assert_null (assay_document_get_run_progress (self->document));
  assay_document_set_comparing (self->document, TRUE);
  session_settle (self);
  g_assert_nonnull (last->result);
  assert_shows (self, first);
  g_assert_cmpuint (session_count_runs (self), ==, 3);
}

static void
test_cancel_recomputing (Session *self)
{
  const AssayRun *first = session_run (self, "method", "ols");

  session_run (self, "method", "lms");
  assay_document_set_memory_budget (self->document, 1);
  assay_document_restore_run (self->document, first);
  g_assert_nonnull (assay_document_get_run_progress (self->document));
  assay_document_cancel_run (self->document);
  g_assert_null (assay_document_get_run_progress (self->document));
  assay_document_restore_run (self->document, first);
  session_settle (self);
  assert_shows (self, first);
}

static void
test_other_values (Session *self)
{
  const AssayRun *first = session_run (self, "method", "lms");

  session_run (self, "method", "ols");
  assay_document_set_memory_budget (self->document, 1);
  session_open_line (self, self->path, 3);
  assay_document_restore_run (self->document, first);
  session_settle (self);
  g_assert_nonnull (strstr (assay_document_get_problem (self->document)->message, "“Slope” was"));
  g_assert_cmpfloat_with_epsilon (get_slope (first->digest), 2, 0.01);
  assert_shows (self, assay_document_find_run (self->document, 3));
  g_assert_cmpfloat_with_epsilon (get_slope (assay_document_get_result (self->document)), 3, 0.01);
}

static void
test_stored (Session *self)
{
  AssayRun fields = *session_run (self, "method", "ols");
  g_autoptr (AssayRecipe) recipe = assay_recipe_ref (fields.recipe);
  g_autoptr (AssayResult) digest = assay_result_ref (fields.digest);

  assay_document_clear_runs (self->document, 9);
  fields.number = 7;

  const AssayRun *stored = assay_document_add_stored_run (self->document, &fields);

  assay_document_show_stored_run (self->document, stored);
  assay_document_forget_undo (self->document);

  const guint64 revision = assay_document_get_revision (self->document);

  assay_document_report (self->document, NULL);
  session_settle (self);
  assert_shows (self, stored);
  g_assert_cmpuint (assay_document_get_revision (self->document), ==, revision);
  g_assert_cmpuint (session_run (self, "method", "lms")->number, ==, 10);
  g_assert_cmpuint (assay_document_get_revision (self->document), >, revision);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  session_add_test ("/history/restore", test_restore);
  session_add_test ("/history/same-again", test_same_again);
  session_add_test ("/history/drag", test_drag);
  session_add_test ("/history/browse-while-running", test_browse_while_running);
  session_add_test ("/history/budget", test_budget);
  session_add_test ("/history/cancel-recomputing", test_cancel_recomputing);
  session_add_test ("/history/other-values", test_other_values);
  session_add_test ("/history/stored", test_stored);
  return g_test_run ();
}
