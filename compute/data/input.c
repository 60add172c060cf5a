#include "data/input-private.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "data/column-marks.h"
#include "data/column-private.h"
#include "data/digest.h"
#include "data/formats/formats.h"
#include "data/sentinels.h"

/* Bytes that have no file are kept up to this size, to be read again. */
#define MOST_BYTES_KEPT ((guint64) 64 << 20)

/* With fewer, hashing waits for the parsing, so as to take no core from it. */
#define THREADS_TO_HASH_EARLY 6

struct AssayInput
{
  char *path;
  AssaySettings *settings;
  AssayTable *table;
  AssayStack *stack;
  gsize rows;
  gsize first_row;         /* Of a share. */
  AssayShareReader *share; /* If only a share was read. */
  GPtrArray *warnings;
  GArray *suggestions;
  gboolean in_doubt, is_stand_in;
  AssayFile *kept;
  const char *format;
  AssayTextFacts text;
  AssayDigest *digest;
  AssayEarlier *earlier;
  char *sha256; /* Of a record, which has no digest. */
  double load_seconds;
  struct stat status; /* Of the file, just before it was read. */
};

static void
suggestion_clear (gpointer data)
{
  g_free (((AssaySuggestion *) data)->value);
}

static AssayInput *
input_new (const char *path, const AssaySettings *settings, AssayTable *table)
{
  AssayInput *self = g_atomic_rc_box_new0 (AssayInput);

  self->path = g_strdup (path);
  self->table = table;
  self->rows = assay_table_get_rows (table);
  self->warnings = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->suggestions = g_array_new (FALSE, FALSE, sizeof (AssaySuggestion));
  g_array_set_clear_func (self->suggestions, suggestion_clear);
  self->settings = assay_settings_new ();
  for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
    assay_settings_set (self->settings, option->name, assay_settings_get (settings, option->name));
  return self;
}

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

static void
set_stack (AssayInput *self, AssayStack *stack)
{
  self->stack = stack;
  for (guint i = 0; stack != NULL && i < assay_stack_get_n_pages (stack); i++)
    self->rows += assay_image_get_shape (assay_stack_get_page (stack, i))->height;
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

  set_stack (self, reading.stack);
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
  g_autoptr (AssayInput) self = input_new (path, settings, assay_table_new ());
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
  g_autoptr (AssayInput) again = input_new (self->path, self->settings, assay_table_new ());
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
assay_input_new_for_table (const char *name, const AssayTable *table)
{
  return input_new (name, NULL, assay_table_ref (table));
}

AssayInput *
assay_input_new_for_stack (const char *name, const AssayStack *stack)
{
  AssayInput *self = input_new (name, NULL, assay_table_new ());

  set_stack (self, assay_stack_ref (stack));
  return self;
}

AssayInput *
assay_input_new_record (const char *path, const AssayInput *read)
{
  AssayInput *self = input_new (path, NULL, assay_table_new ());

  if (read == NULL)
    return self;
  self->rows = read->rows;
  self->format = read->format;
  self->sha256 = g_strdup (assay_input_get_sha256 (read));
  self->load_seconds = read->load_seconds;
  for (guint i = 0; i < read->warnings->len; i++)
    g_ptr_array_add (self->warnings, g_strdup (read->warnings->pdata[i]));
  return self;
}

AssayInput *
assay_input_new_for_bytes (const char *path, GBytes *content)
{
  AssayInput *self = assay_input_new_record (path, NULL);

  self->sha256 = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, content);
  return self;
}

AssayInput *
assay_input_new_for_earlier (const char *path, AssayEarlier *earlier)
{
  AssayInput *self = assay_input_new_record (path, NULL);

  self->earlier = earlier;
  return self;
}

void
assay_input_set_stand_in (AssayInput *self)
{
  self->is_stand_in = TRUE;
}

gboolean
assay_input_is_stand_in (const AssayInput *self)
{
  return self->is_stand_in;
}

AssayInput *
assay_input_ref (const AssayInput *self)
{
  return g_atomic_rc_box_acquire ((AssayInput *) self);
}

static void
input_clear (gpointer data)
{
  AssayInput *self = data;

  g_free (self->path);
  assay_settings_free (self->settings);
  assay_table_unref (self->table);
  g_clear_pointer (&self->stack, assay_stack_unref);
  g_free (self->sha256);
  g_ptr_array_unref (self->warnings);
  g_array_unref (self->suggestions);
  g_clear_pointer (&self->kept, assay_file_unref);
  g_clear_pointer (&self->digest, assay_digest_free);
  g_clear_pointer (&self->earlier, assay_earlier_free);
}

void
assay_input_unref (AssayInput *self)
{
  g_atomic_rc_box_release_full (self, input_clear);
}

const char *
assay_input_get_path (const AssayInput *self)
{
  return self->path;
}

const AssayTable *
assay_input_get_table (const AssayInput *self)
{
  return self->table;
}

const AssayStack *
assay_input_get_stack (const AssayInput *self)
{
  return self->stack;
}

gsize
assay_input_get_rows (const AssayInput *self)
{
  return self->rows;
}

gsize
assay_input_get_first_row (const AssayInput *self)
{
  return self->first_row;
}

const AssaySettings *
assay_input_get_settings (const AssayInput *self)
{
  return self->settings;
}

gboolean
assay_input_is_current (const AssayInput *self)
{
  const struct stat *then = &self->status;
  struct stat now;

  return S_ISREG (then->st_mode) && stat (self->path, &now) == 0 && now.st_dev == then->st_dev
         && now.st_ino == then->st_ino && now.st_size == then->st_size
         && now.st_mtim.tv_sec == then->st_mtim.tv_sec
         && now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

const char *
assay_input_get_sha256 (const AssayInput *self)
{
  return self->digest != NULL ? assay_digest_wait (self->digest) : self->sha256;
}

double
assay_input_get_load_seconds (const AssayInput *self)
{
  return self->load_seconds;
}

const char *const *
assay_input_get_warnings (const AssayInput *self)
{
  return (const char *const *) self->warnings->pdata;
}

const AssaySuggestion *
assay_input_get_suggestions (const AssayInput *self, guint *n)
{
  *n = self->suggestions->len;
  return (const AssaySuggestion *) self->suggestions->data;
}

gboolean
assay_input_is_in_doubt (const AssayInput *self)
{
  return self->in_doubt;
}

const char *
assay_input_get_format (const AssayInput *self)
{
  return self->format;
}

const AssayTextFacts *
assay_input_get_text_facts (const AssayInput *self)
{
  return &self->text;
}

AssayInput *
assay_input_load_earlier (const char *path, AssayJob *job, GError **error)
{
  g_autoptr (AssayInput) self = input_new (path, NULL, assay_table_new ());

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

const AssayEarlier *
assay_input_get_earlier (const AssayInput *self)
{
  return self->earlier;
}
