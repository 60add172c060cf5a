#include "runner.h"

#include "engine/background.h"

/* A flight belongs to its callback, which may outlive the runner. */
typedef struct
{
  AssayRunner *runner; /* NULL once abandoned. */
  AssayOrder *order;
  AssayProgress *progress;
  gint64 start_time;
} Flight;

struct AssayRunner
{
  AssayRanFunc ran;
  AssaySupersededFunc superseded;
  gpointer data;
  Flight *flight;
  AssayOrder *waiting;
  AssayResult *earlier; /* Has the named files that `waiting` need not read again. May be NULL. */
  guint deadline;       /* The timeout at which `waiting` supersedes the flight. */
};

static void start_waiting (AssayRunner *self);

static double
get_age (const Flight *flight)
{
  return (double) (g_get_monotonic_time () - flight->start_time) / G_USEC_PER_SEC;
}

static void
set_earlier (AssayRunner *self, const AssayResult *result)
{
  g_autoptr (AssayResult) old = self->earlier;

  self->earlier = result != NULL ? assay_result_ref (result) : NULL;
}

static void
landed_cb (GObject *object, GAsyncResult *outcome, gpointer data)
{
  g_autofree Flight *flight = data;
  g_autoptr (AssayOrder) order = flight->order;
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayResult) result = assay_run_finish (outcome, &error);
  AssayRunner *self = flight->runner;

  assay_progress_unref (flight->progress);
  if (self == NULL)
    return;
  self->flight = NULL;
  if (self->waiting != NULL && result != NULL)
    set_earlier (self, result);
  if (self->waiting != NULL)
    start_waiting (self);
  self->ran (self->data, order, result, error);
}

static void
abandon_flight (AssayRunner *self)
{
  Flight *flight = g_steal_pointer (&self->flight);

  g_clear_handle_id (&self->deadline, g_source_remove);
  if (flight == NULL)
    return;
  flight->runner = NULL;
  assay_progress_cancel (flight->progress);
}

static void
start_waiting (AssayRunner *self)
{
  AssayOrder *order = g_steal_pointer (&self->waiting);
  const AssayRequest request = { order->plugin,   (const AssayInput *const *) order->inputs,
                                 order->n_inputs, order->settings,
                                 .figures = TRUE, .earlier = self->earlier };

  abandon_flight (self);
  self->flight = g_new (Flight, 1);
  *self->flight = (Flight){ self, order, assay_progress_new (NULL), g_get_monotonic_time () };
  assay_run_async (&request, self->flight->progress, landed_cb, self->flight);
  set_earlier (self, NULL);
}

static void
deadline_cb (gpointer data)
{
  AssayRunner *self = data;

  self->deadline = 0;
  start_waiting (self);
  self->superseded (self->data);
}

AssayRunner *
assay_runner_new (AssayRanFunc ran, AssaySupersededFunc superseded, gpointer data)
{
  AssayRunner *self = g_new (AssayRunner, 1);

  *self = (AssayRunner){ ran, superseded, data };
  return self;
}

void
assay_runner_free (AssayRunner *self)
{
  assay_runner_cancel (self);
  g_free (self);
}

void
assay_runner_submit (AssayRunner *self, const AssayOrder *order, const AssayResult *earlier,
                     double patience)
{
  const double wait = self->flight != NULL ? patience - get_age (self->flight) : 0;

  g_clear_pointer (&self->waiting, assay_order_free);
  self->waiting = assay_order_copy (order);
  set_earlier (self, earlier);
  if (wait <= 0)
    start_waiting (self);
  else if (self->deadline == 0)
    self->deadline = g_timeout_add_once ((guint) MIN (wait * 1000, G_MAXINT), deadline_cb, self);
}

void
assay_runner_cancel (AssayRunner *self)
{
  abandon_flight (self);
  set_earlier (self, NULL);
  g_clear_pointer (&self->waiting, assay_order_free);
}

const AssayOrder *
assay_runner_get_order (const AssayRunner *self)
{
  if (self->waiting != NULL)
    return self->waiting;
  return self->flight != NULL ? self->flight->order : NULL;
}

AssayProgress *
assay_runner_get_progress (const AssayRunner *self)
{
  return self->flight != NULL ? self->flight->progress : NULL;
}
