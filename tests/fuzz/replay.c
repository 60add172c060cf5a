/* Stands in for libFuzzer: runs a target on each of its seeds. */
#include "fuzz.h"

static void
test_seed (gconstpointer path)
{
  g_autofree char *content = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &content, &size, NULL));
  LLVMFuzzerTestOneInput ((const uint8_t *) content, size);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_cmpint (argc, ==, 2);

  g_autoptr (GDir) folder = g_dir_open (argv[1], 0, NULL);

  g_assert_nonnull (folder);
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *test = g_strconcat ("/seeds/", name, NULL);

      g_test_add_data_func_full (test, g_build_filename (argv[1], name, NULL), test_seed, g_free);
    }
  return g_test_run ();
}
