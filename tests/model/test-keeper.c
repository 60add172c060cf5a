/* A document as a project: saving and opening it, what sleeps, and drafts. */
#include <glib/gstdio.h>
#include <string.h>

#include "engine/registry.h"
#include "model/project/keeper-private.h"
#include "model/project/links.h"
#include "model/run-words.h"
#include "model/sources.h"
#include "model/styles.h"
#include "projects.h"

static AssaySource *
add_source (Kept *kept, const AssayOrigin *fields, const char *analysis)
{
  g_autoptr (AssayOrigin) origin = assay_origin_new (fields);
  g_autoptr (AssayInput) input = assay_origin_load (origin, NULL, NULL);
  AssaySource *source = assay_source_new (input, origin);

  assay_document_add_source (kept->session.document, source);
  assay_document_select (kept->session.document, source);
  assay_document_choose_plugin (kept->session.document, assay_registry_find (analysis, NULL));
  return source;
}

static void
fit_line (Kept *kept)
{
  Session *session = &kept->session;
  AssayDocument *document = session->document;
  g_autoptr (AssaySettings) reading = make_settings ("missing=-999");
  g_autoptr (AssaySettings) style = make_settings ("title=Calibration width=85");

  session_open_line (session, "work/line.csv", 2);
  assay_document_open (document, "work/line.csv", reading);
  session_settle (session);
  assay_document_choose_plugin (document, assay_registry_find ("regression", NULL));

  AssaySource *source = (AssaySource *) assay_document_get_current (document);
  const AssayRun *run = session_run (session, "method", "ols");

  assay_document_name_run (document, run, "All rows");
  assay_document_pin_run (document, run, TRUE);
  assay_document_set_shaping (document, "exclude-rows", "5,30");
  assay_document_set_definition (document, 0, &(AssayDefinition){ "twice", "µm", "2 * x" });
  session_settle (session);
  session_run (session, NULL, NULL);
  source->selection = assay_row_set_parse ("3,7:9", 40, NULL);
  assay_settings_set (source->plot, "x", "twice");
  assay_document_set_style (document, source->styles, "fit", style);
  assay_document_set_style (document, assay_document_get_overlay_styles (document), "compare-fit",
                            style);
}

/* One of every kind of input, and of everything that is set by hand. */
static void
do_some_work (Kept *kept)
{
  static const char pasted[] = "a\tb\n1\t2\n2\t1\n1.5\t1.8\n9\t8\n8\t9.5\n9\t9\n";
  Session *session = &kept->session;
  g_autoptr (GBytes) text = g_bytes_new_static (pasted, strlen (pasted));
  g_autoptr (AssaySettings) engine = make_settings ("seed=18446744073709551615");
  guint n = 0;

  assay_document_set_engine_settings (session->document, engine);
  fit_line (kept);
  add_source (kept, &(AssayOrigin){ ASSAY_ORIGIN_PASTE, .text = text }, "pca");
  add_source (kept,
              &(AssayOrigin){ ASSAY_ORIGIN_RESULT, "Scores of run 3", "scores",
                              .recipe = session_run (session, NULL, NULL)->recipe },
              "cluster");
  write_file ("work/starts.csv", "PC1,PC2\n-1,0\n1,0\n");
  session_set (session, "columns", "PC1,PC2");
  session_set (session, "k", "2");
  session_run (session, "init", "work/starts.csv");
  add_source (kept, &(AssayOrigin){ ASSAY_ORIGIN_EXAMPLE, .name = "leverage" }, "summary");
  session_run (session, NULL, NULL);
  assay_document_select (session->document, assay_document_get_sources (session->document, &n)[0]);
  assay_keeper_set_view (kept->keeper, "page", "tables");
}

static char *
save_and_read (Kept *kept, const char *path)
{
  g_autoptr (GError) error = NULL;

  kept_save (kept, path, &error);
  g_assert_no_error (error);
  g_assert_false (assay_keeper_has_unsaved_work (kept->keeper));
  return read_file (path);
}

