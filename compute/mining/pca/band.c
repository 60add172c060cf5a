#include "mining/pca/band.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/ranks.h"
#include "mining/pca/operand.h"
#include "mining/pca/sums.h"

/* Columns of each band in one exchange. */
#define STEP 256

static gsize
get_start (gsize d, guint rank, guint ranks)
{
  return MIN (assay_round_up (d * rank / ranks, PCA_SLAB), d);
}

/* At most `most` columns of a rank's band, after the first `done`. */
static PcaRange
get_columns (gsize d, guint rank, guint ranks, gsize done, gsize most)
{
  const gsize end = get_start (d, rank + 1, ranks);
  const gsize first = MIN (get_start (d, rank, ranks) + done, end);

  return (PcaRange){ first, MIN (most, end - first) };
}

/* Each rank sends every other its own rows of some of that one's columns. */
static gboolean
trade_columns (PcaBand *self, AssayJob *job, const MiningRows *rows, gsize done, GError **error)
{
  const guint ranks = rows->n_parts;
  const gsize wanted = get_columns (rows->d, rows->part, ranks, done, STEP).count;
  const char *what = _ ("working space");
  g_autofree gsize *sent_sizes = g_new (gsize, ranks);
  g_autofree gsize *received_sizes = g_new (gsize, ranks);
  g_autofree double *sent = assay_new (double, (gsize) STEP *ranks * rows->n, what, error);
  g_autofree double *received = sent ? assay_new (double, wanted * rows->total, what, error) : NULL;
  double *next = sent;

  if (received == NULL)
    return FALSE;
  for (guint rank = 0; rank < ranks; rank++)
    {
      const PcaRange columns = get_columns (rows->d, rank, ranks, done, STEP);

      for (gsize j = 0; j < columns.count; j++, next += rows->n)
        if (!mining_rows_read_column (rows, columns.first + j, 0, rows->n, next, error))
          return FALSE;
      sent_sizes[rank] = columns.count * rows->n * sizeof (double);
      received_sizes[rank] =
          wanted * (rows->starts[rank + 1] - rows->starts[rank]) * sizeof (double);
    }
  if (!assay_job_swap (job, sent, sent_sizes, received, received_sizes, error))
    return FALSE;

  next = received;
  for (const gsize *start = rows->starts; start < rows->starts + ranks; start++)
    for (gsize j = done; j < done + wanted; j++, next += start[1] - start[0])
      memcpy (self->cells + j * rows->total + start[0], next,
              (start[1] - start[0]) * sizeof (double));
  return TRUE;
}

static gboolean
bring_rows (PcaBand *self, AssayJob *job, const MiningRows *rows, GError **error)
{
  const gsize n = rows->total, d = self->rows.d;
  gsize widest = 0;

  if ((self->cells = assay_new (double, d *n, _ ("working space"), error)) == NULL)
    return FALSE;
  self->columns = g_new0 (MiningColumn, d);
  for (gsize j = 0; j < d; j++)
    self->columns[j].cells = self->cells + j * n;
  self->rows = (MiningRows){ n, d, self->columns, .in_memory = TRUE, .total = n, .n_parts = 1 };

  for (guint rank = 0; rank < rows->n_parts; rank++)
    widest = MAX (widest, get_columns (rows->d, rank, rows->n_parts, 0, rows->d).count);
  for (gsize done = 0; done < widest; done += STEP)
    if (!trade_columns (self, job, rows, done, error))
      return FALSE;
  return TRUE;
}

PcaBand *
pca_band_new (AssayJob *job, const MiningRows *rows, GError **error)
{
  const PcaRange columns =
      get_columns (rows->d, assay_job_get_rank (job), assay_job_count_ranks (job), 0, rows->d);
  g_autoptr (PcaBand) self = g_new (PcaBand, 1);

  *self = (PcaBand){ *rows, columns.first };
  self->rows.columns += columns.first;
  self->rows.d = columns.count;
  return rows->n_parts == 1 || bring_rows (self, job, rows, error) ? g_steal_pointer (&self) : NULL;
}

void
pca_band_free (PcaBand *self)
{
  g_free (self->columns);
  g_free (self->cells);
  g_free (self);
}
