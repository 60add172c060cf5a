#include "figure/loader.h"

/* A raster's job that is no longer wanted gets this long to finish, so that quick rasters keep up
 * with a drag and slow ones give way. Jobs of other layers are always quick. */
#define GRACE_MS 120

typedef struct
{
  AssayFigure *figure;
  const AssayLayer *layer;
  guint index;
  AssayDetailRequest request;
  gboolean for_detail, for_overview;
  GCancellable *cancellable;
} Job;

/* The work on one layer. A failure counts as an answer, so that it is not repeated for ever. */
typedef struct
{
  Job *running;
  AssayDetailRequest answered;      /* Zeroed if the detail is from an earlier figure. */
  const AssayTheme *overview_theme; /* NULL if the overview is. */
  GError *error;
} Slot;

struct _AssayLoader
{
  GObject parent_instance;

  AssayFigure *figure; /* The newest, which the scene may not have reached. */
  GCancellable *scan;
  GError *scan_error;

  AssayScene *scene;
  Slot *slots; /* One for each of its layers. */
  AssayPage page;
  AssayRowSet *selection;
  guint grace_source;
};

G_DEFINE_FINAL_TYPE (AssayLoader, assay_loader, G_TYPE_OBJECT)

static guint changed_signal;

static void
job_free (gpointer data)
{
  Job *job = data;

  assay_figure_unref (job->figure);
  if (job->request.selection != NULL)
    assay_row_set_unref ((AssayRowSet *) job->request.selection);
  g_object_unref (job->cancellable);
  g_free (job);
}

/* Fills in what the layer needs next, if anything. A first overview comes before the detail, so
 * that there is something to show; a later one comes after it. */
static gboolean
plan_job (AssayLoader *self, guint index, Job *job)
{
  const AssayScene *scene = self->scene;
  const AssaySceneLayer *item = &scene->layers[index];
  const AssayPanel *panel = scene->layout->panels[item->panel].panel;
  const Slot *slot = &self->slots[index];
  const gboolean is_raster = item->layer->kind == ASSAY_LAYER_RASTER;
  const AssayDetailRequest current = assay_scene_get_request (scene, index);
  const gboolean needs_detail = !assay_detail_request_equal (&slot->answered, &current);
  const gboolean needs_overview = is_raster && slot->overview_theme != current.theme;
  AssayDetailRequest whole = current;

  whole.projection.x = scene->viewport->axes[panel->x_axis].whole;
  whole.projection.y = scene->viewport->axes[panel->y_axis].whole;

  *job = (Job){ scene->figure, item->layer, index };
  job->request = needs_overview && (item->overview == NULL || !needs_detail) ? whole : current;
  job->for_detail = assay_detail_request_equal (&job->request, &current);
  job->for_overview = is_raster && assay_detail_request_equal (&job->request, &whole);
  return needs_detail || needs_overview;
}

