/* The exchanges over MPI. Every rank runs this program, and a failed assertion ends them all. */
#include "base/error.h"
#include "mpi/team.h"

#define TICKETS_EACH 200

/* On both sides of what a meeting carries and, with tiny pieces, of what one call takes. */
static const gsize lengths[] = { 0, 1, 61, 62, 163, 512, 513, 4096, 4097, 20000 };

static AssayRanks *ranks;
static GCancellable *cancellable;

static void
test_add_up (void)
{
  for (gsize k = 0; k < G_N_ELEMENTS (lengths); k++)
    {
      g_autofree guint64 *values = g_new (guint64, lengths[k]);

      for (gsize i = 0; i < lengths[k]; i++)
        values[i] = G_MAXUINT64 - i * ranks->rank;
      g_assert_true (ranks->add_up (ranks, values, lengths[k], NULL));
      for (gsize i = 0; i < lengths[k]; i++)
        g_assert_cmpuint (values[i], ==,
                          G_MAXUINT64 * ranks->count - i * ranks->count * (ranks->count - 1) / 2);
    }
}

static guint8
make_byte (guint from, guint to, gsize i)
{
  return (guint8) (i % 251 + (gsize) 7 * from + (gsize) 31 * to);
}

/* Some spans are empty, and they differ. */
static gsize
measure_span (gsize length, guint from, guint to)
{
  return length * ((from + 2 * to + length) % 3);
}

static void
check_spans (const guint8 *bytes, const gsize *sizes, guint to)
{
  for (guint from = 0; from < ranks->count; from++)
    for (gsize i = 0; i < sizes[from]; i++)
      g_assert_cmpuint (*bytes++, ==, make_byte (from, to, i));
}

static void
test_gather (void)
{
  for (gsize k = 0; k < G_N_ELEMENTS (lengths); k++)
    {
      g_autofree gsize *sizes = g_new (gsize, ranks->count);
      g_autofree guint8 *all = g_malloc (2 * lengths[k] * ranks->count + 1);
      guint8 *at = all;

      for (guint from = 0; from < ranks->count; from++)
        {
          sizes[from] = measure_span (lengths[k], from, 0);
          for (gsize i = 0; i < sizes[from]; i++)
            *at++ = from == ranks->rank ? make_byte (from, 0, i) : 0xee;
        }
      g_assert_true (ranks->gather (ranks, all, sizes, NULL));
      check_spans (all, sizes, 0);
    }
}

static void
test_swap (void)
{
  for (gsize k = 0; k < G_N_ELEMENTS (lengths); k++)
    {
      g_autofree gsize *out_sizes = g_new (gsize, ranks->count);
      g_autofree gsize *in_sizes = g_new (gsize, ranks->count);
      g_autofree guint8 *out = g_malloc (2 * lengths[k] * ranks->count + 1);
      g_autofree guint8 *in = g_malloc0 (2 * lengths[k] * ranks->count + 1);
      guint8 *at = out;

      for (guint other = 0; other < ranks->count; other++)
        {
          in_sizes[other] = measure_span (lengths[k], other, ranks->rank);
          out_sizes[other] = measure_span (lengths[k], ranks->rank, other);
          for (gsize i = 0; i < out_sizes[other]; i++)
            *at++ = make_byte (ranks->rank, other, i);
        }
      g_assert_true (ranks->swap (ranks, out, out_sizes, in, in_sizes, NULL));
      check_spans (in, in_sizes, ranks->rank);
    }
}

static gpointer
take_tickets (gpointer counts)
{
  for (int i = 0; i < TICKETS_EACH; i++)
    {
      const guint64 ticket = ranks->take_ticket (ranks);

      g_assert_cmpuint (ticket, <, (guint64) TICKETS_EACH * ranks->count);
      ((guint64 *) counts)[ticket]++;
    }
  return NULL;
}

static void
test_tickets (void)
{
  const gsize n = (gsize) TICKETS_EACH * ranks->count;
  g_autofree guint64 *counts = g_new0 (guint64, n);

  g_thread_join (g_thread_new ("taker", take_tickets, counts));
  g_assert_true (ranks->add_up (ranks, counts, n, NULL));
  for (gsize i = 0; i < n; i++)
    g_assert_cmpuint (counts[i], ==, 1);
}

static void
test_failure (void)
{
  g_autoptr (GError) error = NULL;

  if (ranks->rank == 1)
    g_set_error_literal (&error, ASSAY_ERROR, ASSAY_ERROR_USAGE, "Broken.");
  else
    {
      /* A later exchange must not wait for the rank either. */
      g_assert_false (team_wait (ranks, NULL));
      g_assert_false (team_wait (ranks, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
  g_assert_false (team_agree (ranks, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE);
  g_assert_true (g_str_has_prefix (error->message, "Rank 1 on "));
  g_assert_true (g_str_has_suffix (error->message, ": Broken."));
  g_assert_true (team_wait (ranks, NULL));
}

int
main (void)
{
  g_autoptr (GError) error = NULL;

  cancellable = g_cancellable_new ();
  ranks = team_start (cancellable, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (ranks->node_count, ==, ranks->count);
  g_assert_cmpuint (ranks->node_rank, ==, ranks->rank);

  test_add_up ();
  test_gather ();
  test_swap ();
  test_tickets ();
  test_failure ();
  team_finish (ranks);
  g_object_unref (cancellable);
  return 0;
}
