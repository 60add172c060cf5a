/* Running out of memory is an error with its cause, at whatever step it happens. */
#include <glib/gstdio.h>
#include <string.h>

#include "base/memory-private.h"
#include "child.h"
#include "cli/program.h"
#include "support/files.h"
#include "support/runs.h"
#include "support/sanitizers.h"

/* Below this, the system's loader fails before the program has a say. */
static guint64
find_least_cap (void)
{
  for (Trial trial = { .address_space = 16 * MEBIBYTE };; trial.address_space += 2 * MEBIBYTE)
    {
      g_auto (Ending) ending = run_trial (&trial, "--version");

      if (ending.status == 0)
        return trial.address_space;
      g_assert_cmpuint (trial.address_space, <, 1024 * MEBIBYTE);
    }
}

static void
test_rising_caps (gconstpointer data)
{
  const AssayPlugin *plugin = data;
  const guint64 step = g_test_thorough () ? MEBIBYTE : 11 * MEBIBYTE;
  guint refusals = 0;

  if (assay_test_skip_if_sanitized ())
    return;
  enter_test_folder ();

  g_autofree char *words = prepare_example (plugin, plugin->examples, NULL, NULL);

  for (Trial trial = { .address_space = find_least_cap () };; trial.address_space += step)
    {
      g_auto (Ending) ending = run_trial (&trial, "%s --quiet --out o", words);

      if (ending.status == 0)
        break;
      if (ending.status != 1 || strstr (ending.err, "memory") == NULL)
        g_test_fail_printf ("Ended with %d under %" G_GUINT64_FORMAT " MiB", ending.status,
                            trial.address_space / MEBIBYTE);
      g_assert_false (g_file_test ("o/result.json", G_FILE_TEST_EXISTS));
      g_assert_cmpuint (trial.address_space, <, 1024 * MEBIBYTE);
      refusals++;
    }
  g_assert_cmpuint (refusals, >, 0);
}

static void
test_many_small_blocks (void)
{
  if (assay_test_skip_if_sanitized ())
    return;
  enter_test_folder ();

  g_autoptr (GString) text = g_string_new ("x,y\n");

  for (int i = 0; i < 150; i++)
    g_string_append_printf (text, "%d,%d\n", i, i + i * i % 97);
  write_file ("in.csv", text->str);

  g_auto (Ending) ending =
      run_trial (&(Trial){ .address_space = find_least_cap () + 300 * MEBIBYTE },
                 "regression in.csv --x x --y y --bootstrap 1000000 --threads 2 --device cpu");

  g_assert_cmpint (ending.status, ==, 1);
  assert_contains (ending.err, "Not enough memory for");
}

static void
test_cgroups (void)
{
  enter_test_folder ();
  g_assert_no_errno (g_mkdir_with_parents ("job/step", 0700));
  write_file ("job/memory.max", "1000\n");
  write_file ("job/memory.stat", "anon 300\nfile 650\ninactive_anon 7\n");
  write_file ("job/step/memory.max", "max\n");
  g_assert_cmpuint (assay_memory_room_in_cgroups ("0::/job/step\n", "."), ==, 700);
  g_assert_cmpuint (assay_memory_room_in_cgroups ("1:name=systemd:/\n0::/job\n", "."), ==, 700);
  g_assert_cmpuint (assay_memory_room_in_cgroups ("0::/\n", "."), ==, G_MAXUINT64);

  /* In a container, the first version's own group is at the top, whatever its path. */
  g_assert_no_errno (g_mkdir_with_parents ("memory/job", 0700));
  write_file ("memory/memory.limit_in_bytes", "900\n");
  write_file ("memory/memory.stat", "rss 1\ntotal_cache 500\ntotal_rss 400\n");
  write_file ("memory/job/memory.limit_in_bytes", "9223372036854771712\n");
  g_assert_cmpuint (assay_memory_room_in_cgroups ("5:cpu:/\n4:memory:/job\n0::/\n", "."), ==, 500);
  g_assert_cmpuint (assay_memory_room_in_cgroups ("4:memory:/docker/abc\n", "."), ==, 500);
}

int
main (int argc, char **argv)
{
  cli_test_init (&argc, &argv);
  add_for_each_plugin ("/memory/rising-caps", test_rising_caps);
  g_test_add_func ("/memory/many-small-blocks", test_many_small_blocks);
  g_test_add_func ("/memory/cgroups", test_cgroups);
  return g_test_run ();
}
