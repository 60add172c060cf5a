#include <stdlib.h>

#include "engine/devices.h"
#include "regression/lts/exact.h"

typedef struct
{
  LtsWide key;
  uint32_t index;
} Entry;

static int
compare_entries (const void *a, const void *b)
{
  const Entry *first = a, *second = b;

  return lts_sorts_before (first->key, first->index, second->key, second->index) ? -1 : 1;
}

ASSAY_SHARED_BODY void
sort_by_insertion (Entry *entries, gsize n)
{
  for (gsize i = 1; i < n; i++)
    {
      const Entry entry = entries[i];
      Entry *at = entries + i;

      for (; at > entries && lts_sorts_before (entry.key, entry.index, at[-1].key, at[-1].index);
           at--)
        at[0] = at[-1];
      *at = entry;
    }
}

/* After the slab before it, the order needs only the swaps at the cut between them. */
ASSAY_SHARED_BODY LtsLine
sort_and_sweep (const LtsSlab *slab, gboolean follows, void *space, Entry *entries)
{
  uint16_t *order = space;

  for (uint32_t place = 0; place < slab->n; place++)
    {
      const uint32_t index = follows ? order[place] : place;

      entries[place] = (Entry){ lts_get_sort_key (slab, index), index };
    }
  if (follows)
    sort_by_insertion (entries, slab->n);
  else
    qsort (entries, slab->n, sizeof *entries, compare_entries);
  for (uint32_t place = 0; place < slab->n; place++)
    order[place] = entries[place].index;
  return lts_sweep (slab, space);
}

static LtsLine
sweep_portable (const LtsSlab *slab, gboolean follows, void *space, Entry *entries)
{
  return sort_and_sweep (slab, follows, space, entries);
}

ASSAY_AVX2 static LtsLine
sweep_avx2 (const LtsSlab *slab, gboolean follows, void *space, Entry *entries)
{
  return sort_and_sweep (slab, follows, space, entries);
}

static gboolean
adjoin (const LtsSlab *before, const LtsSlab *after)
{
  return before->points == after->points
         && after->low - before->high <= 0x1p-40 * fabs (after->low);
}

gboolean
lts_sweep_on_cpu (AssayWorker *worker, const LtsSlab *slabs, gsize n, gsize space, LtsLine *lines,
                  GError **error)
{
  const gboolean avx2 = assay_devices_get_simd () == ASSAY_SIMD_AVX2;
  char *scratch = assay_worker_get_scratch (worker, space + LTS_PLACES * sizeof (Entry), error);

  if (scratch == NULL)
    return FALSE;
  for (gsize s = 0; s < n; s++)
    lines[s] =
        (avx2 ? sweep_avx2 : sweep_portable) (&slabs[s], s > 0 && adjoin (&slabs[s - 1], &slabs[s]),
                                              scratch, (Entry *) (scratch + space));
  return TRUE;
}
