/* Undo and redo. */
#include "engine/registry.h"
#include "model/document-private.h"
#include "session.h"

static void
test_options (Session *self)
{
  const AssayRun *first = session_run (self, "method", "ols");

  assay_document_set_shaping (self->document, "exclude-rows", "5");

  const AssayRun *second = session_run (self, NULL, NULL);

  assay_document_choose_plugin (self->document, assay_registry_find ("summary", NULL));
  assay_document_undo (self->document);
  g_assert_cmpstr (first->source->chosen->plugin->name, ==, "regression");
  assay_document_undo (self->document);
  g_assert_null (assay_settings_get (first->source->shaping, "exclude-rows"));
  g_assert_true (assay_document_get_result (self->document) == first->result);
  g_assert_false (assay_document_is_stale (self->document));
  assay_document_redo (self->document);
  g_assert_true (assay_document_get_result (self->document) == second->result);

  assay_document_undo (self->document);
  assay_document_undo (self->document);
  g_assert_null (session_get (self, "method"));
  g_assert_false (assay_document_can_undo (self->document));
  session_set (self, "method", "lts");
  g_assert_false (assay_document_can_redo (self->document));
  g_assert_cmpuint (session_count_runs (self), ==, 2);
}

static void
test_gestures (Session *self)
{
  session_set (self, "method", "ols");
  session_set (self, "method", "lts");
  session_set (self, "cutoff", "3");
  session_set (self, "cutoff", "3.");
  session_set (self, "cutoff", "3.5");
  assay_document_set_gesture_seconds (self->document, 0);
  session_set (self, "cutoff", "4");

  assay_document_undo (self->document);
  g_assert_cmpstr (session_get (self, "cutoff"), ==, "3.5");
  assay_document_undo (self->document);
  g_assert_null (session_get (self, "cutoff"));
  assay_document_undo (self->document);
  g_assert_cmpstr (session_get (self, "method"), ==, "ols");
}

static void
test_nothing_typed (Session *self)
{
  session_set (self, "cutoff", "3");
  session_set (self, "cutoff", NULL);
  g_assert_false (assay_document_can_undo (self->document));
}

static void
test_looks (Session *self)
{
  AssaySource *source = self->document->current;
  GHashTable *overlay_styles = assay_document_get_overlay_styles (self->document);

  source->selection = assay_row_set_new_range (3, 9);
  assay_document_changed (self->document);
  g_hash_table_insert (source->styles, g_strdup ("fit"), assay_settings_new ());
  g_hash_table_insert (overlay_styles, g_strdup ("fit"), assay_settings_new ());
  assay_document_changed (self->document);

  assay_document_undo (self->document);
  g_assert_cmpuint (g_hash_table_size (source->styles) + g_hash_table_size (overlay_styles), ==, 0);
  g_assert_cmpuint (assay_row_set_count (source->selection), ==, 7);
  assay_document_undo (self->document);
  g_assert_null (source->selection);
  assay_document_redo (self->document);
  assay_document_redo (self->document);
  g_assert_cmpuint (g_hash_table_size (source->styles) + g_hash_table_size (overlay_styles), ==, 2);
}

static void
test_runs (Session *self)
{
  const AssayRun *first = session_run (self, "method", "ols");
  const AssayRun *second = session_run (self, "method", "lms");

  assay_document_pin_run (self->document, second, TRUE);
  assay_document_name_run (self->document, second, " robust ");
  assay_document_remove_run (self->document, second);
  g_assert_cmpuint (session_count_runs (self), ==, 1);
  g_assert_true (assay_document_get_result (self->document) == first->result);

  assay_document_undo (self->document);
  g_assert_true (assay_document_get_current_run (self->document) == second);
  g_assert_cmpstr (second->name, ==, "robust");
  assay_document_undo (self->document);
  g_assert_null (second->name);
  g_assert_true (second->pinned);
  assay_document_undo (self->document);
  g_assert_false (second->pinned);
}

static void
test_last_run (Session *self)
{
  const AssayRun *run = session_run (self, NULL, NULL);

  assay_document_remove_run (self->document, run);
  g_assert_null (assay_document_get_result (self->document));
  assay_document_undo (self->document);
  g_assert_nonnull (assay_document_get_result (self->document));
  assay_document_redo (self->document);
  g_assert_null (assay_document_get_result (self->document));
}

