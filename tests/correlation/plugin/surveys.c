#include "surveys.h"

#include <glib/gstdio.h>
#include <math.h>

#include "base/format.h"
#include "base/random.h"

static char *folder;

void
surveys_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  g_assert_nonnull (assay_registry_find ("correlation", NULL));
  folder = g_dir_make_tmp ("assay-surveys-XXXXXX", NULL);
  g_assert_cmpint (g_chdir (folder), ==, 0);
}

int
surveys_run_tests (void)
{
  const int status = g_test_run ();
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  const char *name;

  while ((name = g_dir_read_name (files)) != NULL)
    g_remove (name);
  g_rmdir (folder);
  g_free (folder);
  return status;
}

void
write_text (const char *name, const char *text)
{
  g_assert_true (g_file_set_contents (name, text, -1, NULL));
}

GArray *
scatter (guint64 seed, guint n, double west, double width, double south, double height)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint64 i = 0; i < n; i++)
    {
      const double across = assay_random_uniform (seed, 4 * i);
      const Row row = { west + width * across,
                        south + height * assay_random_uniform (seed, 4 * i + 1),
                        0.1 * assay_random_uniform (seed, 4 * i + 2),
                        2.5 * assay_random_uniform (seed, 4 * i + 3) - 0.3,
                        3 * floor (4 * across) - 1 };

      g_array_append_val (rows, row);
    }
  return rows;
}

void
write_rows (const char *name, const GArray *rows)
{
  g_autoptr (GString) text = g_string_new ("ra,dec,z,weight,patch\n");

  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);
      const double cells[] = { row->ra, row->dec, row->z, row->weight, row->patch };

      for (gsize c = 0; c < G_N_ELEMENTS (cells); c++)
        g_string_append_printf (text, "%s%c",
                                isnan (cells[c]) ? "" : assay_format_exact (cells[c]).text,
                                c + 1 < G_N_ELEMENTS (cells) ? ',' : '\n');
    }
  write_text (name, text->str);
}

AssayResult *
try_correlate (const char *files, const char *settings, GError **error)
{
  g_auto (GStrv) names = g_strsplit (files, " ", -1);
  g_autoptr (GPtrArray) inputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);
  g_autoptr (AssaySettings) parsed = make_settings (settings);
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);

  for (char **name = names; *name != NULL; name++)
    {
      g_autoptr (GError) failure = NULL;

      g_ptr_array_add (inputs, assay_input_load (*name, NULL, job, &failure));
      g_assert_no_error (failure);
    }

  const AssayRequest request = { assay_registry_find ("correlation", NULL),
                                 (const AssayInput *const *) inputs->pdata, inputs->len, parsed,
                                 TRUE };

  g_test_message ("%s %s", files, settings);
  return assay_run (&request, NULL, error);
}

AssayResult *
correlate (const char *files, const char *settings)
{
  g_autoptr (GError) error = NULL;
  AssayResult *result = try_correlate (files, settings, &error);

  g_assert_no_error (error);
  return result;
}

void
assert_close (double got, double expected, double tolerance)
{
  if (isfinite (expected))
    g_assert_cmpfloat (fabs (got - expected), <=, tolerance * MAX (fabs (expected), 1));
  else
    g_assert_true (isnan (got));
}
