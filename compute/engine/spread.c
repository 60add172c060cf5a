/* A round that ranks share. Its units go in windows, which bound the memory for their results. A
 * window is cut into lots, ever smaller so that the ranks end together. Rank r begins with lot r,
 * and takes a ticket for each further one. Then every rank gets all the results, or the parts that
 * are routed to it, and merges them in order. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/schedule.h"

#define WINDOW_BYTES ((gsize) 64 << 20)
#define LEAST_UNITS_PER_WORKER 4 /* In a window, however large their results. */
#define TINY_WINDOW_UNITS 50

/* The first and the least lot, as parts of a rank's fair share of the window. */
#define FIRST_LOT_PARTS 8
#define LEAST_LOT_PARTS 128

/* A GPU's pieces never span lots, and it is slow with small ones. */
#define GPU_LOT_FACTOR 4

typedef struct
{
  AssayJob *job;
  AssayRanks *ranks;
  const AssayRound *round;
  gsize unit_size; /* A partial and an output. */

  /* A lot's bytes are the partials of its units, then their outputs. */
  char *mine, *all;

  /* Of the window in hand. */
  GArray *starts;  /* The first unit of each lot, and then the end. */
  guint64 *owners; /* The rank of each lot. */
  gsize taken;     /* Units, by this rank. */
} Spread;

typedef struct
{
  gsize unit;
  guint index, from;
  AssayRoute route;
  const char *partial; /* If it is from this rank. */
} Delivery;

static gsize
count_lots (const Spread *self)
{
  return self->starts->len - 1;
}

static gsize
get_start (const Spread *self, gsize lot)
{
  return g_array_index (self->starts, gsize, lot);
}

static AssayPiece
get_lot (const Spread *self, gsize lot, char *bytes)
{
  const gsize first = get_start (self, lot);

  return (AssayPiece){ first, get_start (self, lot + 1) - first, bytes };
}

static gpointer
get_outputs (const Spread *self, const AssayPiece *lot)
{
  return (char *) lot->partials + lot->count * self->round->partial_size;
}

static void
cut_lots (Spread *self, gsize first, gsize end)
{
  const gsize ranks = self->ranks->count;
  const gboolean for_gpus = assay_job_get_audience (self->job) == ASSAY_FOR_GPUS;
  const gsize factor = for_gpus && !assay_tiny_pieces () ? GPU_LOT_FACTOR : 1;
  const gsize least = MAX ((end - first) * factor * factor / ranks / LEAST_LOT_PARTS, 1);

  g_array_set_size (self->starts, 0);
  for (; first < end; first += MAX ((end - first) * factor / ranks / FIRST_LOT_PARTS, least))
    g_array_append_val (self->starts, first);
  g_array_append_val (self->starts, end);
}

static gboolean
supply_lot (gpointer data, AssayPiece *lot, gsize *later)
{
  Spread *self = data;
  AssayRanks *ranks = self->ranks;
  guint64 index = ranks->rank;

  if (self->taken > 0)
    index = count_lots (self) <= ranks->count
                ? G_MAXUINT64
                : ranks->count + ranks->take_ticket (ranks) - ranks->tickets_used;
  if (index >= count_lots (self))
    return FALSE;

  *lot = get_lot (self, index, self->mine + self->taken * self->unit_size);
  *later = (get_start (self, count_lots (self)) - get_start (self, index + 1)) / ranks->count;
  self->owners[index] = ranks->rank + 1;
  self->taken += lot->count;
  return TRUE;
}

static void
pack_outputs (const Spread *self)
{
  char *bytes = self->mine;

  for (gsize i = 0; self->round->pack != NULL && i < count_lots (self); i++)
    if (self->owners[i] != 0)
      {
        const AssayPiece lot = get_lot (self, i, bytes);

        self->round->pack (self->round->data, lot.first, lot.count, get_outputs (self, &lot));
        bytes += lot.count * self->unit_size;
      }
}

static gboolean
learn_owners (Spread *self, GError **error)
{
  const AssayRound *round = self->round;
  const gsize units = get_start (self, count_lots (self)) - get_start (self, 0);

  /* Each rank has drawn one ticket too many, unless there were no lots to draw for. */
  if (count_lots (self) > self->ranks->count)
    self->ranks->tickets_used += count_lots (self);
  if (!assay_job_add_up (self->job, self->owners, count_lots (self), error))
    return FALSE;

  for (gsize i = 0; i < count_lots (self); i++)
    if (--self->owners[i] >= self->ranks->count)
      return assay_fail (error, ASSAY_ERROR_INPUT,
                         _ ("The ranks did not cut the work alike. Start all of them with the "
                            "same program, arguments and environment."));
  assay_job_advance (self->job,
                     round->work * (double) (units - self->taken) / (double) round->units);
  return TRUE;
}

/* Where each rank's bytes begin. */
static char **
find_places (const Spread *self, char *bytes, const gsize *sizes)
{
  char **places = g_new (char *, self->ranks->count);

  for (guint rank = 0; rank < self->ranks->count; bytes += sizes[rank++])
    places[rank] = bytes;
  return places;
}