static void
assert_troubles (Kept *kept, guint expected, AssayTroubleKind kind, const char *words)
{
  guint n = 0;
  const AssayTrouble *const *troubles = assay_keeper_get_troubles (kept->keeper, &n);

  g_assert_cmpuint (n, ==, expected);
  if (n == 0)
    return;
  g_assert_cmpint (troubles[0]->kind, ==, kind);
  assert_contains (troubles[0]->message, words);
}

static void
test_reopen_after_move (void)
{
  g_auto (Kept) first = kept_open (NULL);

  do_some_work (&first);

  g_autofree char *saved = save_and_read (&first, "work/sample.assay");

  g_assert_no_errno (g_rename ("work", "moved"));

  g_auto (Kept) kept = kept_open ("moved/sample.assay");
  AssayDocument *document = kept.session.document;
  const AssaySource *source = assay_document_get_current (document);

  assert_troubles (&kept, 0, 0, NULL);
  g_assert_null (assay_document_get_problem (document));
  g_assert_false (assay_keeper_has_unsaved_work (kept.keeper));
  g_assert_false (assay_document_can_undo (document));
  g_assert_false (assay_document_is_stale (document));
  g_assert_true (assay_row_set_equal (
      source->selection, assay_document_get_current (first.session.document)->selection));
  g_assert_cmpfloat (get_value (assay_document_get_result (document), "slope"), ==,
                     get_value (assay_document_get_result (first.session.document), "slope"));

  g_autofree char *again = save_and_read (&kept, "moved/again.assay");

  g_assert_cmpstr (again, ==, saved);

  /* The end of the chain gives its old values, or it would be kept as another run. */
  assay_document_restore_run (document, assay_document_find_run (document, 4));
  kept_settle (&kept);
  g_assert_nonnull (assay_document_get_result (document));
  g_assert_cmpuint (session_count_runs (&kept.session), ==, 5);
}

static void
relink (Kept *kept, const char *path, const char *new_path)
{
  g_autofree char *full = g_canonicalize_filename (path, NULL);

  assay_keeper_relink (kept->keeper, full, new_path);
  kept_settle (kept);
}

static void
test_missing_files (void)
{
  copy_sample ();
  g_assert_no_errno (g_mkdir ("work/data", 0700));
  g_assert_no_errno (g_rename ("work/line.csv", "work/data/renamed.csv"));
  g_assert_no_errno (g_rename ("work/starts.csv", "work/data/starts.csv"));

  g_auto (Kept) lacking = kept_open (SAMPLE);

  assert_troubles (&lacking, 2, ASSAY_TROUBLE_MISSING, "“line.csv” is missing");
  g_assert_cmpuint (session_count_runs (&lacking.session), ==, 3);
  g_free (save_and_read (&lacking, SAMPLE));

  /* Saving lost nothing, and locating one file finds the one beside it. */
  g_auto (Kept) kept = kept_open (SAMPLE);
  AssayDocument *document = kept.session.document;

  relink (&kept, "work/line.csv", "work/data/renamed.csv");
  assert_troubles (&kept, 0, 0, NULL);
  g_assert_true (assay_keeper_has_unsaved_work (kept.keeper));
  g_assert_cmpuint (session_count_runs (&kept.session), ==, 5);
  g_assert_cmpstr (assay_document_get_current (document)->title, ==, "renamed.csv");
  g_assert_cmpuint (assay_row_set_count (assay_document_get_current (document)->selection), ==, 4);
  g_assert_cmpuint (assay_document_get_current_run (document)->number, ==, 2);
  g_assert_nonnull (assay_document_get_result (document));
  g_assert_cmpstr (assay_document_find_run (document, 1)->name, ==, "All rows");

  g_autofree char *saved = save_and_read (&kept, SAMPLE);

  assert_contains (saved, "\"data/starts.csv\"");
  g_assert_null (strstr (saved, "\"line.csv\""));
}

