#include "mining/summary/pool.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/ranks.h"

/* A wide table has very many small windows. */
#define MOST_PIECES 1024

typedef struct
{
  gpointer words;
  gsize n;
} Span;

struct SummaryPool
{
  AssayJob *job;
  guint rank, ranks;

  GArray *spans; /* To be added up. */
  gsize n_words;

  GPtrArray *counted, *gathered; /* Windows. */
};

SummaryPool *
summary_pool_new (AssayJob *job)
{
  SummaryPool *self = g_new (SummaryPool, 1);

  *self = (SummaryPool){ job,
                         assay_job_get_rank (job),
                         assay_job_count_ranks (job),
                         g_array_new (FALSE, FALSE, sizeof (Span)),
                         .counted = g_ptr_array_new (),
                         .gathered = g_ptr_array_new () };
  return self;
}

void
summary_pool_free (SummaryPool *self)
{
  g_ptr_array_unref (self->gathered);
  g_ptr_array_unref (self->counted);
  g_array_unref (self->spans);
  g_free (self);
}

static void
add_span (SummaryPool *self, gpointer words, gsize n)
{
  g_array_append_vals (self->spans, &(Span){ words, n }, 1);
  self->n_words += n;
}

void
summary_pool_add_counts (SummaryPool *self, guint64 *counts, gsize n)
{
  add_span (self, counts, n);
}

/* A wanted value is 0 on all ranks but the one that selects it, so a sum carries its bits. */
void
summary_pool_add_window (SummaryPool *self, SummaryWindow *window)
{
  g_ptr_array_add (window->cells != NULL ? self->counted : self->gathered, window);
  if (window->cells != NULL)
    add_span (self, window->cells, SUMMARY_FINE_CELLS);
  for (gsize w = window->first; window->cells == NULL && w < window->end; w++)
    add_span (self, &window->wanted[w].value, 1);
}

static gboolean
add_up_spans (const SummaryPool *self, GError **error)
{
  const Span *first = (const Span *) self->spans->data;
  g_autofree guint64 *words = assay_new (guint64, self->n_words, _ ("partial results"), error);

  if (words == NULL)
    return FALSE;
  for (gsize i = 0, at = 0; i < self->spans->len; at += first[i++].n)
    memcpy (words + at, first[i].words, first[i].n * sizeof *words);
  if (!assay_job_add_up (self->job, words, self->n_words, error))
    return FALSE;
  for (gsize i = 0, at = 0; i < self->spans->len; at += first[i++].n)
    memcpy (first[i].words, words + at, first[i].n * sizeof *words);
  return TRUE;
}

