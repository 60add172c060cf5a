#include "team-private.h"

#include <glib/gi18n.h>
#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "calls.h"
#include "tickets.h"

/* A rank that has failed waits this long before it interrupts the others. Most faults are met by
 * all, and the message should then not depend on who was first. */
#define GRACE_MICROSECONDS 2000000

#define SERVING_MICROSECONDS 200
#define WATCHING_MICROSECONDS 50000

typedef enum
{
  TEAM_WORKING,
  TEAM_FAILED,
  TEAM_OUT_OF_STEP,
} State;

typedef struct
{
  AssayRanks ranks;
  Tickets *tickets;
  GCancellable *cancellable;
  State state;
  gboolean raised_alarm;

  GThread *attendant;
  GAsyncQueue *dismissal;
  atomic_bool heard_alarm;
} Team;

/* Words that are added up over the ranks. */
typedef struct
{
  guint64 failures;
  guint64 mark, mark_squared; /* All marks are the same just if these have no variance. */
  guint64 carried[TEAM_CARRIED_WORDS];
} Meeting;

static void
raise_alarm (Team *self)
{
  mpi_lock ();
  for (guint rank = 0; rank < self->ranks.count; rank++)
    {
      MPI_Request request;

      MPI_Isend (NULL, 0, MPI_BYTE, (int) rank, TAG_ALARM, MPI_COMM_WORLD, &request);
      MPI_Request_free (&request);
    }
  mpi_unlock ();
  self->raised_alarm = TRUE;
}

static void
hold_meeting (Team *self, Meeting *meeting)
{
  const gboolean has_failed = meeting->failures > 0;
  MPI_Request request;

  meeting->mark_squared = meeting->mark * meeting->mark;
  mpi_lock ();
  MPI_Iallreduce (MPI_IN_PLACE, meeting, sizeof *meeting / sizeof (guint64), MPI_UINT64_T, MPI_SUM,
                  MPI_COMM_WORLD, &request);
  mpi_unlock ();
  if (has_failed && !mpi_wait (&request, GRACE_MICROSECONDS) && !self->heard_alarm)
    raise_alarm (self);
  mpi_wait (&request, G_MAXINT64);

  if (meeting->failures > 0)
    self->state = TEAM_FAILED;
  else if (meeting->mark * meeting->mark != self->ranks.count * meeting->mark_squared)
    self->state = TEAM_OUT_OF_STEP;
}

gboolean
team_meet (AssayRanks *ranks, Purpose purpose, gsize size, gpointer carried, gsize bytes,
           GError **error)
{
  Team *self = (Team *) ranks;
  Meeting meeting = { .mark = size % G_MAXINT32 * (PURPOSE_SWAP + 1) + purpose };

  if (bytes > 0)
    memcpy (meeting.carried, carried, bytes);
  if (self->state == TEAM_WORKING)
    hold_meeting (self, &meeting);
  if (self->state != TEAM_WORKING)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("Another rank has failed."));
      return FALSE;
    }
  if (bytes > 0)
    memcpy (carried, meeting.carried, bytes);
  return TRUE;
}

/* What a rank tells the others once the team has failed. */
typedef struct
{
  int weight; /* 2 for a failure of its own, 1 for having been stopped. */
  int raised_alarm;
  int code; /* An AssayError, or -1. */
  int length;
} Account;

static char *
name_the_rank (const Team *self, const char *message)
{
  if (self->ranks.rank == 0)
    return g_strdup (message);
  return g_strdup_printf (_ ("Rank %u on %s: %s"), self->ranks.rank, g_get_host_name (), message);
}