static gboolean
merge_everything (Spread *self, GError **error)
{
  const AssayRound *round = self->round;
  const guint me = self->ranks->rank;
  g_autofree gsize *sizes = g_new0 (gsize, self->ranks->count);

  for (gsize i = 0; i < count_lots (self); i++)
    sizes[self->owners[i]] += get_lot (self, i, NULL).count * self->unit_size;

  g_autofree char **places = find_places (self, self->all, sizes);
  memcpy (places[me], self->mine, sizes[me]);
  if (!assay_job_gather_spans (self->job, self->all, sizes, error))
    return FALSE;

  for (gsize i = 0; i < count_lots (self); i++)
    {
      const AssayPiece lot = get_lot (self, i, places[self->owners[i]]);

      places[self->owners[i]] += lot.count * self->unit_size;
      if (self->owners[i] != me && round->unpack != NULL)
        round->unpack (round->data, lot.first, lot.count, get_outputs (self, &lot));
      if (!assay_round_merge (round, &lot, error))
        return FALSE;
    }
  return TRUE;
}

/* The routes from or to this rank, in the order of the units. */
static GArray *
list_deliveries (const Spread *self)
{
  GArray *deliveries = g_array_new (FALSE, FALSE, sizeof (Delivery));
  const guint me = self->ranks->rank;
  const char *partial = self->mine;

  for (gsize i = 0; i < count_lots (self); i++)
    for (gsize unit = get_start (self, i); unit < get_start (self, i + 1); unit++)
      {
        const guint from = self->owners[i];
        AssayRoute routes[ASSAY_MAX_ROUTES];
        const guint n = self->round->routing->route (self->round->data, unit, routes);

        for (guint index = 0; index < n; index++)
          if (from == me || routes[index].rank == me)
            g_array_append_vals (
                deliveries,
                &(Delivery){ unit, index, from, routes[index], from == me ? partial : NULL }, 1);
        partial += from == me ? self->unit_size : 0;
      }
  return deliveries;
}

static gboolean
merge_routed (Spread *self, GError **error)
{
  const AssayRound *round = self->round;
  const guint me = self->ranks->rank;
  g_autoptr (GArray) deliveries = list_deliveries (self);
  const Delivery *first = (const Delivery *) deliveries->data, *end = first + deliveries->len;
  g_autofree gsize *sent = g_new0 (gsize, self->ranks->count);
  g_autofree gsize *received = g_new0 (gsize, self->ranks->count);
  const char *partial = self->mine;

  for (gsize i = 0; i < count_lots (self); i++)
    for (gsize unit = get_start (self, i); self->owners[i] == me && unit < get_start (self, i + 1);
         unit++, partial += self->unit_size)
      round->routing->keep (round->data, unit, partial);

  for (const Delivery *one = first; one < end; one++)
    {
      sent[one->route.rank] += one->from == me ? one->route.bytes : 0;
      received[one->from] += one->route.rank == me ? one->route.bytes : 0;
    }

  /* Once its parts are sorted into `all`, `mine` is free for those that arrive. */
  g_autofree char **outgoing = find_places (self, self->all, sent);
  g_autofree char **incoming = find_places (self, self->mine, received);
  for (const Delivery *one = first; one < end; one++)
    if (one->from == me)
      outgoing[one->route.rank] =
          mempcpy (outgoing[one->route.rank], one->partial + one->route.offset, one->route.bytes);
  if (!assay_job_swap (self->job, self->all, sent, self->mine, received, error))
    return FALSE;

  for (const Delivery *one = first; one < end; one++)
    if (one->route.rank == me)
      {
        round->routing->join (round->data, one->unit, one->index, incoming[one->from]);
        incoming[one->from] += one->route.bytes;
      }
  return TRUE;
}

static gboolean
run_window (Spread *self, gsize first, gsize end, GError **error)
{
  cut_lots (self, first, end);

  g_autofree guint64 *owners = g_new0 (guint64, count_lots (self));

  self->owners = owners;
  self->taken = 0;
  if (!assay_schedule_run (self->job, self->round, supply_lot, self, error))
    return FALSE;
  pack_outputs (self);
  return learn_owners (self, error)
         && (self->round->routing != NULL ? merge_routed : merge_everything) (self, error);
}

gboolean
assay_job_spread_round (AssayJob *job, const AssayRound *round, GError **error)
{
  const gsize unit_size = round->partial_size + round->output_size;
  const gsize workers = assay_job_get_audience (job) == ASSAY_FOR_GPUS
                            ? assay_job_count_ranks (job) * ASSAY_LANES_PER_GPU
                            : assay_job_count_all_threads (job);
  const gsize least = LEAST_UNITS_PER_WORKER * workers;
  const gsize most =
      assay_tiny_pieces () ? TINY_WINDOW_UNITS : MAX (WINDOW_BYTES / MAX (unit_size, 1), least);
  const gsize windows = (round->units - 1) / most + 1, units = (round->units - 1) / windows + 1;

  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (gsize));
  g_autofree char *memory =
      assay_alloc_uncleared (2 * units, unit_size, _ ("partial results"), error);
  if (memory == NULL)
    return FALSE;

  Spread self = { job,    job->placement.ranks,       round, unit_size,
                  memory, memory + units * unit_size, starts };
  for (gsize first = 0; first < round->units; first += units)
    if (!run_window (&self, first, MIN (first + units, round->units), error))
      return FALSE;
  return TRUE;
}
