#include "undo.h"

#include "snapshot.h"

#define MAX_STEPS 200
#define GESTURE_SECONDS 1.0

struct AssayUndo
{
  GPtrArray *snapshots;
  guint position; /* Of the present. */

  guint gesture;
  char *topic; /* Of the step that led to the present, if that was typed or dragged. */
  gint64 time; /* Of its last change, or 0 once it has ended. */
  double gesture_seconds;
};

AssayUndo *
assay_undo_new (AssayDocument *document)
{
  AssayUndo *self = g_new0 (AssayUndo, 1);

  self->snapshots = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_snapshot_free);
  g_ptr_array_add (self->snapshots, assay_snapshot_new (document, NULL));
  self->gesture = 1;
  self->gesture_seconds = GESTURE_SECONDS;
  return self;
}

void
assay_undo_free (AssayUndo *self)
{
  g_ptr_array_unref (self->snapshots);
  g_free (self->topic);
  g_free (self);
}

void
assay_undo_end_gesture (AssayUndo *self)
{
  self->time = 0;
}

static void
forget_gesture (AssayUndo *self)
{
  g_clear_pointer (&self->topic, g_free);
}

void
assay_document_resume_gesture (AssayDocument *self)
{
  self->undo->time = g_get_monotonic_time ();

  /* The run that it came to rest at stays. */
  self->undo->gesture++;
}

guint
assay_undo_get_gesture (const AssayUndo *self)
{
  return self->gesture;
}

void
assay_document_set_gesture_seconds (AssayDocument *self, double seconds)
{
  self->undo->gesture_seconds = seconds;
}

static AssaySnapshot *
get_present (const AssayUndo *self)
{
  return g_ptr_array_index (self->snapshots, self->position);
}

static void
drop (AssayUndo *self, guint index)
{
  g_ptr_array_remove_index (self->snapshots, index);
  self->position -= self->position >= index && self->position > 0;
}

/* Drops the step that leads to this snapshot if it changes nothing. */
static void
drop_if_empty (AssayUndo *self, guint index)
{
  g_autofree char *topic = assay_snapshot_compare (self->snapshots->pdata[index - 1],
                                                   self->snapshots->pdata[index], NULL);

  if (topic != NULL)
    return;
  drop (self, index);
  forget_gesture (self);
}

/* Of the sources that are closed, and in memory only so that Undo can bring them back. */
static guint64
weigh_closed (AssayDocument *self)
{
  g_autoptr (GHashTable) sources = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  guint64 bytes = 0;

  for (guint i = 0; i < self->undo->position; i++)
    assay_snapshot_collect_sources (self->undo->snapshots->pdata[i], sources);
  g_hash_table_iter_init (&iter, sources);
  for (gpointer source; g_hash_table_iter_next (&iter, &source, NULL);)
    if (!g_ptr_array_find (self->sources, source, NULL))
      bytes += assay_input_estimate_bytes (((AssaySource *) source)->input);
  return bytes;
}

static gboolean
can_return (const AssayUndo *self, const AssayKeptRun *kept)
{
  for (guint i = self->snapshots->len; i-- > 0;)
    if (assay_snapshot_lists_run (self->snapshots->pdata[i], kept))
      return TRUE;
  return FALSE;
}

static void
free_lost_runs (AssayDocument *self)
{
  GPtrArray *runs = self->log->all, *snapshots = self->undo->snapshots;

  for (guint i = runs->len; i-- > 0;)
    if (!can_return (self->undo, runs->pdata[i]))
      {
        for (guint k = 0; k < snapshots->len; k++)
          assay_snapshot_forget_run (snapshots->pdata[k], runs->pdata[i]);
        g_ptr_array_remove_index (runs, i);
      }
}

/* The latest step can be undone whatever it holds. */
static void
trim (AssayDocument *self)
{
  AssayUndo *undo = self->undo;

  while (undo->position > MAX_STEPS
         || (undo->position > 1 && weigh_closed (self) > self->log->budget))
    drop (undo, 0);
  free_lost_runs (self);
}