/* Gives the rank whose failure is reported. */
static guint
compare_accounts (Team *self, Account *accounts)
{
  MPI_Request request;
  guint chosen = 0;

  mpi_lock ();
  MPI_Iallgather (MPI_IN_PLACE, 0, MPI_BYTE, accounts, sizeof *accounts, MPI_BYTE, MPI_COMM_WORLD,
                  &request);
  mpi_unlock ();
  mpi_wait (&request, G_MAXINT64);

  mpi_lock ();
  for (guint rank = 0; rank < self->ranks.count; rank++)
    {
      if (accounts[rank].raised_alarm)
        MPI_Recv (NULL, 0, MPI_BYTE, (int) rank, TAG_ALARM, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (accounts[rank].weight > accounts[chosen].weight)
        chosen = rank;
    }
  mpi_unlock ();
  return chosen;
}

static GError *
choose_error (Team *self, const GError *own, gboolean was_stopped)
{
  g_autofree Account *accounts = g_new0 (Account, self->ranks.count);
  g_autofree char *message = name_the_rank (self, own != NULL ? own->message : "");
  const gboolean is_echo = was_stopped && g_error_matches (own, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  accounts[self->ranks.rank] =
      (Account){ own != NULL ? 2 - is_echo : 0, self->raised_alarm,
                 own != NULL && own->domain == ASSAY_ERROR ? own->code : -1,
                 (int) strlen (message) };

  const guint chosen = compare_accounts (self, accounts);
  const Account *account = &accounts[chosen];

  message = g_realloc (message, account->length + 1);
  mpi_lock ();
  MPI_Bcast (message, account->length + 1, MPI_CHAR, (int) chosen, MPI_COMM_WORLD);
  mpi_unlock ();

  if (self->state == TEAM_OUT_OF_STEP && account->weight < 2)
    return g_error_new_literal (ASSAY_ERROR, ASSAY_ERROR_INPUT,
                                _ ("The ranks are not doing the same work. Check that every node "
                                   "has the same files and the same plugins."));
  if (account->code < 0)
    return g_error_new_literal (G_IO_ERROR, G_IO_ERROR_FAILED, message);
  return g_error_new_literal (ASSAY_ERROR, account->code, message);
}

gboolean
team_agree (AssayRanks *ranks, GError **error)
{
  Team *self = (Team *) ranks;
  const gboolean was_stopped = self->state != TEAM_WORKING || self->heard_alarm;

  if (self->state == TEAM_WORKING)
    hold_meeting (self, &(Meeting){ .failures = *error != NULL, .mark = PURPOSE_AGREE });
  if (self->state == TEAM_WORKING)
    return TRUE;

  g_autoptr (GError) own = g_steal_pointer (error);

  *error = choose_error (self, own, was_stopped);
  self->state = TEAM_WORKING;
  self->raised_alarm = FALSE;
  self->heard_alarm = FALSE;
  return FALSE;
}

/* Does what cannot wait for the next exchange, however long this rank computes. */
static gpointer
attend (gpointer data)
{
  Team *self = data;
  const gboolean serves = tickets_need_serving (self->tickets);

  while (g_async_queue_timeout_pop (self->dismissal,
                                    serves ? SERVING_MICROSECONDS : WATCHING_MICROSECONDS)
         == NULL)
    {
      int alarm;

      if (serves)
        tickets_serve (self->tickets);
      mpi_lock ();
      MPI_Iprobe (MPI_ANY_SOURCE, TAG_ALARM, MPI_COMM_WORLD, &alarm, MPI_STATUS_IGNORE);
      if (alarm)
        {
          self->heard_alarm = TRUE;
          g_cancellable_cancel (self->cancellable);
        }
      mpi_unlock ();
    }
  return NULL;
}

static guint64
take_ticket (AssayRanks *ranks)
{
  return tickets_take (((Team *) ranks)->tickets);
}

static void
find_place (MPI_Comm among, guint *rank, guint *count)
{
  MPI_Comm_rank (among, (int *) rank);
  MPI_Comm_size (among, (int *) count);
}

AssayRanks *
team_start (GCancellable *cancellable, GError **error)
{
  int threading = MPI_THREAD_SINGLE;
  MPI_Comm node;

  if (MPI_Init_thread (NULL, NULL, MPI_THREAD_SERIALIZED, &threading) != MPI_SUCCESS
      || threading < MPI_THREAD_SERIALIZED)
    {
      g_set_error_literal (error, ASSAY_ERROR, ASSAY_ERROR_DEVICE,
                           _ ("This MPI library cannot be started for a program with threads."));
      return NULL;
    }

  Team *self = g_new0 (Team, 1);

  self->ranks = (AssayRanks){
    .add_up = team_add_up, .gather = team_gather, .swap = team_swap, .take_ticket = take_ticket
  };
  find_place (MPI_COMM_WORLD, &self->ranks.rank, &self->ranks.count);
  MPI_Comm_split_type (MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  find_place (node, &self->ranks.node_rank, &self->ranks.node_count);
  MPI_Comm_free (&node);

  self->tickets = tickets_new (self->ranks.node_count == self->ranks.count);
  self->cancellable = cancellable;
  self->dismissal = g_async_queue_new ();
  self->attendant = g_thread_new ("attendant", attend, self);
  return &self->ranks;
}

void
team_finish (AssayRanks *ranks)
{
  Team *self = (Team *) ranks;

  g_async_queue_push (self->dismissal, self);
  g_thread_join (self->attendant);
  g_async_queue_unref (self->dismissal);
  tickets_free (self->tickets);
  g_free (self);
  MPI_Finalize ();
}
