/* A ticket is a one-sided fetch-and-add. Where MPI offers no windows, as over plain TCP on Debian,
 * it is a question to rank 0. */
#include "tickets.h"

#include "calls.h"

struct Tickets
{
  int rank;
  gboolean in_shared_memory;
  MPI_Win window; /* Or MPI_WIN_NULL, and rank 0 counts in `next`. */
  guint64 next;
};

static MPI_Win
make_window (gboolean on_one_node)
{
  MPI_Win window;
  MPI_Comm trial;
  guint64 *counter;

  MPI_Comm_dup (MPI_COMM_WORLD, &trial);
  MPI_Comm_set_errhandler (trial, MPI_ERRORS_RETURN);

  const int made = (on_one_node ? MPI_Win_allocate_shared : MPI_Win_allocate) (
                       sizeof *counter, sizeof *counter, MPI_INFO_NULL, trial, &counter, &window)
                   == MPI_SUCCESS;
  int all_made;

  MPI_Allreduce (&made, &all_made, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  MPI_Comm_free (&trial);
  if (!all_made)
    return MPI_WIN_NULL;

  MPI_Win_lock_all (MPI_MODE_NOCHECK, window);
  *counter = 0;
  MPI_Win_sync (window);
  MPI_Barrier (MPI_COMM_WORLD);
  return window;
}

Tickets *
tickets_new (gboolean on_one_node)
{
  Tickets *self = g_new0 (Tickets, 1);

  MPI_Comm_rank (MPI_COMM_WORLD, &self->rank);
  self->window = make_window (on_one_node);
  self->in_shared_memory = on_one_node && self->window != MPI_WIN_NULL;
  return self;
}

void
tickets_free (Tickets *self)
{
  if (self->window != MPI_WIN_NULL)
    {
      MPI_Win_unlock_all (self->window);
      MPI_Win_free (&self->window);
    }
  g_free (self);
}

guint64
tickets_take (Tickets *self)
{
  const guint64 one = 1;
  MPI_Request answer = MPI_REQUEST_NULL;
  guint64 ticket = 0;

  mpi_lock ();
  if (self->window != MPI_WIN_NULL)
    {
      MPI_Fetch_and_op (&one, &ticket, MPI_UINT64_T, 0, 0, MPI_SUM, self->window);
      MPI_Win_flush (0, self->window);
    }
  else if (self->rank == 0)
    ticket = self->next++;
  else
    {
      MPI_Irecv (&ticket, 1, MPI_UINT64_T, 0, TAG_TICKET, MPI_COMM_WORLD, &answer);
      MPI_Send (NULL, 0, MPI_BYTE, 0, TAG_TICKET_WANTED, MPI_COMM_WORLD);
    }
  mpi_unlock ();
  mpi_wait (&answer, G_MAXINT64);
  return ticket;
}

gboolean
tickets_need_serving (const Tickets *self)
{
  return self->rank == 0 && !self->in_shared_memory;
}

/* Probing also moves a window's operations on, if the network cannot do them by itself. */
void
tickets_serve (Tickets *self)
{
  MPI_Status question;
  int asked;

  mpi_lock ();
  while (MPI_Iprobe (MPI_ANY_SOURCE, TAG_TICKET_WANTED, MPI_COMM_WORLD, &asked, &question)
             == MPI_SUCCESS
         && asked)
    {
      MPI_Recv (NULL, 0, MPI_BYTE, question.MPI_SOURCE, TAG_TICKET_WANTED, MPI_COMM_WORLD,
                MPI_STATUS_IGNORE);
      MPI_Send (&self->next, 1, MPI_UINT64_T, question.MPI_SOURCE, TAG_TICKET, MPI_COMM_WORLD);
      self->next++;
    }
  mpi_unlock ();
}
