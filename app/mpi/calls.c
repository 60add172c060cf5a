#include "calls.h"

#include <pthread.h>
#include <sched.h>

#include "engine/round.h"

/* Ranks that share a step evenly meet within this time, and a sleep would cost them more. */
#define EAGER_MICROSECONDS 2000

/* After that a sleep is a small part of the time waited so far. */
#define NAPS_PER_WAIT 64
#define LONGEST_NAP_MICROSECONDS 2000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void
mpi_lock (void)
{
  pthread_mutex_lock (&lock);
}

void
mpi_unlock (void)
{
  pthread_mutex_unlock (&lock);
}

char *
mpi_describe_error (int status)
{
  char text[MPI_MAX_ERROR_STRING] = "";
  int length;

  mpi_lock ();
  MPI_Error_string (status, text, &length);
  mpi_unlock ();
  return g_strdup (text);
}

gboolean
mpi_wait (MPI_Request *request, gint64 patience)
{
  const gint64 start = g_get_monotonic_time ();

  for (gint64 waited = 0; waited < patience; waited = g_get_monotonic_time () - start)
    {
      int done;

      mpi_lock ();
      MPI_Test (request, &done, MPI_STATUS_IGNORE);
      mpi_unlock ();
      if (done)
        return TRUE;
      if (waited < EAGER_MICROSECONDS)
        sched_yield ();
      else
        g_usleep (MIN (waited / NAPS_PER_WAIT, LONGEST_NAP_MICROSECONDS));
    }
  return FALSE;
}

gsize
mpi_get_most_bytes (void)
{
  return (gsize) 1 << (assay_tiny_pieces () ? 12 : 30);
}
