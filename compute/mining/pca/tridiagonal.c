/* This routine of LAPACK needs no matrix product, so a BLAS beneath it starts no thread and takes
 * no buffer. That matters: under a limit on addresses OpenBLAS waits for its buffer for ever. */
#include "mining/pca/tridiagonal.h"

#include <dlfcn.h>
#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/paths.h"
#include "mining/pca/lapack/module.h"

/* From this order a call is long enough to be worth leaving when the job is cancelled. */
#define FEWEST_FOR_THREAD 256
#define POLL_NANOSECONDS 20000000

/* Shared with the thread, which may outlive the job. */
typedef struct
{
  PcaLapackFunc solve;
  PcaLapackCall call;
  int info;
} Task;

/* OpenBLAS starts a thread for each processor that its loader may run on. */
static void *
open_without_threads (const char *path)
{
  cpu_set_t allowed, one;

  CPU_ZERO (&one);
  CPU_SET (MAX (sched_getcpu (), 0), &one);

  const gboolean narrowed = sched_getaffinity (0, sizeof allowed, &allowed) == 0
                            && sched_setaffinity (0, sizeof one, &one) == 0;
  void *module = dlopen (path, RTLD_LAZY);

  if (narrowed)
    sched_setaffinity (0, sizeof allowed, &allowed);
  return module;
}

static PcaLapackFunc
load_lapack (GError **error)
{
  static _Atomic PcaLapackFunc loaded;

  if (loaded != NULL)
    return loaded;

  g_autofree char *folder = assay_find_folder (ASSAY_FOLDER_LAPACK);
  g_autofree char *path = g_build_filename (folder, "lapack.so", NULL);
  void *module = open_without_threads (path);
  const PcaLapackFunc solve = module ? (PcaLapackFunc) dlsym (module, "pca_lapack_solve") : NULL;

  if (solve != NULL)
    loaded = solve;
  else
    g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("LAPACK cannot be loaded (%s). Check that it is installed, and that no limit "
                    "on memory keeps it out."),
                 dlerror ());
  return solve;
}

static void
task_clear (gpointer data)
{
  Task *self = data;

  g_free (self->call.diagonal);
  g_free (self->call.ints);
  g_free (self->call.vectors);
}

static void
task_unref (Task *self)
{
  g_atomic_rc_box_release_full (self, task_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Task, task_unref)

static gpointer
run_task (gpointer data)
{
  g_autoptr (Task) self = data;

  self->info = self->solve (&self->call);
  return NULL;
}

static gboolean
run_until_cancelled (Task *self, AssayJob *job, GError **error)
{
  Task *shared = g_atomic_rc_box_acquire (self);
  pthread_t thread;

  if (self->call.order < FEWEST_FOR_THREAD || pthread_create (&thread, NULL, run_task, shared) != 0)
    {
      run_task (shared);
      return TRUE;
    }

  while (assay_job_check (job, error))
    {
      const gint64 until = g_get_real_time () * 1000 + POLL_NANOSECONDS;

      if (pthread_timedjoin_np (thread, NULL,
                                &(struct timespec){ until / 1000000000, until % 1000000000 })
          == 0)
        return TRUE;
    }
  pthread_detach (thread);
  return FALSE;
}

/* A few are found one by one, which for many takes longer than finding all. */
static gsize
count_to_find (gsize order, gsize k)
{
  return k <= order / 16 ? k : order;
}

double
pca_tridiagonal_estimate (gsize order, gsize k)
{
  return 2500 * (double) order * (double) count_to_find (order, k);
}

static Task *
task_new (const double *diagonal, const double *beside, gsize order, gsize count, GError **error)
{
  g_autoptr (Task) self = g_atomic_rc_box_new0 (Task);
  double *room = g_new0 (double, (3 + PCA_LAPACK_WORK) * order);

  self->call = (PcaLapackCall){
    (int) order,
    (int) count,
    .diagonal = memcpy (room, diagonal, order * sizeof *room),
    .beside = memcpy (room + order, beside, (order - 1) * sizeof *room),
    .values = room + 2 * order,
    .work = room + 3 * order,
    .ints = g_new (int, PCA_LAPACK_INTS *order),
    .vectors = assay_new (double, count *order, _ ("the components"), error),
  };
  if (self->call.vectors == NULL || (self->solve = load_lapack (error)) == NULL)
    return NULL;
  return g_steal_pointer (&self);
}

static void
reverse_vectors (double *vectors, gsize count, gsize order)
{
  for (gsize c = 0; c < count / 2; c++)
    for (gsize i = 0; i < order; i++)
      {
        double *a = &vectors[c * order + i], *b = &vectors[(count - 1 - c) * order + i];
        const double kept = *a;

        *a = *b;
        *b = kept;
      }
}

double *
pca_tridiagonal_solve (AssayJob *job, const double *diagonal, const double *beside, gsize order,
                       gsize k, double *values, GError **error)
{
  const gsize count = count_to_find (order, k);
  g_autoptr (Task) task = task_new (diagonal, beside, order, count, error);

  if (task == NULL || !run_until_cancelled (task, job, error))
    return NULL;
  if (task->info != 0)
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                   _ ("LAPACK did not find the components (code %d). Try another number of "
                      "--components, or --scale."),
                   task->info);
      return NULL;
    }

  for (gsize c = 0; c < k; c++)
    values[c] = task->call.values[count - 1 - c];
  reverse_vectors (task->call.vectors, count, order);
  assay_job_advance (job, pca_tridiagonal_estimate (order, k));
  return g_steal_pointer (&task->call.vectors);
}
