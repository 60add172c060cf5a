/* From a file to an input. */
#include <glib/gi18n-lib.h>

#include "data/column-marks.h"
#include "data/column-private.h"
#include "data/formats/formats.h"
#include "data/input-fields.h"
#include "data/sentinels.h"

/* Bytes that have no file are kept up to this size, to be read again. */
#define MOST_BYTES_KEPT ((guint64) 64 << 20)

/* With fewer, hashing waits for the parsing, so as to take no core from it. */
#define THREADS_TO_HASH_EARLY 6

static void
warn_of_idle_options (AssayReading *reading, const AssayFileFormat *format,
                      const AssaySettings *settings)
{
  for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
    {
      const char *given = assay_settings_get (settings, option->name);

      if (given != NULL && g_strcmp0 (given, option->initial) != 0
          && !g_strv_contains (format->options, option->name))
        assay_reading_warn (reading, _ ("--%s has no effect on this file, whose format is %s."),
                            option->name, format->name);
    }
}

static gboolean
finish_table (AssayInput *self, AssayReading *reading, GError **error)
{
  self->rows = self->share != NULL ? reading->whole_rows : assay_table_get_rows (self->table);
  if (self->rows == 0)
    return assay_fail_no_data (error);
  if ((!reading->options->verbatim && !assay_column_marks_apply (reading, error))
      || !assay_warn_of_sentinels (reading, error))
    return FALSE;
  assay_reading_warn_of_rest (reading);
  self->text = reading->text;
  self->in_doubt = reading->in_doubt;
  return TRUE;
}

static gboolean
read_content (AssayInput *self, AssayFile *file, const AssayReadOptions *options,
              gboolean only_image, AssayJob *job, GError **error)
{
  g_autoptr (AssayFile) content = assay_unpack (file, job, error);
  if (content == NULL)
    return FALSE;

  const AssayFileFormat *format = assay_file_format_recognise (content, options, error);
  if (format == NULL)
    return FALSE;
  if (only_image && !format->is_image)
    return assay_fail (error, ASSAY_ERROR_INPUT, "%s",
                       assay_file_get_size (content) == 0
                           ? _ ("The file is empty.")
                           : _ ("This is not an image. PNG, JPEG and TIFF files are read."));

  AssayReading reading = { content,
                           options,
                           job,
                           self->table,
                           .warnings = self->warnings,
                           .suggestions = self->suggestions,
                           .share = self->share };

  /* Work is counted in bytes parsed; fetching a byte counts a quarter. */
  assay_job_set_stage (job, _ ("Reading"), 1.25 * (double) assay_file_get_size (content));
  warn_of_idle_options (&reading, format, self->settings);
  self->format = format->name;

  const gboolean ok = assay_file_format_read (format, &reading, error);

  assay_input_set_stack (self, reading.stack);
  return ok && assay_file_check_unchanged (file, error)
         && (format->is_image || finish_table (self, &reading, error));
}

/* A message may quote bytes of the file, which need not be UTF-8. */
static void
name_the_file (const char *path, GError **error)
{
  if (error == NULL)
    return;

  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *raw = g_steal_pointer (&(*error)->message);

  (*error)->message = g_utf8_make_valid (raw, -1);
  g_prefix_error (error, "%s: ", name);
}

static gboolean
keep_share (AssayInput *self, const AssayRanks *ranks, GError **error)
{
  const gsize rows = assay_share_find (ranks, self->rows, &self->first_row);

  if (self->share == NULL && self->stack == NULL)
    {
      AssayTable *share = assay_share_copy (self->table, self->first_row, rows, error);

      if (share == NULL)
        return FALSE;
      assay_table_unref (self->table);
      self->table = share;
    }
  for (guint c = 0; c < assay_table_get_n_columns (self->table); c++)
    assay_column_set_first_row (assay_table_get_column (self->table, c), self->first_row);
  return TRUE;
}