void
assay_document_record_step (AssayDocument *self)
{
  AssayUndo *undo = self->undo;
  g_autoptr (AssaySnapshot) snapshot = assay_snapshot_new (self, get_present (undo));

  if (assay_snapshot_spread_inputs (snapshot, get_present (undo), undo->snapshots))
    {
      for (guint i = undo->snapshots->len - 1; i > 0; i--)
        drop_if_empty (undo, i);
      undo->gesture++;
      self->revision++;
    }

  gboolean gradual = FALSE;
  g_autofree char *topic = assay_snapshot_compare (get_present (undo), snapshot, &gradual);
  const gint64 now = g_get_monotonic_time ();

  if (topic == NULL)
    return;
  if (!gradual || g_strcmp0 (topic, undo->topic) != 0 || undo->time == 0
      || (double) (now - undo->time) >= undo->gesture_seconds * G_USEC_PER_SEC)
    {
      undo->position++;
      undo->gesture++;
    }
  g_ptr_array_set_size (undo->snapshots, (int) undo->position);
  g_ptr_array_add (undo->snapshots, g_steal_pointer (&snapshot));
  g_free (undo->topic);
  undo->topic = gradual ? g_steal_pointer (&topic) : NULL;
  undo->time = now;
  self->revision++;
  drop_if_empty (undo, undo->position);
  trim (self);
}

void
assay_document_forget_undo (AssayDocument *self)
{
  AssayUndo *undo = self->undo;

  g_ptr_array_set_size (undo->snapshots, 0);
  g_ptr_array_add (undo->snapshots, assay_snapshot_new (self, NULL));
  undo->position = 0;
  forget_gesture (undo);
  assay_document_list_runs (self);
  free_lost_runs (self);
}

/* A result goes with its run when that is removed again. */
static void
hide_removed_results (AssayDocument *self)
{
  for (guint i = 0; i < self->log->all->len; i++)
    {
      AssayKeptRun *kept = g_ptr_array_index (self->log->all, i);

      if (kept->removed)
        assay_kept_run_hide (kept);
    }
}

/* Options that have a run show it, unless they are the same as `before`, and show one already. */
static void
follow_options (AssayDocument *self, const AssayOrder *before)
{
  g_autoptr (AssayOrder) order = assay_source_make_order (self->current, self->engine_settings);

  if (before != NULL && assay_order_equal (order, before) && self->current->result != NULL)
    return;

  AssayKeptRun *kept = assay_document_match_run (self, order);

  if (kept != NULL)
    {
      assay_document_cancel_repeat (self);
      assay_run_log_show (self->log, kept);
    }
  assay_document_repeat_if_quick (self);
}

static void
go_to (AssayDocument *self, guint position)
{
  AssayUndo *undo = self->undo;
  g_autoptr (AssayOrder) before =
      assay_document_can_run (self) ? assay_source_make_order (self->current, self->engine_settings)
                                    : NULL;

  assay_snapshot_apply (undo->snapshots->pdata[position], get_present (undo), self);
  undo->position = position;
  undo->gesture++;
  forget_gesture (undo);
  self->revision++;

  const AssayOrder *running = assay_runner_get_order (self->runner);

  if (running != NULL && assay_document_find_source (self, running->inputs[0]) == NULL)
    assay_runner_cancel (self->runner);
  assay_document_list_runs (self);
  hide_removed_results (self);
  assay_document_clear_problem (self);
  if (assay_document_can_run (self))
    follow_options (self, before);
  assay_document_setup_changed (self);
}

gboolean
assay_document_can_undo (AssayDocument *self)
{
  return self->undo->position > 0;
}

gboolean
assay_document_can_redo (AssayDocument *self)
{
  return self->undo->position + 1 < self->undo->snapshots->len;
}

void
assay_document_undo (AssayDocument *self)
{
  g_return_if_fail (assay_document_can_undo (self));
  go_to (self, self->undo->position - 1);
}

void
assay_document_redo (AssayDocument *self)
{
  g_return_if_fail (assay_document_can_redo (self));
  go_to (self, self->undo->position + 1);
}
