/* Who did how much of a run, in words. */
#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "figure/timing-summary.h"

#define MOST_NAMED 8

const char *
assay_timing_get_kind (const AssayTiming *timing)
{
  return timing->hybrid ? _ ("Hybrid") : timing->on_gpu ? _ ("GPU") : _ ("CPU");
}

/* Outside a hybrid run, the CPU beside a GPU only prepares its work. */
static gboolean
only_prepares (const AssayTiming *timing, guint index)
{
  const AssayWorkerTiming *worker = &timing->workers[index];

  return !timing->hybrid && worker->gpu < 0 && index > 0 && worker[-1].rank == worker->rank;
}

static char *
describe_share (const AssayTiming *timing, const AssayWorkerTiming *worker)
{
  const AssayText percent =
      assay_format_rounded (100 * worker->share, worker->share < 0.995 ? 2 : 3);
  g_autofree char *device =
      worker->gpu >= 0 ? g_strdup_printf (_ ("GPU %d"), worker->gpu) : g_strdup (_ ("CPU"));

  if (timing->ranks > 1)
    /* Translators: a process's number, its device, and its share of the work. */
    return g_strdup_printf (_ ("Rank %u, %s: %s%%"), worker->rank, device, percent.text);

  /* Translators: a device, and its share of the work. */
  return g_strdup_printf (_ ("%s: %s%%"), device, percent.text);
}

char *
assay_timing_dup_shares (const AssayTiming *timing)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint n = 0;

  for (guint i = 0; i < timing->n_workers; i++)
    if (!only_prepares (timing, i) && ++n <= MOST_NAMED)
      {
        g_autofree char *share = describe_share (timing, &timing->workers[i]);

        g_string_append_printf (text, n > 1 ? " · %s" : "%s", share);
      }
  if (n > MOST_NAMED)
    g_string_append (text, " · …");
  return n > 1 ? g_string_free (g_steal_pointer (&text), FALSE) : NULL;
}