static void
test_file_comes_back (void)
{
  guint n = 0;

  copy_sample ();
  g_assert_no_errno (g_rename ("work/line.csv", "away.csv"));

  g_auto (Kept) kept = kept_open (SAMPLE);

  g_assert_no_errno (g_rename ("away.csv", "work/line.csv"));
  assay_keeper_wake (kept.keeper);
  kept_settle (&kept);
  assert_troubles (&kept, 0, 0, NULL);
  g_assert_false (assay_keeper_has_sleepers (kept.keeper));
  g_assert_cmpuint (assay_document_get_runs (kept.session.document, &n)[0]->number, ==, 1);
  g_assert_cmpuint (session_run (&kept.session, "method", "lms")->number, ==, 6);
}

static void
test_giving_up (void)
{
  copy_sample ();
  g_assert_no_errno (g_remove ("work/line.csv"));

  g_auto (Kept) kept = kept_open (SAMPLE);

  assay_keeper_drop_sleepers (kept.keeper);
  kept_settle (&kept);
  assert_troubles (&kept, 0, 0, NULL);
  g_free (save_and_read (&kept, SAMPLE));

  g_autoptr (AssayProject) project = must_load (SAMPLE);

  g_assert_cmpuint (project->sources->len, ==, 3);
  g_assert_cmpuint (project->runs->len, ==, 3);
}

static void
test_changed_file (void)
{
  copy_sample ();

  g_autofree char *path = g_canonicalize_filename ("work/line.csv", NULL);
  g_autofree char *old = assay_path_compute_checksum (path);

  replace_in_file (path, "\n40,", "\n41,");

  g_autofree char *new = assay_path_compute_checksum (path);
  g_auto (Kept) kept = kept_open (SAMPLE);
  g_autofree char *before = save_and_read (&kept, SAMPLE);

  assert_troubles (&kept, 1, ASSAY_TROUBLE_CHANGED, "“line.csv” is not the same");
  assert_contains (before, old);
  assay_keeper_accept (kept.keeper, path);
  assert_troubles (&kept, 0, 0, NULL);

  g_autofree char *after = save_and_read (&kept, SAMPLE);

  assert_contains (after, new);
}

static void
test_unreadable_file (void)
{
  copy_sample ();
  write_file ("work/line.csv", "");

  g_auto (Kept) kept = kept_open (SAMPLE);
  guint n = 0;
  const AssayTrouble *const *troubles = assay_keeper_get_troubles (kept.keeper, &n);

  assert_contains (troubles[n - 1]->message, "“line.csv” could not be opened");
  g_assert_true (assay_keeper_has_sleepers (kept.keeper));
}

/* With no descriptor, its option's file must still move with the folder. */
static void
test_plugin_not_installed (void)
{
  copy_sample ();
  replace_in_file (SAMPLE, "\"cluster\"", "\"zz-absent\"");
  replace_in_file (SAMPLE, "\"pca\"", "\"zz-gone\"");
  g_assert_no_errno (g_rename ("work", "moved"));

  g_auto (Kept) kept = kept_open ("moved/sample.assay");

  assert_troubles (&kept, 2, ASSAY_TROUBLE_PLUGIN, "“zz-gone” is not installed");
  g_assert_cmpuint (session_count_runs (&kept.session), ==, 3);
  g_assert_cmpuint (session_run (&kept.session, "method", "lms")->number, ==, 6);
  g_free (save_and_read (&kept, "moved/sample.assay"));
  g_assert_no_errno (g_rename ("moved", "work"));

  g_autoptr (AssayProject) project = must_load (SAMPLE);
  const AssayStoredSource *pasted = assay_project_find_source (project, 2);
  g_autofree char *starts = g_canonicalize_filename ("work/starts.csv", NULL);

  g_assert_cmpuint (project->runs->len, ==, 6);
  g_assert_cmpstr (pasted->analysis, ==, "zz-gone");
  g_assert_cmpuint (pasted->run, ==, 3);
  g_assert_true (g_hash_table_contains (pasted->settings, "zz-gone"));
  g_assert_cmpstr (
      assay_settings_get (assay_project_find_run (project, 4)->recipe->settings, "init"), ==,
      starts);
}

