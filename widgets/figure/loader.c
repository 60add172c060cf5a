/* Which figure is on show, and the step from one scene to the next. */
#include "figure/loader-private.h"

G_DEFINE_FINAL_TYPE (AssayLoader, assay_loader, G_TYPE_OBJECT)

static guint changed_signal;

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
hand_down (AssayLoader *self, AssayScene *scene, AssayLoaderSlot *slots)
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
  AssayLoaderSlot *slots = g_new0 (AssayLoaderSlot, scene->n_layers);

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
  assay_loader_start_jobs (self);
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
