#include "ranks.h"

#include <string.h>

#include "engine/job-private.h"
#include "engine/result-private.h"
#include "runs.h"

typedef struct World World;

typedef struct
{
  AssayRanks ranks;
  World *world;
  gboolean ok;

  /* What it shows the others during an exchange. */
  const char *bytes;
  const gsize *sizes;
} Rank;

struct World
{
  Rank *ranks;
  RankFunc func;
  gpointer data;
  atomic_uint tickets;

  pthread_mutex_t lock;
  pthread_cond_t changed;
  guint waiting, meetings;
  gboolean ended; /* A rank will not come again. */
};

static gboolean
meet (Rank *self, GError **error)
{
  World *world = self->world;

  pthread_mutex_lock (&world->lock);
  const guint meeting = world->meetings;
  if (!world->ended && ++world->waiting == self->ranks.count)
    {
      world->waiting = 0;
      world->meetings++;
      pthread_cond_broadcast (&world->changed);
    }
  while (world->meetings == meeting && !world->ended)
    pthread_cond_wait (&world->changed, &world->lock);
  const gboolean met = world->meetings != meeting;
  pthread_mutex_unlock (&world->lock);

  if (!met)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "Another rank has ended.");
  return met;
}

static gboolean
show (AssayRanks *ranks, gconstpointer bytes, const gsize *sizes, GError **error)
{
  Rank *self = (Rank *) ranks;

  self->bytes = bytes;
  self->sizes = sizes;
  return meet (self, error);
}

static const Rank *
get_rank (const AssayRanks *ranks, guint rank)
{
  return &((const Rank *) ranks)->world->ranks[rank];
}

static gboolean
add_up (AssayRanks *ranks, guint64 *values, gsize n, GError **error)
{
  g_autofree guint64 *mine = g_memdup2 (values, n * sizeof *values);

  if (!show (ranks, mine, &n, error))
    return FALSE;
  for (guint rank = 0; rank < ranks->count; rank++)
    {
      const Rank *other = get_rank (ranks, rank);

      g_assert_cmpuint (*other->sizes, ==, n);
      for (gsize i = 0; rank != ranks->rank && i < n; i++)
        values[i] += ((const guint64 *) other->bytes)[i];
    }
  return meet ((Rank *) ranks, error);
}

static gboolean
gather (AssayRanks *ranks, gpointer all, const gsize *sizes, GError **error)
{
  if (!show (ranks, all, sizes, error))
    return FALSE;
  for (gsize rank = 0, at = 0; rank < ranks->count; at += sizes[rank++])
    {
      const Rank *other = get_rank (ranks, rank);

      g_assert_true (memcmp (other->sizes, sizes, ranks->count * sizeof *sizes) == 0);
      if (rank != ranks->rank && sizes[rank] > 0)
        memcpy ((char *) all + at, other->bytes + at, sizes[rank]);
    }
  return meet ((Rank *) ranks, error);
}

static gboolean
swap (AssayRanks *ranks, gconstpointer sent, const gsize *sent_sizes, gpointer received,
      const gsize *received_sizes, GError **error)
{
  if (!show (ranks, sent, sent_sizes, error))
    return FALSE;
  for (gsize rank = 0, at = 0; rank < ranks->count; at += received_sizes[rank++])
    {
      const Rank *other = get_rank (ranks, rank);
      gsize from = 0;

      for (guint before = 0; before < ranks->rank; before++)
        from += other->sizes[before];
      g_assert_cmpuint (other->sizes[ranks->rank], ==, received_sizes[rank]);
      if (received_sizes[rank] > 0)
        memcpy ((char *) received + at, other->bytes + from, received_sizes[rank]);
    }
  return meet ((Rank *) ranks, error);
}

static guint64
take_ticket (AssayRanks *ranks)
{
  return ((Rank *) ranks)->world->tickets++;
}

static gpointer
live (gpointer data)
{
  Rank *self = data;
  World *world = self->world;

  self->ok = world->func (&self->ranks, world->data);
  pthread_mutex_lock (&world->lock);
  world->ended = TRUE;
  pthread_cond_broadcast (&world->changed);
  pthread_mutex_unlock (&world->lock);
  return NULL;
}

gboolean
run_ranks (guint count, RankFunc func, gpointer data)
{
  g_autofree Rank *ranks = g_new (Rank, count);
  g_autofree pthread_t *threads = g_new (pthread_t, count);
  World world = { ranks, func, data, .lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER };
  gboolean ok = TRUE;

  for (guint i = 0; i < count; i++)
    ranks[i] = (Rank){ { i, count, i, count, add_up, gather, swap, take_ticket }, &world };
  for (guint i = 0; i < count; i++)
    g_assert_cmpint (pthread_create (&threads[i], NULL, live, &ranks[i]), ==, 0);
  for (guint i = 0; i < count; i++)
    {
      pthread_join (threads[i], NULL);
      ok = ok && ranks[i].ok;
    }
  return ok;
}

typedef struct
{
  AssayRequest request;
  AssayResult **results;
} Runs;

static gboolean
run_request (AssayRanks *ranks, gpointer data)
{
  const Runs *self = data;
  AssayRequest request = self->request;
  g_autoptr (GError) error = NULL;

  request.ranks = ranks;
  self->results[ranks->rank] = assay_run (&request, NULL, &error);
  g_assert_no_error (error);
  return TRUE;
}

AssayResult *
must_run_on_ranks (guint count, const char *plugin, const AssayInput *input, const char *settings)
{
  g_autoptr (AssaySettings) parsed = make_settings (settings);
  g_autofree AssayResult **results = g_new0 (AssayResult *, count);
  Runs runs = { { assay_registry_find (plugin, NULL), &input, 1, parsed, TRUE }, results };

  g_assert_true (run_ranks (count, run_request, &runs));
  for (guint rank = 1; rank < count; rank++)
    {
      g_assert_cmpstr (assay_result_find_difference (results[0], results[rank]), ==, NULL);
      assay_result_unref (results[rank]);
    }
  return results[0];
}