static void
test_what_is_worth_asking (void)
{
  g_auto (Kept) kept = kept_open (NULL);
  Session *session = &kept.session;
  g_autoptr (AssaySettings) command = make_settings ("where=x>1");

  assay_document_open_example (session->document, "leverage");
  session_settle (session);
  session_run (session, "method", "ols");
  session_open_line (session, "work/line.csv", 2);
  assay_keeper_note_command (kept.keeper, command);
  assay_document_set_shaping (session->document, "where", "x>1");
  session_run (session, NULL, NULL);
  g_assert_false (assay_keeper_has_unsaved_work (kept.keeper));

  assay_document_set_shaping (session->document, "where", "x>2");
  g_assert_true (assay_keeper_has_unsaved_work (kept.keeper));
  assay_document_set_shaping (session->document, "where", "x>1");
  g_assert_false (assay_keeper_has_unsaved_work (kept.keeper));
  session_run (session, "method", "ols");
  g_assert_true (assay_keeper_has_unsaved_work (kept.keeper));

  g_assert_false (kept_save (&kept, "absent/p.assay", NULL));
  g_assert_true (assay_keeper_has_unsaved_work (kept.keeper));
  g_assert_null (assay_keeper_get_path (kept.keeper));

  /* Once there is a file, any change counts. */
  g_free (save_and_read (&kept, "p.assay"));
  session_set (session, "cutoff", "3");
  g_assert_true (assay_keeper_has_unsaved_work (kept.keeper));
}

static void
count_cb (guint *count)
{
  ++*count;
}

static void
test_draft_fails (void)
{
  g_auto (Kept) kept = kept_open (NULL);
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "assay", NULL);
  guint failures = 0;

  g_assert_no_errno (g_mkdir_with_parents (g_get_user_state_dir (), 0700));
  write_file (folder, "in the way");
  g_signal_connect_swapped (kept.keeper, "draft-failed", G_CALLBACK (count_cb), &failures);
  assay_keeper_set_draft_seconds (kept.keeper, 0);
  fit_line (&kept);
  session_run (&kept.session, "method", "lms");
  g_assert_cmpuint (failures, ==, 1);
}

static void
test_example_gets_no_draft (void)
{
  g_auto (Kept) kept = kept_open (NULL);
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "assay", "drafts", NULL);

  assay_keeper_set_draft_seconds (kept.keeper, 0);
  assay_document_open_example (kept.session.document, "leverage");
  session_settle (&kept.session);
  g_assert_cmpuint (session_count_runs (&kept.session), ==, 1);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_assert_false (g_file_test (folder, G_FILE_TEST_EXISTS));

  session_run (&kept.session, "method", "ols");
  while (!g_file_test (folder, G_FILE_TEST_EXISTS))
    g_main_context_iteration (NULL, TRUE);
}

/* Ends as a crash does, with a run that is only in the draft. */
static void
crash_after_saving (const char *path)
{
  g_auto (Kept) kept = kept_open (NULL);

  session_open_line (&kept.session, "line.csv", 2);
  g_assert_true (kept_save (&kept, path, NULL));
  session_run (&kept.session, "method", "ols");
  g_clear_handle_id (&kept.keeper->draft_timer, g_source_remove);
  assay_keeper_set_draft_seconds (kept.keeper, 0);
  assay_keeper_update_draft (kept.keeper);
  while (kept.keeper->draft == NULL || kept.keeper->is_drafting)
    g_main_context_iteration (NULL, TRUE);
  g_clear_pointer (&kept.keeper->draft, assay_draft_free);
}

