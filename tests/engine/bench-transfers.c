/* The rates of copies to and from a GPU, by their size and by how many workers make them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "engine/job-private.h"

#define TABLE_BYTES ((gsize) 512 << 20)
#define MOST_COPIES 64

typedef enum
{
  UPLOAD,
  QUEUE_UPLOAD,
  DOWNLOAD,
  N_KINDS
} Kind;

typedef struct
{
  Kind kind;
  char *table;
  gsize bytes, copies; /* Of each worker. */
} Trial;

static gboolean
fill (gpointer host, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  memcpy (staging, (char *) host + offset, bytes);
  return TRUE;
}

static gboolean
copy (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Trial *self = data;
  char *host = self->table + piece->first * self->copies * self->bytes;
  gpointer device;
  gboolean ok = assay_worker_reserve (worker, 1, &self->bytes, &device, error);

  for (gsize i = 0; ok && i < self->copies; i++, host += self->bytes)
    if (self->kind == QUEUE_UPLOAD)
      ok = assay_worker_queue_upload (worker, device, self->bytes, 64, fill, host, error);
    else if (self->kind == UPLOAD)
      ok = assay_worker_upload (worker, device, host, self->bytes, error);
    else
      ok = assay_worker_download (worker, host, device, self->bytes, error);
  return ok && assay_worker_wait (worker, error);
}

/* In GB/s. */
static double
measure (AssayJob *job, Trial trial, gsize workers)
{
  const AssayRound round = { workers, .on_gpu = copy, .data = &trial, .pinned = TRUE };
  double best = INFINITY;

  trial.copies = MIN (TABLE_BYTES / workers / trial.bytes, MOST_COPIES);
  for (int repeat = 0; repeat < 2; repeat++)
    {
      const double started = assay_job_now ();

      g_assert_true (assay_job_run_round (job, &round, NULL));
      best = fmin (best, assay_job_now () - started);
    }
  return (double) (workers * trial.copies * trial.bytes) / best / 1e9;
}

int
main (void)
{
  static const char *const names[] = { "upload", "queued upload", "download" };
  static const gsize kibibytes[] = { 4, 256, 2048, 16384, 65536, 262144 };
  g_autofree char *table = assay_alloc_uncleared (TABLE_BYTES, 1, "the table", NULL);
  g_autoptr (GError) error = NULL;
  AssayPlacement placement = { 0 };

  if (!assay_placement_start_gpus (&placement, &error))
    {
      puts (error->message);
      return 77;
    }
  g_assert_nonnull (table);
  memset (table, 1, TABLE_BYTES);

  g_autoptr (AssayJob) job = assay_job_new_placed (&placement, NULL);

  printf ("%-17s", "GB/s at KiB");
  for (gsize s = 0; s < G_N_ELEMENTS (kibibytes); s++)
    printf (" %7zu", kibibytes[s]);
  for (Kind kind = 0; kind < N_KINDS; kind++)
    for (gsize workers = 1; workers <= ASSAY_LANES_PER_GPU; workers++)
      {
        printf ("\n%-13s x %zu", names[kind], workers);
        for (gsize s = 0; s < G_N_ELEMENTS (kibibytes); s++)
          printf (" %7.2f", measure (job, (Trial){ kind, table, kibibytes[s] << 10 }, workers));
      }
  putchar ('\n');
  return 0;
}