/* Opens `path`, unless `open_file` is given. */
static AssayInput *
load (const char *path, AssayFile *open_file, const AssaySettings *settings, gboolean only_image,
      AssayShareReader *share, AssayJob *job, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  g_autoptr (AssayInput) self = assay_input_new (path, settings, assay_table_new ());
  g_auto (AssayReadOptions) options = { 0 };

  if (!assay_read_options_init (&options, self->settings, error))
    return NULL;

  if (open_file != NULL || stat (path, &self->status) != 0)
    self->status = (struct stat){ 0 };

  g_autoptr (AssayFile) file =
      open_file != NULL ? assay_file_ref (open_file) : assay_file_open (path, job, error);

  if (share != NULL && file != NULL && assay_share_can_read (file))
    self->share = share;
  if (file != NULL && self->share == NULL && assay_job_get_threads (job) >= THREADS_TO_HASH_EARLY)
    self->digest = assay_digest_start (file);
  if (file == NULL || !read_content (self, file, &options, only_image, job, error)
      || (share != NULL && !keep_share (self, share->ranks, error)))
    {
      name_the_file (path, error);
      return NULL;
    }
  self->load_seconds = (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;

  if (open_file != NULL && assay_file_peek_bytes (file) != NULL
      && assay_file_get_size (file) <= MOST_BYTES_KEPT)
    self->kept = assay_file_ref (file);

  if (self->share == NULL && self->digest == NULL)
    self->digest = assay_digest_start (file);
  return g_steal_pointer (&self);
}

AssayInput *
assay_input_load (const char *path, const AssaySettings *settings, AssayJob *job, GError **error)
{
  return load (path, NULL, settings, FALSE, NULL, job, error);
}

AssayInput *
assay_input_load_share (const char *path, const AssaySettings *settings, AssayShareReader *reader,
                        AssayJob *job, GError **error)
{
  return load (path, NULL, settings, FALSE, reader, job, error);
}

gboolean
assay_input_can_read_again (const AssayInput *self)
{
  return self->kept != NULL || assay_input_is_current (self);
}

AssayTable *
assay_input_read_verbatim (const AssayInput *self, AssayJob *job, GError **error)
{
  g_autoptr (AssayInput) again = assay_input_new (self->path, self->settings, assay_table_new ());
  g_auto (AssayReadOptions) options = { 0 };

  /* In a text the marks help to find the header, so they must stay. */
  if (!g_strv_contains ((const char *const[]){ "text", "xlsx", "json", NULL }, self->format))
    assay_settings_set (again->settings, "missing", NULL);
  if (!assay_read_options_init (&options, again->settings, error))
    return NULL;
  options.verbatim = TRUE;

  g_autoptr (AssayFile) file =
      self->kept != NULL ? assay_file_ref (self->kept) : assay_file_open (self->path, job, error);
  if (file != NULL && read_content (again, file, &options, FALSE, job, error)
      && (again->rows == self->rows
          || assay_fail (error, ASSAY_ERROR_INPUT,
                         _ ("The file has changed since it was opened. Open it again."))))
    return assay_table_ref (again->table);
  name_the_file (self->path, error);
  return NULL;
}

AssayInput *
assay_input_load_image (const char *path, AssayJob *job, GError **error)
{
  return load (path, NULL, NULL, TRUE, NULL, job, error);
}

AssayInput *
assay_input_read (AssayFile *file, const AssaySettings *settings, AssayJob *job, GError **error)
{
  return load (assay_file_get_name (file), file, settings, FALSE, NULL, job, error);
}

AssayInput *
assay_input_load_earlier (const char *path, AssayJob *job, GError **error)
{
  g_autoptr (AssayInput) self = assay_input_new (path, NULL, assay_table_new ());

  if (stat (path, &self->status) != 0)
    self->status = (struct stat){ 0 };

  g_autoptr (AssayFile) file = assay_file_open (path, job, error);

  if (file == NULL || (self->earlier = assay_earlier_read (file, job, error)) == NULL)
    {
      name_the_file (path, error);
      return NULL;
    }
  self->digest = assay_digest_start (file);
  return g_steal_pointer (&self);
}
