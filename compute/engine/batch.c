#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <time.h>

#include "base/error.h"
#include "data/image/folder.h"
#include "data/image/write.h"
#include "data/input-private.h"
#include "engine/batch-private.h"

/* Decoding a file is serial and often the slowest step, so several go on at once. */
#define MOST_AHEAD 8
#define BYTES_AHEAD ((guint64) 512 << 20)

#define PATIENCE_NANOSECONDS 20000000

typedef struct
{
  const char *path;
  GCancellable *stop;
  AssayInput *record;

  /* Once it is decoded, one of these waits to be taken. They are the thread's until it is joined.
   */
  AssayInput *input;
  GError *error;
  pthread_t thread;
  gboolean has_thread;
} Item;

struct AssayBatch
{
  GPtrArray *paths;
  Item *items;
  guint threads;
  AssayProgress *progress;
  GCancellable *stop;

  AssayOutputNames *names; /* NULL with no folder. */
  GHashTable *written;
};

gboolean
assay_paths_are_batch (const char *const *paths)
{
  return paths[0] != NULL && (paths[1] != NULL || g_file_test (paths[0], G_FILE_TEST_IS_DIR));
}

AssayBatch *
assay_batch_new (const char *const *paths, const char *folder, guint threads,
                 AssayProgress *progress, GError **error)
{
  GPtrArray *files = assay_list_images (paths, assay_progress_get_cancellable (progress), error);
  if (files == NULL)
    return NULL;

  AssayBatch *self = g_new (AssayBatch, 1);
  *self = (AssayBatch){ .paths = files,
                        .items = g_new (Item, files->len),
                        .threads = threads,
                        .progress = assay_progress_ref (progress),
                        .stop = g_cancellable_new (),
                        .names = folder != NULL ? assay_output_names_new (folder, files) : NULL,
                        .written = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  for (guint i = 0; i < files->len; i++)
    self->items[i] = (Item){ files->pdata[i], self->stop };
  return self;
}

void
assay_batch_free (AssayBatch *self)
{
  g_cancellable_cancel (self->stop);
  for (Item *item = self->items; item < self->items + self->paths->len; item++)
    {
      if (item->has_thread)
        pthread_join (item->thread, NULL);
      g_clear_pointer (&item->input, assay_input_unref);
      g_clear_pointer (&item->record, assay_input_unref);
      g_clear_error (&item->error);
    }
  g_hash_table_unref (self->written);
  g_clear_pointer (&self->names, assay_output_names_free);
  g_object_unref (self->stop);
  assay_progress_unref (self->progress);
  g_free (self->items);
  g_ptr_array_unref (self->paths);
  g_free (self);
}

void
assay_batch_protect (AssayBatch *self, const char *path)
{
  if (self->names != NULL)
    assay_output_names_protect (self->names, path);
}

guint
assay_batch_get_size (const AssayBatch *self)
{
  return self->paths->len;
}

const char *
assay_batch_get_path (const AssayBatch *self, guint index)
{
  return self->items[index].path;
}

AssayInput *
assay_batch_dup_record (const AssayBatch *self, guint index)
{
  const Item *item = &self->items[index];

  return item->record != NULL ? assay_input_ref (item->record)
                              : assay_input_new_record (item->path, NULL);
}

/* In a job of its own, since a reader sets the stage of the job that it is given. */
static void
decode (Item *item, GCancellable *cancellable)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (cancellable);
  g_autoptr (AssayJob) job = assay_job_new (1, progress);

  item->input = assay_input_load_image (item->path, job, &item->error);
}

static void *
decode_thread (void *item)
{
  decode (item, ((Item *) item)->stop);
  return NULL;
}

static gboolean
is_started (const Item *item)
{
  return item->has_thread || item->input != NULL || item->error != NULL;
}

static void
start (Item *item)
{
  if (!is_started (item))
    item->has_thread = pthread_create (&item->thread, NULL, decode_thread, item) == 0;
}

/* Fails only if the job is cancelled. */
static gboolean
wait_for (AssayBatch *self, Item *item, AssayJob *job, GError **error)
{
  struct timespec until;

  start (item);
  if (!is_started (item))
    decode (item, assay_progress_get_cancellable (self->progress));
  while (assay_job_check (job, error))
    {
      if (!item->has_thread)
        return TRUE;

      clock_gettime (CLOCK_REALTIME, &until);
      until.tv_nsec += PATIENCE_NANOSECONDS;
      until.tv_sec += until.tv_nsec / 1000000000;
      until.tv_nsec %= 1000000000;
      item->has_thread = pthread_timedjoin_np (item->thread, NULL, &until) != 0;
    }
  return FALSE;
}

const AssayStack *
assay_batch_peek (AssayBatch *self)
{
  g_autoptr (AssayJob) job = assay_job_new (1, self->progress);

  for (Item *item = self->items;
       item < self->items + self->paths->len && wait_for (self, item, job, NULL); item++)
    if (item->input != NULL)
      return assay_input_get_stack (item->input);
  return NULL;
}

/* The files to come are taken to be about as large as `last`. */
static void
read_ahead (AssayBatch *self, guint index, const AssayStack *last)
{
  const guint64 bytes = assay_stack_count_bytes (last);
  const guint ahead = MIN (MIN (self->threads - 1, MOST_AHEAD), BYTES_AHEAD / bytes);

  for (guint i = index + 1; i <= index + ahead && i < self->paths->len; i++)
    start (&self->items[i]);
}

AssayStack *
assay_batch_read (AssayBatch *self, guint index, AssayJob *job, GError **error)
{
  Item *item = &self->items[index];

  if (!wait_for (self, item, job, error))
    return NULL;

  g_autoptr (AssayInput) input = g_steal_pointer (&item->input);
  if (input == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&item->error));
      return NULL;
    }

  read_ahead (self, index, assay_input_get_stack (input));
  if (item->record == NULL)
    item->record = assay_input_new_record (item->path, input);
  return assay_stack_ref (assay_input_get_stack (input));
}

gboolean
assay_batch_is_writing (const AssayBatch *self)
{
  return self->names != NULL;
}

char *
assay_batch_write (AssayBatch *self, guint index, const char *name, const AssayStack *stack,
                   AssayImageFormat format, AssayJob *job, GError **error)
{
  g_autofree char *ending = g_strjoin (".", name, assay_image_format_get_suffix (format), NULL);
  g_autofree char *path = assay_output_names_make (self->names, index, ending);

  if (g_hash_table_contains (self->written, path))
    {
      assay_job_advance (job, (double) assay_stack_count_pixels (stack));
      return g_steal_pointer (&path);
    }

  g_autoptr (AssayPendingFile) file = assay_pending_file_new (path);

  if (!assay_stack_write_pending (stack, file, format, job, error))
    return NULL;
  assay_outdate_result_beside (path);
  if (!assay_pending_file_publish (file, error))
    return NULL;
  g_hash_table_add (self->written, g_strdup (path));
  return g_steal_pointer (&path);
}
