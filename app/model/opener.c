#include "opener.h"

#include "engine/background.h"
#include "engine/registry.h"

/* Once started, an errand belongs to its callbacks, which may outlive the opener. */
typedef struct
{
  AssayLoad load;
  AssayOpener *opener; /* NULL once cancelled. */
  AssayProgress *progress;
  AssayInput *input;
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

  g_clear_pointer (&errand->input, assay_input_unref);
  g_clear_pointer (&errand->load.reading, assay_settings_free);
  assay_progress_unref (errand->progress);
  g_free (errand->load.path);
  g_free (errand);
}

static void
finish (Errand *errand, AssaySource *source, const GError *error)
{
  AssayOpener *self = errand->opener;

  if (self != NULL)
    {
      self->current = NULL;
      start_next (self);
      self->loaded (self->data, &errand->load, source, error);
    }
  else if (source != NULL)
    assay_source_unref (source);
  errand_free (errand);
}

static void
make_source_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Errand *errand = data;
  const AssayExample *example = errand->load.example;
  const char *title = NULL;

  if (example != NULL)
    {
      errand->input = assay_example_make_input (example);
      title = assay_plugin_translate (errand->load.plugin, example->title);
    }
  g_task_return_pointer (task, assay_source_new (errand->input, title), NULL);
}

static void
source_made_cb (GObject *object, GAsyncResult *result, gpointer errand)
{
  finish (errand, g_task_propagate_pointer (G_TASK (result), NULL), NULL);
}

static void
make_source (Errand *errand)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, source_made_cb, errand);

  g_task_set_task_data (task, errand, NULL);
  g_task_run_in_thread (task, make_source_thread);
}

static void
file_read_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  Errand *errand = data;
  g_autoptr (GError) error = NULL;

  errand->input = assay_load_finish (result, &error);
  if (errand->input != NULL && errand->opener != NULL)
    make_source (errand);
  else
    finish (errand, NULL, error);
}

static void
start_next (AssayOpener *self)
{
  Errand *errand = self->current = g_queue_pop_head (&self->waiting);

  if (errand == NULL)
    return;
  if (errand->load.example != NULL)
    make_source (errand);
  else
    assay_load_async (errand->load.path, errand->load.reading, errand->progress, file_read_cb,
                      errand);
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
  errand->load.path = g_strdup (load->path);
  errand->load.reading =
      load->reading != NULL ? assay_settings_copy (load->reading) : assay_settings_new ();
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
