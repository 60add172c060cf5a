#include "opener.h"

/* Once started, an errand belongs to its callbacks, which may outlive the opener. */
typedef struct
{
  AssayLoad load;
  AssayOpener *opener; /* NULL once cancelled. */
  AssayProgress *progress;
} Errand;

struct AssayOpener
{
  AssayLoadedFunc loaded;
  gpointer data;
  Errand *current;
  GQueue waiting;
};

static void start_next (AssayOpener *self);

static void
errand_free (gpointer data)
{
  Errand *errand = data;
  const AssayLoad *load = &errand->load;

  assay_origin_unref ((AssayOrigin *) load->origin);
  assay_settings_free ((AssaySettings *) load->engine);
  if (load->result != NULL)
    assay_result_unref ((AssayResult *) load->result);
  assay_progress_unref (errand->progress);
  g_free (errand);
}

static void
load_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Errand *errand = data;
  const AssayLoad *load = &errand->load;
  GError *error = NULL;
  g_autoptr (AssayInput) input =
      assay_origin_load_with (load->origin, load->result, load->engine, errand->progress, &error);

  if (input == NULL)
    g_task_return_error (task, error);
  else if (!g_task_return_error_if_cancelled (task))
    g_task_return_pointer (task, assay_source_new (input, load->origin),
                           (GDestroyNotify) assay_source_unref);
}

static void
loaded_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  Errand *errand = data;
  AssayOpener *self = errand->opener;

  if (self != NULL)
    {
      g_autoptr (GError) error = NULL;
      AssaySource *source = g_task_propagate_pointer (G_TASK (result), &error);

      start_next (self);
      self->loaded (self->data, &errand->load, source, error);
    }
  errand_free (errand);
}

static void
start_next (AssayOpener *self)
{
  Errand *errand = self->current = g_queue_pop_head (&self->waiting);

  if (errand == NULL)
    return;

  g_autoptr (GTask) task =
      g_task_new (NULL, assay_progress_get_cancellable (errand->progress), loaded_cb, errand);

  g_task_set_task_data (task, errand, NULL);
  g_task_run_in_thread (task, load_thread);
}

AssayOpener *
assay_opener_new (AssayLoadedFunc loaded, gpointer data)
{
  AssayOpener *self = g_new (AssayOpener, 1);

  *self = (AssayOpener){ loaded, data };
  return self;
}

void
assay_opener_free (AssayOpener *self)
{
  assay_opener_cancel (self);
  g_free (self);
}

void
assay_opener_add (AssayOpener *self, const AssayLoad *load)
{
  Errand *errand = g_new (Errand, 1);

  *errand = (Errand){ *load, self, assay_progress_new (NULL) };
  errand->load.origin = assay_origin_ref (load->origin);
  errand->load.result = load->result != NULL ? assay_result_ref (load->result) : NULL;
  errand->load.engine = assay_settings_copy (load->engine);
  g_queue_push_tail (&self->waiting, errand);
  if (self->current == NULL)
    start_next (self);
}

void
assay_opener_cancel (AssayOpener *self)
{
  Errand *errand = g_steal_pointer (&self->current);

  g_queue_clear_full (&self->waiting, errand_free);
  if (errand == NULL)
    return;
  errand->opener = NULL;
  assay_progress_cancel (errand->progress);
}

AssayProgress *
assay_opener_get_progress (const AssayOpener *self)
{
  return self->current != NULL ? self->current->progress : NULL;
}
