#include "engine/fold.h"

typedef struct
{
  gsize first, count;
} Run;

/* Empty if there is no such run. */
static Run
get_run (gsize n, gssize runs, gssize index)
{
  if (index < 0 || index >= runs)
    return (Run){ 0, 0 };
  return (Run){ n * index / runs, n * (index + 1) / runs - n * index / runs };
}

gboolean
assay_job_fold (AssayJob *job, gpointer items, gsize n, gsize size, AssayFoldFunc fold,
                gpointer data, GError **error)
{
  const guint ranks = assay_job_count_ranks (job), rank = assay_job_get_rank (job);
  const gssize runs = (gssize) MIN (n, ranks);
  g_autofree gsize *sent = g_new0 (gsize, ranks);
  g_autofree gsize *received = g_new0 (gsize, ranks);
  char *bytes = items;

  for (gssize step = 0; step < runs + ranks - 1; step++)
    {
      const Run now = get_run (n, runs, step - rank), next = get_run (n, runs, step + 1 - rank);

      if (rank + 1 < ranks)
        sent[rank + 1] = now.count * size;
      if (rank > 0)
        received[rank - 1] = next.count * size;
      if ((now.count > 0 && !fold (data, now.first, now.count, error))
          || !assay_job_swap (job, bytes + now.first * size, sent, bytes + next.first * size,
                              received, error))
        return FALSE;
    }
  return assay_job_broadcast (job, ranks - 1, items, n * size, error);
}