static gboolean
widen_extremes (const SummaryPool *self, GError **error)
{
  typedef struct
  {
    SummaryKey least, greatest;
  } Extremes;
  SummaryWindow *const *windows = (SummaryWindow **) self->counted->pdata;
  const gsize n = self->counted->len;
  g_autofree Extremes *all = assay_new (Extremes, n * self->ranks, _ ("partial results"), error);

  if (all == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    all[i] = (Extremes){ windows[i]->least, windows[i]->greatest };
  if (!assay_job_gather (self->job, all, n * sizeof *all, all, error))
    return FALSE;
  for (gsize i = 0; i < n * self->ranks; i++)
    summary_window_widen (windows[i % n], all[i].least, all[i].greatest);
  return TRUE;
}

/* The first of the gathered windows that a rank selects in. */
static gsize
get_start (const SummaryPool *self, guint rank)
{
  return (gsize) self->gathered->len * rank / self->ranks;
}

static gsize
count_own (const SummaryPool *self)
{
  return get_start (self, self->rank + 1) - get_start (self, self->rank);
}

/* Gives the number of values that each rank has for each of this one's windows. */
static gsize *
trade_sizes (const SummaryPool *self, GError **error)
{
  SummaryWindow *const *windows = (SummaryWindow **) self->gathered->pdata;
  g_autofree gsize *sent = g_new (gsize, self->gathered->len + 1);
  g_autofree gsize *received = g_new0 (gsize, count_own (self) * self->ranks + 1);
  g_autofree gsize *sent_sizes = g_new (gsize, self->ranks);
  g_autofree gsize *received_sizes = g_new (gsize, self->ranks);

  for (guint i = 0; i < self->gathered->len; i++)
    sent[i] = MIN (windows[i]->gathered, windows[i]->room);
  for (guint rank = 0; rank < self->ranks; rank++)
    {
      sent_sizes[rank] = (get_start (self, rank + 1) - get_start (self, rank)) * sizeof *sent;
      received_sizes[rank] = count_own (self) * sizeof *sent;
    }
  return assay_job_swap (self->job, sent, sent_sizes, received, received_sizes, error)
             ? g_steal_pointer (&received)
             : NULL;
}

/* Moves the values of all windows into one array, and adds up the bytes for each rank. */
static double *
take_values (const SummaryPool *self, gsize *bytes, GError **error)
{
  SummaryWindow *const *windows = (SummaryWindow **) self->gathered->pdata;
  gsize n = 0;

  for (guint i = 0; i < self->gathered->len; i++)
    n += MIN (windows[i]->gathered, windows[i]->room);

  double *values = assay_new (double, n, _ ("the quantiles"), error), *next = values;

  for (guint rank = 0; values != NULL && rank < self->ranks; rank++)
    for (gsize i = get_start (self, rank); i < get_start (self, rank + 1); i++)
      {
        const gsize size = MIN (windows[i]->gathered, windows[i]->room) * sizeof *values;

        next = mempcpy (next, windows[i]->values, size);
        bytes[rank] += size;
        g_clear_pointer (&windows[i]->values, g_free);
      }
  return values;
}

/* Gives the values of this rank's windows, rank after rank. */
static double *
trade_values (const SummaryPool *self, const gsize *sizes, GError **error)
{
  const gsize own = count_own (self);
  g_autofree gsize *sent_sizes = g_new0 (gsize, self->ranks);
  g_autofree gsize *received_sizes = g_new0 (gsize, self->ranks);
  gsize n = 0;

  for (gsize i = 0; i < own * self->ranks; n += sizes[i++])
    received_sizes[i / own] += sizes[i] * sizeof (double);

  g_autofree double *sent = take_values (self, sent_sizes, error);
  g_autofree double *received = sent ? assay_new (double, n, _ ("the quantiles"), error) : NULL;

  return received != NULL
                 && assay_job_swap (self->job, sent, sent_sizes, received, received_sizes, error)
             ? g_steal_pointer (&received)
             : NULL;
}

static gboolean
bring_values (const SummaryPool *self, GError **error)
{
  const gsize first = get_start (self, self->rank), own = count_own (self);
  g_autofree gsize *sizes = trade_sizes (self, error);
  g_autofree double *values = sizes != NULL ? trade_values (self, sizes, error) : NULL;

  if (values == NULL)
    return FALSE;
  for (gsize i = 0; i < own; i++)
    if (!summary_window_open (self->gathered->pdata[first + i], TRUE, G_MAXSIZE, error))
      return FALSE;
  for (gsize i = 0, at = 0; i < own * self->ranks; at += sizes[i++])
    summary_window_add (self->gathered->pdata[first + i % own], values + at, sizes[i]);
  return TRUE;
}

static gboolean
select_own (gpointer data, gsize index, guint thread, GError **error)
{
  const SummaryPool *self = data;

  for (gsize i = index; i < count_own (self); i += MOST_PIECES)
    summary_window_select (self->gathered->pdata[get_start (self, self->rank) + i]);
  return TRUE;
}

gboolean
summary_pool_exchange (SummaryPool *self, GError **error)
{
  if (self->gathered->len > 0
      && (!bring_values (self, error)
          || !assay_job_for_each (self->job, MIN (count_own (self), MOST_PIECES), 0, select_own,
                                  self, error)))
    return FALSE;
  return (self->counted->len == 0 || widen_extremes (self, error)) && add_up_spans (self, error);
}
