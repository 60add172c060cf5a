/* Times principal components of a generated table: bench-pca DEVICE ROWS COLUMNS COMPONENTS. */
#include <stdio.h>

#include "base/memory.h"
#include "base/random.h"
#include "data/input.h"
#include "support/runs.h"

int
main (int argc, char **argv)
{
  if (argc != 5)
    {
      g_printerr ("Usage: bench-pca DEVICE ROWS COLUMNS COMPONENTS\n");
      return 2;
    }

  const gsize n = g_ascii_strtoull (argv[2], NULL, 10), d = g_ascii_strtoull (argv[3], NULL, 10);
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (GError) error = NULL;

  for (gsize j = 0; j < d; j++)
    {
      g_autofree char *name = g_strdup_printf ("x%zu", j + 1);
      double *values = assay_new (double, n, "the table", &error);

      g_assert_no_error (error);
      for (gsize i = 0; i < n; i++)
        values[i] = assay_random_uniform (j + 1, i) + assay_random_uniform (j % 7, i);
      assay_table_add (table, assay_column_new_numbers (name, NULL, values, n));
    }

  g_autofree char *words = g_strdup_printf ("device=%s components=%s repeat=3", argv[1], argv[4]);
  g_autoptr (AssaySettings) settings = make_settings (words);
  g_autoptr (AssayInput) input = assay_input_new_for_table ("generated", table);
  const AssayRequest request = { .plugin = assay_registry_find ("pca", NULL),
                                 .inputs = (const AssayInput *const[]){ input },
                                 .n_inputs = 1,
                                 .settings = settings };
  g_autoptr (AssayResult) result = assay_run (&request, NULL, &error);
  guint runs;

  g_assert_no_error (error);
  g_assert_cmpint (assay_result_get_agreement (result), !=, ASSAY_DEVICES_DIFFER);

  const AssayTiming *timings = assay_result_get_timings (result, &runs);

  for (guint i = 0; i < runs; i++)
    printf ("%zu x %zu, %s components, %s: %.4f s\n", n, d, argv[4], timings[i].name,
            timings[i].total_seconds);
  return 0;
}
