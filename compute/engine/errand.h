/* Errands: the work of a GTask on another thread. GTask's own threads would wait for ever if the
 * system refused one, and ThreadSanitizer cannot see GLib's locks, so these are pthread's. */
#pragma once

#include <gio/gio.h>

/* Takes the task's data. Gives its result, or NULL and an error. */
typedef gpointer (*AssayErrandFunc) (gpointer data, GError **error);

/* A task for one of the next two. Its result comes from g_task_propagate_pointer(). */
GTask *assay_errand_task_new (GCancellable *cancellable, GAsyncReadyCallback callback,
                              gpointer data);

/* On a thread of its own. */
void assay_errand_start (GTask *task, AssayErrandFunc func, GDestroyNotify free_result);

/* On the compute thread, one after another. */
void assay_errand_queue (GTask *task, AssayErrandFunc func, GDestroyNotify free_result);

/* Waits until the compute thread is idle. */
void assay_errand_drain (void);
