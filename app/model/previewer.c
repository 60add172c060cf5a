#include "previewer.h"

#define PAUSE_MILLISECONDS 200

/* Once started, a request belongs to its callback, which may outlive the previewer. */
typedef struct
{
  AssayPreviewer *previewer; /* NULL once abandoned. */
  AssayOrder *order;
  AssayPreview *earlier;
  guint threads;
  AssayProgress *progress;
} Request;

struct AssayPreviewer
{
  AssayPreviewedFunc previewed;
  gpointer data;
  Request *request;
  guint pause; /* The timeout that starts it. */
};

static void
request_free (Request *request)
{
  assay_order_free (request->order);
  assay_preview_unref (request->earlier);
  assay_progress_unref (request->progress);
  g_free (request);
}

static void
preview_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  g_autoptr (AssayJob) job = assay_job_new (request->threads, request->progress);

  g_task_return_pointer (task, assay_preview_new (request->order, request->earlier, job), NULL);
}

static void
landed_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  Request *request = data;
  AssayPreviewer *self = request->previewer;
  g_autoptr (AssayPreview) preview = g_task_propagate_pointer (G_TASK (result), NULL);

  request_free (request);
  if (self == NULL)
    return;
  self->request = NULL;
  self->previewed (self->data, g_steal_pointer (&preview));
}

static void
paused_cb (gpointer data)
{
  AssayPreviewer *self = data;
  g_autoptr (GTask) task = g_task_new (NULL, NULL, landed_cb, self->request);

  self->pause = 0;
  g_task_set_task_data (task, self->request, NULL);
  g_task_run_in_thread (task, preview_thread);
}

AssayPreviewer *
assay_previewer_new (AssayPreviewedFunc previewed, gpointer data)
{
  AssayPreviewer *self = g_new (AssayPreviewer, 1);

  *self = (AssayPreviewer){ previewed, data };
  return self;
}

void
assay_previewer_free (AssayPreviewer *self)
{
  assay_previewer_cancel (self);
  g_free (self);
}

void
assay_previewer_request (AssayPreviewer *self, const AssayOrder *order, const AssayPreview *earlier,
                         guint threads)
{
  if (self->request != NULL && assay_orders_shape_alike (order, self->request->order))
    return;
  assay_previewer_cancel (self);
  self->request = g_new (Request, 1);
  *self->request = (Request){ self, assay_order_copy (order), assay_preview_ref (earlier), threads,
                              assay_progress_new (NULL) };
  self->pause = g_timeout_add_once (PAUSE_MILLISECONDS, paused_cb, self);
}

void
assay_previewer_cancel (AssayPreviewer *self)
{
  Request *request = g_steal_pointer (&self->request);

  if (request == NULL)
    return;
  request->previewer = NULL;
  assay_progress_cancel (request->progress);
  if (self->pause != 0)
    request_free (request);
  g_clear_handle_id (&self->pause, g_source_remove);
}