static void
test_draft_older_than_project (void)
{
  for (int is_saved_since = 0; is_saved_since < 2; is_saved_since++)
    {
      crash_after_saving ("p.assay");
      if (is_saved_since)
        write_file ("p.assay", "later work");

      g_auto (Kept) kept = kept_open (NULL);
      AssayDraft *draft = assay_draft_claim ();

      assay_keeper_recover (kept.keeper, must_load (assay_draft_get_path (draft)), draft);
      kept_settle (&kept);
      g_assert_cmpuint (session_count_runs (&kept.session), ==, 1);
      g_assert_cmpint (assay_keeper_is_overtaken (kept.keeper), ==, is_saved_since);
    }
}

static void
test_default_method_is_named (void)
{
  g_auto (Kept) first = kept_open (NULL);

  session_open_line (&first.session, "line.csv", 2);
  session_run (&first.session, NULL, NULL);
  session_run (&first.session, "method", "ols");
  g_assert_true (kept_save (&first, "p.assay", NULL));

  g_auto (Kept) kept = kept_open ("p.assay");
  guint n = 0;
  const AssayRun *const *runs = assay_document_get_runs (kept.session.document, &n);
  g_auto (GStrv) titles = assay_runs_make_titles (runs, n);

  g_assert_cmpstrv (titles, ((const char *[]){ "Least Median", "Least Squares", NULL }));
}

/* A run and a link of a chain, each made on a GPU. */
static void
test_lacking_gpu_is_told (void)
{
  for (int chained = 0; chained < 2; chained++)
    {
      g_auto (Kept) first = kept_open (NULL);
      AssayDocument *document = first.session.document;

      session_open_line (&first.session, "line.csv", 2);
      if (assay_document_has_device (document, "gpu"))
        {
          g_test_skip ("There is a GPU.");
          return;
        }

      AssayRun run = *session_run (&first.session, NULL, NULL);
      g_autoptr (AssaySettings) settings = assay_settings_copy (run.recipe->settings);

      assay_settings_set (settings, "device", "gpu");

      g_autoptr (AssayRecipe) recipe = assay_recipe_new (
          &(AssayRecipe){ run.recipe->plugin, { run.recipe->inputs[0] }, 1, settings });
      const AssayRun *on_gpu = assay_document_add_stored_run (
          document, &(AssayRun){ 2, .source = run.source, .recipe = recipe, .digest = run.digest });

      if (chained)
        assay_document_open_result (
            document, &(AssayRun){ 2, .recipe = recipe, .result = run.result }, "points", "Points");
      else
        assay_document_show_stored_run (document, on_gpu);
      session_settle (&first.session);
      g_free (save_and_read (&first, chained ? "chain.assay" : "run.assay"));

      g_auto (Kept) kept = kept_open (chained ? "chain.assay" : "run.assay");
      const AssayProblem *problem = assay_document_get_problem (kept.session.document);

      g_assert_nonnull (problem);
      g_assert_true (problem->is_note);
      g_assert_nonnull (strstr (problem->message, "computed on the CPU"));
      g_assert_cmpstr (assay_document_get_current (kept.session.document)->title, ==,
                       chained ? "Points of Run 2" : "line.csv");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  projects_add_test ("/keeper/reopen-after-move", test_reopen_after_move);
  projects_add_test ("/keeper/missing-files", test_missing_files);
  projects_add_test ("/keeper/file-comes-back", test_file_comes_back);
  projects_add_test ("/keeper/giving-up", test_giving_up);
  projects_add_test ("/keeper/changed-file", test_changed_file);
  projects_add_test ("/keeper/unreadable-file", test_unreadable_file);
  projects_add_test ("/keeper/plugin-not-installed", test_plugin_not_installed);
  projects_add_test ("/keeper/what-is-worth-asking", test_what_is_worth_asking);
  projects_add_test ("/keeper/draft-fails", test_draft_fails);
  projects_add_test ("/keeper/example-gets-no-draft", test_example_gets_no_draft);
  projects_add_test ("/keeper/draft-older-than-project", test_draft_older_than_project);
  projects_add_test ("/keeper/default-method-is-named", test_default_method_is_named);
  projects_add_test ("/keeper/lacking-gpu-is-told", test_lacking_gpu_is_told);
  return g_test_run ();
}
