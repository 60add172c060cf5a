/* The details of a scene's layers, and the jobs that make them. */
#include "figure/loader-private.h"

/* A raster's job that is no longer wanted gets this long to finish, so that quick rasters keep up
 * with a drag and slow ones give way. Jobs of other layers are always quick. */
#define GRACE_MS 120

static void
job_free (gpointer data)
{
  AssayLoaderJob *job = data;

  assay_figure_unref (job->figure);
  if (job->request.selection != NULL)
    assay_row_set_unref ((AssayRowSet *) job->request.selection);
  g_object_unref (job->cancellable);
  g_free (job);
}

/* Fills in what the layer needs next, if anything. A first overview comes before the detail, so
 * that there is something to show; a later one comes after it. */
static gboolean
plan_job (AssayLoader *self, guint index, AssayLoaderJob *job)
{
  const AssayScene *scene = self->scene;
  const AssaySceneLayer *item = &scene->layers[index];
  const AssayPanel *panel = scene->layout->panels[item->panel].panel;
  const AssayLoaderSlot *slot = &self->slots[index];
  const gboolean is_raster = item->layer->kind == ASSAY_LAYER_RASTER;
  const AssayDetailRequest current = assay_scene_get_request (scene, index);
  const gboolean needs_detail = !assay_detail_request_equal (&slot->answered, &current);
  const gboolean needs_overview = is_raster && slot->overview_theme != current.theme;
  AssayDetailRequest whole = current;

  whole.projection.x = scene->viewport->axes[panel->x_axis].whole;
  whole.projection.y = scene->viewport->axes[panel->y_axis].whole;

  *job = (AssayLoaderJob){ scene->figure, item->layer, index };
  job->request = needs_overview && (item->overview == NULL || !needs_detail) ? whole : current;
  job->for_detail = assay_detail_request_equal (&job->request, &current);
  job->for_overview = is_raster && assay_detail_request_equal (&job->request, &whole);
  return needs_detail || needs_overview;
}

static gboolean
is_superseded (AssayLoader *self, guint index)
{
  const AssayLoaderJob *running = self->slots[index].running;
  AssayLoaderJob next;

  return running != NULL && running->layer->kind == ASSAY_LAYER_RASTER
         && (!plan_job (self, index, &next) || next.figure != running->figure
             || !assay_detail_request_equal (&next.request, &running->request));
}

static gboolean
grace_over_cb (gpointer data)
{
  AssayLoader *self = data;

  self->grace_source = 0;
  for (guint i = 0; i < self->scene->n_layers; i++)
    if (is_superseded (self, i))
      g_cancellable_cancel (self->slots[i].running->cancellable);
  return G_SOURCE_REMOVE;
}

static void
replace_detail (AssayDetail **place, AssayDetail *detail)
{
  g_clear_pointer (place, assay_detail_unref);
  *place = detail != NULL ? assay_detail_ref (detail) : NULL;
}

/* `detail` is NULL after a failure. The old one goes all the same: it would pass for the answer. */
static void
accept_answer (AssayLoader *self, const AssayLoaderJob *job, AssayDetail *detail,
               const GError *error)
{
  AssaySceneLayer *item = &self->scene->layers[job->index];
  AssayLoaderSlot *slot = &self->slots[job->index];
  const gboolean is_current = job->figure == self->scene->figure;

  if (job->for_detail)
    {
      replace_detail (&item->detail, detail);
      g_clear_error (&slot->error);
      if (is_current
          && (job->request.selection == self->selection || !assay_layer_has_rows (job->layer)))
        slot->answered = job->request;
    }
  if (job->for_overview)
    {
      replace_detail (&item->overview, detail);
      slot->overview_theme = is_current ? job->request.theme : NULL;
    }
  if (error != NULL && slot->error == NULL)
    slot->error = g_error_copy (error);
}

static void
job_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const AssayLoaderJob *job = data;
  GError *error = NULL;
  AssayDetail *detail = assay_detail_new (job->layer, &job->request, cancellable, &error);

  if (detail != NULL)
    g_task_return_pointer (task, detail, (GDestroyNotify) assay_detail_unref);
  else
    g_task_return_error (task, error);
}

static void
job_done_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  AssayLoader *self = ASSAY_LOADER (source);
  const AssayLoaderJob *job = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayDetail) detail = g_task_propagate_pointer (G_TASK (result), &error);

  if (self->scene == NULL || job->index >= self->scene->n_layers
      || self->slots[job->index].running != job)
    return;

  self->slots[job->index].running = NULL;
  if (!g_cancellable_is_cancelled (job->cancellable))
    accept_answer (self, job, detail, error);
  if (job->layer->kind == ASSAY_LAYER_RASTER)
    g_clear_handle_id (&self->grace_source, g_source_remove);
  assay_loader_start_jobs (self);
  g_signal_emit_by_name (self, "changed");
}

static void
start_job (AssayLoader *self, const AssayLoaderJob *plan)
{
  if (plan->layer->kind != ASSAY_LAYER_RASTER
      && assay_layer_count_samples (plan->layer) <= ASSAY_FEW_SAMPLES)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (AssayDetail) detail = assay_detail_new (plan->layer, &plan->request, NULL, &error);

      accept_answer (self, plan, detail, error);
      return;
    }

  AssayLoaderJob *job = g_memdup2 (plan, sizeof *plan);

  job->figure = assay_figure_ref (plan->figure);
  if (job->request.selection != NULL)
    assay_row_set_ref (job->request.selection);
  job->cancellable = g_cancellable_new ();
  self->slots[job->index].running = job;

  g_autoptr (GTask) task = g_task_new (self, job->cancellable, job_done_cb, job);

  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, job_thread);
}

void
assay_loader_start_jobs (AssayLoader *self)
{
  for (guint i = 0; i < self->scene->n_layers; i++)
    {
      AssayLoaderJob plan;

      if (self->slots[i].running == NULL && plan_job (self, i, &plan))
        start_job (self, &plan);
      else if (self->grace_source == 0 && is_superseded (self, i))
        self->grace_source = g_timeout_add (GRACE_MS, grace_over_cb, self);
    }
}