static void
test_sources (Session *self)
{
  g_autofree char *other = g_build_filename (self->folder, "other.csv", NULL);
  const AssayRun *run = session_run (self, "method", "ols");
  guint n = 0;

  session_open_line (self, other, 5);
  assay_document_close (self->document, run->source);
  g_assert_cmpuint (session_count_runs (self), ==, 0);
  assay_document_undo (self->document);
  g_assert_true (assay_document_get_current_run (self->document) == run);

  /* Opening is no step, so this goes back past it and closes nothing. */
  assay_document_select (self->document, assay_document_get_sources (self->document, &n)[1]);
  assay_document_undo (self->document);
  g_assert_true (assay_document_get_current (self->document) == run->source);
  g_assert_null (session_get (self, "method"));
  assay_document_get_sources (self->document, &n);
  g_assert_cmpuint (n, ==, 2);
  g_assert_false (assay_document_can_undo (self->document));
}

static void
test_closed_give_way (Session *self)
{
  g_autofree char *other = g_build_filename (self->folder, "other.csv", NULL);
  const AssaySource *first = session_run (self, "method", "ols")->source;

  session_open_line (self, other, 5);
  assay_document_set_memory_budget (self->document, 1);
  assay_document_close (self->document, first);
  g_assert_true (assay_document_can_undo (self->document));
  session_set (self, "cutoff", "3");
  assay_document_undo (self->document);
  g_assert_false (assay_document_can_undo (self->document));
  g_assert_cmpuint (session_count_runs (self), ==, 0);
}

static void
test_read_again (Session *self)
{
  const AssayRun *run = session_run (self, "method", "ols");

  assay_document_pin_run (self->document, run, TRUE);
  session_open_line (self, self->path, 3);
  assay_document_undo (self->document);
  g_assert_false (run->pinned);
  g_assert_false (assay_document_can_undo (self->document));
  g_assert_cmpstr (session_get (self, "method"), ==, "ols");
}

static void
act_on_run (Session *self, const AssayRun *run, int choice)
{
  if (choice == 0)
    assay_document_restore_run (self->document, run);
  else if (choice == 1)
    assay_document_pin_run (self->document, run, !run->pinned);
  else
    assay_document_remove_run (self->document, run);
}

static void
act_at_random (Session *self, GRand *random)
{
  static const char *const cutoffs[] = { NULL, "2", "3", "4", "5", "bad" };
  AssayDocument *document = self->document;
  const AssaySource *source = assay_document_get_current (document);
  guint n = 0;
  const AssayRun *const *runs = assay_document_get_runs (document, &n);
  const int choice = g_rand_int_range (random, 0, 20);

  if (source == NULL || choice == 3)
    session_open_line (self, self->path, g_rand_int_range (random, 2, 4));
  else if (choice < 3 && n > 0)
    act_on_run (self, runs[g_rand_int_range (random, 0, (int) n)], choice);
  else if (choice == 4)
    assay_document_close (document, source);
  else if (choice == 5)
    assay_document_set_memory_budget (document, g_rand_boolean (random) ? 1 : G_MAXUINT32);
  else if (choice < 9 && assay_document_can_undo (document))
    assay_document_undo (document);
  else if (choice < 11 && assay_document_can_redo (document))
    assay_document_redo (document);
  else if (choice < 13)
    assay_document_run (document);
  else if (choice < 17)
    session_set (self, "cutoff", cutoffs[g_rand_int_range (random, 0, G_N_ELEMENTS (cutoffs))]);
  else
    session_settle (self);
}

/* Whatever is done, and whenever runs land, the list stays in order and tells the truth. */
static void
test_random_walk (Session *self)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  assay_document_set_quick_seconds (self->document, G_MAXDOUBLE);
  assay_document_set_comparing (self->document, TRUE);
  for (int step = 0; step < 3000; step++)
    {
      act_at_random (self, random);

      guint n = 0;
      const AssayRun *const *runs = assay_document_get_runs (self->document, &n);
      const AssayRun *current = assay_document_get_current_run (self->document);

      for (guint i = 1; i < n; i++)
        g_assert_cmpuint (runs[i - 1]->number, <, runs[i]->number);
      if (current != NULL && current->result != NULL)
        g_assert_true (current->result == assay_document_get_result (self->document));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  session_add_test ("/undo/options", test_options);
  session_add_test ("/undo/gestures", test_gestures);
  session_add_test ("/undo/nothing-typed", test_nothing_typed);
  session_add_test ("/undo/looks", test_looks);
  session_add_test ("/undo/runs", test_runs);
  session_add_test ("/undo/last-run", test_last_run);
  session_add_test ("/undo/sources", test_sources);
  session_add_test ("/undo/closed-give-way", test_closed_give_way);
  session_add_test ("/undo/read-again", test_read_again);
  session_add_test ("/undo/random-walk", test_random_walk);
  return g_test_run ();
}
