/* What every call of MPI or PnetCDF needs. */
#pragma once

#include <glib.h>
#include <mpi.h>

/* One thread at a time may call them: hold this lock. */
void mpi_lock (void);
void mpi_unlock (void);

/* A failure to communicate cannot be agreed on, so it is left to MPI's default handler, which ends
 * all ranks. Calls on files return their errors; these are MPI's words for one. */
char *mpi_describe_error (int status);

/* Waits without the lock, and leaves the core to others. Gives FALSE if the request is still open
 * after `patience` microseconds. */
gboolean mpi_wait (MPI_Request *request, gint64 patience);

/* The most bytes for one call, since MPI counts in an int. */
gsize mpi_get_most_bytes (void);

enum
{
  TAG_SWAP,
  TAG_TICKET_WANTED,
  TAG_TICKET,
  TAG_ALARM,
};