static gboolean
is_superseded (AssayLoader *self, guint index)
{
  const Job *running = self->slots[index].running;
  Job next;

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
accept_answer (AssayLoader *self, const Job *job, AssayDetail *detail, const GError *error)
{
  AssaySceneLayer *item = &self->scene->layers[job->index];
  Slot *slot = &self->slots[job->index];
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

static void start_jobs (AssayLoader *self);

static void
job_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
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
  const Job *job = data;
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
  start_jobs (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
start_job (AssayLoader *self, const Job *plan)
{
  if (plan->layer->kind != ASSAY_LAYER_RASTER
      && assay_layer_count_samples (plan->layer) <= ASSAY_FEW_SAMPLES)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (AssayDetail) detail = assay_detail_new (plan->layer, &plan->request, NULL, &error);

      accept_answer (self, plan, detail, error);
      return;
    }

  Job *job = g_memdup2 (plan, sizeof *plan);

  job->figure = assay_figure_ref (plan->figure);
  if (job->request.selection != NULL)
    assay_row_set_ref (job->request.selection);
  job->cancellable = g_cancellable_new ();
  self->slots[job->index].running = job;

  g_autoptr (GTask) task = g_task_new (self, job->cancellable, job_done_cb, job);

  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, job_thread);
}

static void
start_jobs (AssayLoader *self)
{
  for (guint i = 0; i < self->scene->n_layers; i++)
    {
      Job plan;

      if (self->slots[i].running == NULL && plan_job (self, i, &plan))
        start_job (self, &plan);
      else if (self->grace_source == 0 && is_superseded (self, i))
        self->grace_source = g_timeout_add (GRACE_MS, grace_over_cb, self);
    }
}

static void
drop_scene (AssayLoader *self)
{
  for (guint i = 0; self->scene != NULL && i < self->scene->n_layers; i++)
    {
      if (self->slots[i].running != NULL)
        g_cancellable_cancel (self->slots[i].running->cancellable);
      g_clear_error (&self->slots[i].error);
    }
  g_clear_handle_id (&self->grace_source, g_source_remove);
  g_clear_pointer (&self->slots, g_free);
  g_clear_pointer (&self->scene, assay_scene_free);
}

/* Moves the old scene's details and running jobs to the like layers of its successor. */
static void
hand_down (AssayLoader *self, AssayScene *scene, Slot *slots)
{
  for (guint i = 0; i < MIN (scene->n_layers, self->scene->n_layers); i++)
    {
      AssaySceneLayer *old = &self->scene->layers[i], *item = &scene->layers[i];

      if (old->panel != item->panel || old->layer->kind != item->layer->kind)
        break;
      item->detail = g_steal_pointer (&old->detail);
      item->overview = g_steal_pointer (&old->overview);
      slots[i].running = g_steal_pointer (&self->slots[i].running);
    }
}

static void
take_scene (AssayLoader *self, AssayScene *scene)
{
  Slot *slots = g_new0 (Slot, scene->n_layers);

  if (self->scene != NULL && assay_scene_succeeds (scene, self->scene))
    assay_viewport_follow (scene->viewport, self->scene->viewport);
  if (self->scene != NULL && assay_scene_has_name_of (scene, self->scene->figure))
    hand_down (self, scene, slots);

  drop_scene (self);
  scene->selection = self->selection;
  self->scene = scene;
  self->slots = slots;
  assay_loader_refresh (self);
}

static void start_scan (AssayLoader *self);

static void
scan_thread (GTask *task, gpointer source, gpointer figure, GCancellable *cancellable)
{
  GError *error = NULL;
  AssayScene *scene = assay_scene_new (figure, cancellable, &error);

  if (scene != NULL)
    g_task_return_pointer (task, scene, (GDestroyNotify) assay_scene_free);
  else
    g_task_return_error (task, error);
}

static void
scan_done_cb (GObject *source, GAsyncResult *result, gpointer figure)
{
  AssayLoader *self = ASSAY_LOADER (source);

  if (g_task_get_cancellable (G_TASK (result)) != self->scan)
    return;

  g_clear_object (&self->scan);
  g_clear_error (&self->scan_error);

  AssayScene *scene = g_task_propagate_pointer (G_TASK (result), &self->scan_error);

  if (scene != NULL)
    take_scene (self, scene);
  else
    drop_scene (self);

  /* Figures that came meanwhile waited, so that a stream of them cannot starve the screen. */
  if (figure != self->figure)
    start_scan (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
start_scan (AssayLoader *self)
{
  self->scan = g_cancellable_new ();

  g_autoptr (GTask) task = g_task_new (self, self->scan, scan_done_cb, self->figure);

  g_task_set_task_data (task, assay_figure_ref (self->figure), (GDestroyNotify) assay_figure_unref);
  g_task_run_in_thread (task, scan_thread);
}

static void
assay_loader_dispose (GObject *object)
{
  AssayLoader *self = ASSAY_LOADER (object);

  assay_loader_set_figure (self, NULL);
  g_clear_object (&self->page.fonts);
  g_clear_pointer (&self->selection, assay_row_set_unref);
  G_OBJECT_CLASS (assay_loader_parent_class)->dispose (object);
}

static void
assay_loader_class_init (AssayLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = assay_loader_dispose;
  changed_signal = g_signal_new ("changed", ASSAY_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
assay_loader_init (AssayLoader *self)
{
}

AssayLoader *
assay_loader_new (void)
{
  return g_object_new (ASSAY_TYPE_LOADER, NULL);
}

void
assay_loader_set_figure (AssayLoader *self, const AssayFigure *figure)
{
  if (figure == self->figure)
    return;

  g_clear_pointer (&self->figure, assay_figure_unref);
  if (figure == NULL)
    {
      g_cancellable_cancel (self->scan);
      g_clear_object (&self->scan);
      g_clear_error (&self->scan_error);
      drop_scene (self);
      return;
    }

  self->figure = assay_figure_ref (figure);
  if (self->scan == NULL)
    start_scan (self);
}

const AssayFigure *
assay_loader_get_figure (AssayLoader *self)
{
  return self->figure;
}

void
assay_loader_set_page (AssayLoader *self, const AssayPage *page)
{
  g_set_object (&self->page.fonts, page->fonts);
  self->page = *page;
  assay_loader_refresh (self);
}

void
assay_loader_set_selection (AssayLoader *self, const AssayRowSet *selection)
{
  if (selection == self->selection)
    return;

  g_clear_pointer (&self->selection, assay_row_set_unref);
  self->selection = selection != NULL ? assay_row_set_ref (selection) : NULL;
  if (self->scene == NULL)
    return;
  self->scene->selection = selection;
  for (guint i = 0; i < self->scene->n_layers; i++)
    if (assay_layer_has_rows (self->scene->layers[i].layer))
      self->slots[i].answered = (AssayDetailRequest){ 0 };
  assay_loader_refresh (self);
}

const AssayRowSet *
assay_loader_get_selection (AssayLoader *self)
{
  return self->selection;
}

void
assay_loader_refresh (AssayLoader *self)
{
  if (self->scene == NULL || self->page.fonts == NULL)
    return;

  assay_scene_arrange (self->scene, &self->page);
  start_jobs (self);
}

AssayScene *
assay_loader_get_scene (AssayLoader *self)
{
  return self->page.fonts != NULL ? self->scene : NULL;
}

gboolean
assay_loader_is_busy (AssayLoader *self)
{
  for (guint i = 0; self->scene != NULL && i < self->scene->n_layers; i++)
    if (self->slots[i].running != NULL)
      return TRUE;
  return self->scan != NULL;
}

const GError *
assay_loader_get_error (AssayLoader *self)
{
  for (guint i = 0; self->scene != NULL && i < self->scene->n_layers; i++)
    if (self->slots[i].error != NULL)
      return self->slots[i].error;
  return self->scan_error;
}
