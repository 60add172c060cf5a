#include "support.h"

#include <glib/gstdio.h>
#include <string.h>

static AssaySettings *
parse_options (const char *options)
{
  g_auto (GStrv) words = g_strsplit (options != NULL ? options : "", " ", -1);
  AssaySettings *settings = assay_settings_new ();

  for (char **word = words; *word != NULL; word += 2)
    assay_settings_set (settings, word[0] + strlen ("--"), word[1]);
  return settings;
}

AssayInput *
read_bytes (const void *bytes, gsize size, const char *options, GError **error)
{
  g_autoptr (AssaySettings) settings = parse_options (options);
  g_autoptr (AssayJob) job = assay_job_new (g_test_initialized () ? 3 : 1, NULL);
  char *copy = g_malloc0 (size + 1);

  if (size > 0)
    memcpy (copy, bytes, size);

  g_autoptr (AssayFile) file = assay_file_new_for_bytes ("sample", g_bytes_new_take (copy, size));

  return assay_input_read (file, settings, job, error);
}

AssayInput *
read_path (const char *path, const char *options, GError **error)
{
  g_autoptr (AssaySettings) settings = parse_options (options);
  g_autoptr (AssayJob) job = assay_job_new (3, NULL);

  return assay_input_load (path, settings, job, error);
}

static void
dump_column (GString *out, const AssayColumn *column)
{
  const AssayColumnType type = assay_column_get_type (column);

  g_string_append (out, assay_column_get_name (column));
  if (assay_column_get_unit (column) != NULL)
    g_string_append_printf (out, "[%s]", assay_column_get_unit (column));
  g_string_append (out, type == ASSAY_COLUMN_TIME   ? ":time="
                        : type == ASSAY_COLUMN_TEXT ? ":text="
                                                    : "=");
  for (gsize row = 0; row < assay_column_get_rows (column); row++)
    {
      g_autofree char *cell = assay_column_format_cell (column, row);

      g_string_append (out, row > 0 ? "," : "");
      g_string_append (out, *cell != '\0' ? cell : "_");
    }
}

char *
dump_table (const AssayTable *table)
{
  GString *out = g_string_new (NULL);

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      g_string_append (out, c > 0 ? " | " : "");
      dump_column (out, assay_table_get_column (table, c));
    }
  return g_string_free (out, FALSE);
}

void
check_outcome (const Sample *sample, const AssayInput *input, const GError *error)
{
  g_autofree char *said = NULL;

  if (sample->table == NULL)
    {
      g_assert_null (input);
      said = g_strdup (error->message);
    }
  else
    {
      g_assert_no_error (error);

      g_autofree char *table = dump_table (assay_input_get_table (input));

      g_assert_cmpstr (table, ==, sample->table);
      said = g_strjoinv ("\n", (char **) assay_input_get_warnings (input));
    }
  if (sample->message == NULL)
    g_assert_cmpstr (said, ==, "");
  else if (strstr (said, sample->message) == NULL)
    g_assert_cmpstr (said, ==, sample->message);
}

void
check_bytes (GBytes *bytes, const char *options, const char *table, const char *message)
{
  g_autofree char *path = write_scratch ("sample", bytes);
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = read_path (path, options, &error);

  check_outcome (&(Sample){ .table = table, .message = message }, input, error);
}

/* Whole, and again with every line a piece of its own. */
static void
test_sample (gconstpointer data)
{
  const Sample *sample = data;
  g_autoptr (GBytes) bytes = g_bytes_new_static (sample->text, strlen (sample->text));

  check_bytes (bytes, sample->options, sample->table, sample->message);
  g_setenv ("ASSAY_TEXT_PIECE", "1", TRUE);
  check_bytes (bytes, sample->options, sample->table, sample->message);
  g_unsetenv ("ASSAY_TEXT_PIECE");
}

void
add_samples (const char *path, const Sample *samples, gsize n)
{
  for (gsize i = 0; i < n; i++)
    {
      g_autofree char *name = g_strconcat (path, "/", samples[i].name, NULL);

      g_test_add_data_func (name, &samples[i], test_sample);
    }
}

char *
scratch_path (const char *name)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_user_cache_dir (), 0700));
  return g_build_filename (g_get_user_cache_dir (), name, NULL);
}

char *
write_scratch (const char *name, GBytes *bytes)
{
  char *path = scratch_path (name);

  g_unlink (path);
  g_assert_true (g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL),
                                           (gssize) g_bytes_get_size (bytes),
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

void
check_binary (GBytes *bytes, const char *options, const char *table, const char *message, gsize cut)
{
  g_autoptr (GBytes) packed = make_gzip (bytes);
  g_autoptr (GBytes) part = g_bytes_new_from_bytes (bytes, 0, g_bytes_get_size (bytes) - cut);

  check_bytes (bytes, options, table, message);
  check_bytes (packed, options, table, message);
  check_bytes (part, options, NULL, "cut off");
  g_setenv ("ASSAY_STREAM", "1", TRUE);
  check_bytes (bytes, options, table, "");
  g_unsetenv ("ASSAY_STREAM");
}
