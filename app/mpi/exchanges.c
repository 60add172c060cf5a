/* The exchanges themselves. After the meeting all ranks are there, so a blocking call is short. */
#include "team-private.h"

#include <string.h>

#include "calls.h"

gboolean
team_add_up (AssayRanks *ranks, guint64 *values, gsize n, GError **error)
{
  const gsize carried = n <= TEAM_CARRIED_WORDS ? n : 0;
  const gsize most = mpi_get_most_bytes () / sizeof *values;

  if (!team_meet (ranks, PURPOSE_ADD_UP, n, values, carried * sizeof *values, error))
    return FALSE;

  mpi_lock ();
  for (gsize done = carried; done < n; done += most)
    MPI_Allreduce (MPI_IN_PLACE, values + done, (int) MIN (most, n - done), MPI_UINT64_T, MPI_SUM,
                   MPI_COMM_WORLD);
  mpi_unlock ();
  return TRUE;
}

/* Adding zeros to a rank's bytes leaves them as they are. */
static gboolean
gather_in_meeting (AssayRanks *ranks, char *all, gsize total, gsize start, gsize size,
                   GError **error)
{
  if (total > 0)
    {
      memset (all, 0, start);
      memset (all + start + size, 0, total - start - size);
    }
  return team_meet (ranks, PURPOSE_GATHER, total, all, total, error);
}

static void
gather_at_once (const AssayRanks *ranks, gpointer all, const gsize *sizes)
{
  g_autofree int *counts = g_new (int, ranks->count);
  g_autofree int *starts = g_new (int, ranks->count);

  for (guint rank = 0; rank < ranks->count; rank++)
    {
      counts[rank] = (int) sizes[rank];
      starts[rank] = rank > 0 ? starts[rank - 1] + counts[rank - 1] : 0;
    }
  MPI_Allgatherv (MPI_IN_PLACE, 0, MPI_BYTE, all, counts, starts, MPI_BYTE, MPI_COMM_WORLD);
}

static void
gather_in_turn (const AssayRanks *ranks, char *span, const gsize *sizes)
{
  const gsize most = mpi_get_most_bytes ();

  for (guint rank = 0; rank < ranks->count; span += sizes[rank++])
    for (gsize done = 0; done < sizes[rank]; done += most)
      MPI_Bcast (span + done, (int) MIN (most, sizes[rank] - done), MPI_BYTE, (int) rank,
                 MPI_COMM_WORLD);
}

static gsize
sum (const gsize *sizes, guint n)
{
  gsize total = 0;

  for (guint i = 0; i < n; i++)
    total += sizes[i];
  return total;
}

gboolean
team_gather (AssayRanks *ranks, gpointer all, const gsize *sizes, GError **error)
{
  const gsize total = sum (sizes, ranks->count);
  guint senders = 0;

  if (total <= TEAM_CARRIED_WORDS * sizeof (guint64))
    return gather_in_meeting (ranks, all, total, sum (sizes, ranks->rank), sizes[ranks->rank],
                              error);
  if (!team_meet (ranks, PURPOSE_GATHER, total, NULL, 0, error))
    return FALSE;

  for (guint rank = 0; rank < ranks->count; rank++)
    senders += sizes[rank] > 0;
  mpi_lock ();
  if (senders > 1 && total <= mpi_get_most_bytes ())
    gather_at_once (ranks, all, sizes);
  else
    gather_in_turn (ranks, all, sizes);
  mpi_unlock ();
  return TRUE;
}

static void
pass_on (const char *out, gsize out_size, int to, char *in, gsize in_size, int from)
{
  const gsize most = mpi_get_most_bytes ();

  while (out_size > 0 || in_size > 0)
    {
      const gsize sent = MIN (most, out_size), received = MIN (most, in_size);

      MPI_Sendrecv (out, (int) sent, MPI_BYTE, sent > 0 ? to : MPI_PROC_NULL, TAG_SWAP, in,
                    (int) received, MPI_BYTE, received > 0 ? from : MPI_PROC_NULL, TAG_SWAP,
                    MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      out += sent;
      out_size -= sent;
      in += received;
      in_size -= received;
    }
}

/* Around the ring, since the offsets of MPI_Alltoallv() end at 2 GiB. */
gboolean
team_swap (AssayRanks *ranks, gconstpointer sent, const gsize *sent_sizes, gpointer received,
           const gsize *received_sizes, GError **error)
{
  if (!team_meet (ranks, PURPOSE_SWAP, 0, NULL, 0, error))
    return FALSE;

  mpi_lock ();
  for (guint step = 0; step < ranks->count; step++)
    {
      const guint to = (ranks->rank + step) % ranks->count;
      const guint from = (ranks->rank + ranks->count - step) % ranks->count;

      pass_on ((const char *) sent + sum (sent_sizes, to), sent_sizes[to], (int) to,
               (char *) received + sum (received_sizes, from), received_sizes[from], (int) from);
    }
  mpi_unlock ();
  return TRUE;
}

gboolean
team_wait (AssayRanks *ranks, GError **error)
{
  return team_add_up (ranks, NULL, 0, error);
}

gsize *
team_gather_sizes (AssayRanks *ranks, gsize size, GError **error)
{
  g_autofree gsize *sizes = g_new0 (gsize, ranks->count);

  G_STATIC_ASSERT (sizeof (gsize) == sizeof (guint64));
  sizes[ranks->rank] = size;
  return team_add_up (ranks, (guint64 *) sizes, ranks->count, error) ? g_steal_pointer (&sizes)
                                                                     : NULL;
}

GBytes *
team_concatenate (AssayRanks *ranks, gconstpointer bytes, gsize size, GError **error)
{
  g_autofree gsize *sizes = team_gather_sizes (ranks, size, error);

  if (sizes == NULL)
    return NULL;

  const gsize total = sum (sizes, ranks->count);
  g_autofree char *all = g_malloc (total + 1);

  if (size > 0)
    memcpy (all + sum (sizes, ranks->rank), bytes, size);
  if (!team_gather (ranks, all, sizes, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&all), total);
}

char *
team_broadcast_text (AssayRanks *ranks, const char *text, GError **error)
{
  g_autoptr (GBytes) bytes =
      team_concatenate (ranks, text, ranks->rank == 0 ? strlen (text) + 1 : 0, error);

  return bytes != NULL ? g_strdup (g_bytes_get_data (bytes, NULL)) : NULL;
}
