#include "regression/fit.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/ranks.h"

/* Gives the first problem of each rank, and then the end, for about equal numbers of rows. */
static gsize *
deal_problems (const RegressionBatch *batch, guint ranks)
{
  gsize *starts = g_new0 (gsize, ranks + 1);
  double rows = 0, passed = 0;

  for (gsize i = 0; i < batch->n; i++)
    rows += (double) batch->problems[i].n;
  for (gsize i = 0; i < batch->n; passed += (double) batch->problems[i++].n)
    {
      const double middle = passed + (double) batch->problems[i].n / 2;

      starts[MIN ((guint) (middle / rows * ranks), ranks - 1) + 1] = i + 1;
    }
  for (guint rank = 1; rank <= ranks; rank++)
    starts[rank] = MAX (starts[rank], starts[rank - 1]);
  return starts;
}

/* A fit travels as itself, followed by its slopes. */
static gboolean
exchange_fits (AssayJob *job, const RegressionBatch *batch, const gsize *starts, GError **error)
{
  const guint ranks = assay_job_count_ranks (job), me = assay_job_get_rank (job);
  const gsize slopes_size = batch->problems[0].predictors * sizeof (double);
  const gsize size = sizeof (RegressionFit) + slopes_size;
  g_autofree gsize *sizes = g_new (gsize, ranks);
  g_autofree char *all = assay_alloc (batch->n, size, _ ("the fits"), error);

  if (all == NULL)
    return FALSE;
  for (guint rank = 0; rank < ranks; rank++)
    sizes[rank] = (starts[rank + 1] - starts[rank]) * size;
  for (gsize i = starts[me]; i < starts[me + 1]; i++)
    memcpy (mempcpy (all + i * size, &batch->fits[i], sizeof (RegressionFit)),
            batch->fits[i].slopes, slopes_size);
  if (!assay_job_gather_spans (job, all, sizes, error))
    return FALSE;

  for (gsize i = 0; i < batch->n; i++)
    {
      double *slopes = batch->fits[i].slopes;

      memcpy (&batch->fits[i], all + i * size, sizeof (RegressionFit));
      batch->fits[i].slopes = memcpy (slopes, all + i * size + sizeof (RegressionFit), slopes_size);
    }
  return TRUE;
}

gboolean
regression_fit_batch (AssayJob *job, RegressionMethod method, const RegressionBatch *batch,
                      GError **error)
{
  const guint ranks = assay_job_count_ranks (job), me = assay_job_get_rank (job);

  if (ranks == 1 || batch->n == 1)
    return method (job, batch, error);

  g_autofree gsize *starts = deal_problems (batch, ranks);
  const RegressionBatch own = { batch->problems + starts[me], batch->fits + starts[me],
                                starts[me + 1] - starts[me], batch->starts };

  assay_job_leave_ranks (job);
  const gboolean ok = own.n == 0 || method (job, &own, error);
  assay_job_rejoin_ranks (job);

  assay_job_advance (job, (double) (batch->n - own.n));
  return ok && exchange_fits (job, batch, starts, error);
}
