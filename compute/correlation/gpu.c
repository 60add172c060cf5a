/* Catalogues that fit stay on the device for the whole count. Otherwise a piece is done in batches,
 * each of which takes along the groups that it needs. */
#include "correlation/gpu.h"

#include <pthread.h>
#include <string.h>

#include "correlation/gpu-batch.h"

/* More room for units than this gains nothing, and takes time to allocate. */
#define USEFUL_BYTES ((guint64) 768 << 20)

#define LEAST_WARPS 4096 /* In a piece. Fewer leave part of a large GPU idle. */

/* Many bins make each tile of triangles slow, so a warp then gets fewer. */
#define MANY_BINS 12
#define STRIP 8
#define SHORT_STRIP 1

enum
{
  EDGES,
  DZ_EDGES,

  FIRST_GROUPS,
  LAST_GROUPS,
  FIRST_ROUGH,
  LAST_ROUGH,

  /* These grow with the units. */
  UNITS,
  PARTIALS,
  LINKS,
  LAYERS,
  SCALES,
  N_BUFFERS
};

struct CorrelationGpu
{
  const CorrelationTask *task;
  gsize sizes[N_BUFFERS];
  gsize capacity;
  guint32 strip, cube_side;
  gsize room; /* For groups of either kind in a batch; 0 if the catalogues stay. */

  pthread_mutex_t lock;
  GHashTable *prepared; /* The workers that have what stays. */
};

/* The groups that a batch takes along. */
typedef struct
{
  const CorrelationGroups *source;
  guint32 *indices;
  gsize n;
} Luggage;

/* Sets the sizes that grow, for one unit, and gives their sum. */
static gsize
measure_unit (CorrelationGpu *self)
{
  const CorrelationTask *task = self->task;
  const gsize tiles = task->corners == 3 ? 3 * (gsize) self->cube_side : 0;
  gsize bytes = 0;

  self->sizes[UNITS] = sizeof (CorrelationUnit);
  self->sizes[PARTIALS] = correlation_partial_size (task);
  self->sizes[LINKS] = tiles * self->cube_side * sizeof (CorrelationLink);
  self->sizes[LAYERS] = tiles * self->cube_side * task->separation.n * sizeof (CorrelationLayer);
  self->sizes[SCALES] = task->weighted ? tiles * sizeof (CorrelationScales) : 0;
  for (int b = UNITS; b < N_BUFFERS; b++)
    bytes += self->sizes[b];
  return bytes;
}

static guint64
get_rest (guint64 budget, const gsize *sizes, int n)
{
  for (int b = 0; b < n; b++)
    budget -= MIN (budget, sizes[b]);
  return budget;
}

static void
measure_groups (CorrelationGpu *self, gsize n_first, gsize n_last)
{
  self->sizes[FIRST_GROUPS] = n_first * correlation_group_size (&self->task->first);
  self->sizes[LAST_GROUPS] = n_last * correlation_group_size (&self->task->last);
  self->sizes[FIRST_ROUGH] = n_first * sizeof (CorrelationRoughGroup);
  self->sizes[LAST_ROUGH] = n_last * sizeof (CorrelationRoughGroup);
}

/* They stay if that leaves room for a fair number of units. */
static void
place_groups (CorrelationGpu *self, const CorrelationWalk *walk, guint64 budget)
{
  const CorrelationTask *task = self->task;

  measure_groups (self, walk->trees[0]->n_groups, task->cross ? walk->trees[2]->n_groups : 0);
  if (get_rest (budget, self->sizes, UNITS) >= MAX (budget / 4, measure_unit (self)))
    return;

  const guint64 share = budget / (task->corners == 2 ? 2 : 8);
  const gsize of_each = correlation_group_size (&task->first) + correlation_group_size (&task->last)
                        + 2 * sizeof (CorrelationRoughGroup);
  self->room = MAX (MIN (share, USEFUL_BYTES) / of_each, walk->longest_run + 1);
  measure_groups (self, self->room, self->room);
}

/* Starts from the shape that needs least memory, and improves it as far as `bytes` allow. */
static void
shape_triangles (CorrelationGpu *self, guint64 bytes)
{
  if (self->task->separation.n > MANY_BINS)
    self->strip = SHORT_STRIP;
  self->cube_side = CORRELATION_TILE / (assay_tiny_pieces () ? 2 : 1);
  while (self->cube_side > STRIP && measure_unit (self) > bytes)
    self->cube_side /= 2;
}

CorrelationGpu *
correlation_gpu_new (AssayJob *job, const CorrelationWalk *walk, gsize wanted, gsize most)
{
  CorrelationGpu *self = g_new0 (CorrelationGpu, 1);
  const CorrelationTask *task = &walk->task;
  const guint64 budget = assay_job_get_gpu_budget (job);

  self->task = task;
  self->strip = self->cube_side = task->corners == 2 ? CORRELATION_TILE : STRIP;
  self->prepared = g_hash_table_new (NULL, NULL);
  pthread_mutex_init (&self->lock, NULL);

  self->sizes[EDGES] = (task->separation.n + 1) * sizeof (double);
  self->sizes[DZ_EDGES] = task->dz.edges != NULL ? (task->dz.n + 1) * sizeof (double) : 0;
  place_groups (self, walk, budget);

  const guint64 rest = MIN (get_rest (budget, self->sizes, UNITS), USEFUL_BYTES);
  if (task->corners == 3)
    shape_triangles (self, rest);

  /* If not even one fits, reserving says what is needed. */
  const gsize fitting = rest / measure_unit (self);
  self->capacity = assay_tiny_pieces () ? 1 : CLAMP (fitting, 1, most);
  self->capacity = correlation_gpu_get_piece (self, wanted);
  for (int b = UNITS; b < N_BUFFERS; b++)
    self->sizes[b] *= self->capacity;
  return self;
}

void
correlation_gpu_free (CorrelationGpu *self)
{
  pthread_mutex_destroy (&self->lock);
  g_hash_table_unref (self->prepared);
  g_free (self);
}

gsize
correlation_gpu_get_piece (const CorrelationGpu *self, gsize wanted)
{
  return MIN (MAX (wanted, LEAST_WARPS / correlation_warps_per_unit (self->strip)), self->capacity);
}

/* Bins of Δz in a unit of redshift. */
static double
get_dz_scale (const CorrelationTask *task)
{
  return task->dz.edges != NULL ? task->dz.n / task->dz.edges[task->dz.n] : 0;
}

/* Of the first `bytes` of the buffer FIRST_GROUPS or LAST_GROUPS. */
static gboolean
roughen (const CorrelationGpu *self, AssayWorker *worker, gpointer *buffers, int b, gsize bytes,
         GError **error)
{
  CorrelationGroups groups = b == FIRST_GROUPS ? self->task->first : self->task->last;

  groups.data = buffers[b];
  return bytes == 0
         || assay_gpu_check (
             correlation_launch_roughen (&groups, bytes / correlation_group_size (&groups),
                                         get_dz_scale (self->task),
                                         buffers[b == FIRST_GROUPS ? FIRST_ROUGH : LAST_ROUGH],
                                         assay_worker_get_stream (worker)),
             error);
}

static gboolean
prepare (CorrelationGpu *self, AssayWorker *worker, gpointer *buffers, GError **error)
{
  const CorrelationTask *task = self->task;
  const gconstpointer sources[] = { task->separation.edges, task->dz.edges, task->first.data,
                                    task->last.data };

  pthread_mutex_lock (&self->lock);
  const gboolean is_new = g_hash_table_add (self->prepared, worker);
  pthread_mutex_unlock (&self->lock);

  for (int b = 0; is_new && b < (self->room > 0 ? FIRST_GROUPS : FIRST_ROUGH); b++)
    if (self->sizes[b] > 0
        && (!assay_worker_upload (worker, buffers[b], sources[b], self->sizes[b], error)
            || (b >= FIRST_GROUPS && !roughen (self, worker, buffers, b, self->sizes[b], error))))
      return FALSE;
  return TRUE;
}

static gboolean
do_batch (const CorrelationGpu *self, AssayWorker *worker, gpointer *buffers,
          const CorrelationUnit *units, gsize n, gpointer partials, GError **error)
{
  const gboolean has_last = self->sizes[LAST_GROUPS] > 0;
  CorrelationBatch batch = { *self->task,
                             buffers[FIRST_ROUGH],
                             buffers[has_last ? LAST_ROUGH : FIRST_ROUGH],
                             get_dz_scale (self->task),
                             buffers[UNITS],
                             n,
                             buffers[PARTIALS],
                             self->strip,
                             self->cube_side,
                             buffers[LINKS],
                             buffers[LAYERS],
                             buffers[SCALES] };
  int (*launch) (const CorrelationBatch *, void *) =
      self->task->corners == 2 ? correlation_launch_pairs : correlation_launch_triangles;

  batch.task.first.data = buffers[FIRST_GROUPS];
  batch.task.last.data = buffers[has_last ? LAST_GROUPS : FIRST_GROUPS];
  batch.task.separation.edges = buffers[EDGES];
  batch.task.dz.edges = self->sizes[DZ_EDGES] > 0 ? buffers[DZ_EDGES] : NULL;

  return assay_worker_upload (worker, buffers[UNITS], units, n * sizeof *units, error)
         && assay_gpu_check (launch (&batch, assay_worker_get_stream (worker)), error)
         && assay_worker_download (worker, partials, buffers[PARTIALS],
                                   n * correlation_partial_size (self->task), error);
}

/* Gives the place of a run of groups. One that was packed a moment ago is not packed again. */
static guint32
pack (Luggage *self, guint32 first, guint32 run)
{
  for (gsize at = self->n - MIN (self->n, (gsize) 2 * CORRELATION_MAX_RUN); at + run <= self->n;
       at++)
    {
      guint32 found = 0;

      while (found < run && self->indices[at + found] == first + found)
        found++;
      if (found == run)
        return at;
    }
  for (guint32 along = 0; along < run; along++)
    self->indices[self->n++] = first + along;
  return self->n - run;
}

static gboolean
copy_groups (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  const Luggage *self = data;
  const gsize size = correlation_group_size (self->source);

  for (gsize done = 0; done < bytes; done += size)
    memcpy ((char *) staging + done,
            correlation_get_group (self->source, self->indices[(offset + done) / size]), size);
  return TRUE;
}

static gboolean
send (const CorrelationGpu *self, AssayWorker *worker, Luggage *luggage, gpointer *buffers, int b,
      GError **error)
{
  const gsize size = correlation_group_size (luggage->source);

  return assay_worker_upload_with (worker, buffers[b], luggage->n * size, size, copy_groups,
                                   luggage, error)
         && roughen (self, worker, buffers, b, luggage->n * size, error);
}

static gboolean
do_with_luggage (const CorrelationGpu *self, AssayWorker *worker, gpointer *buffers,
                 const CorrelationUnit *units, gsize n, char *partials, GError **error)
{
  const CorrelationTask *task = self->task;
  const guint32 last = task->corners - 1;
  g_autofree CorrelationUnit *packed = g_memdup2 (units, n * sizeof *units);
  g_autofree guint32 *indices = g_new (guint32, 2 * self->room);

  for (gsize first = 0, end = 0; first < n; first = end)
    {
      Luggage firsts = { &task->first, indices }, lasts = { &task->last, indices + self->room };

      for (; end < n && firsts.n + last <= self->room && lasts.n + units[end].run <= self->room;
           end++)
        {
          for (guint32 corner = 0; corner < last; corner++)
            packed[end].groups[corner] = pack (&firsts, units[end].groups[corner], 1);
          packed[end].groups[last] = pack (&lasts, units[end].groups[last], units[end].run);
        }
      if (!send (self, worker, &firsts, buffers, FIRST_GROUPS, error)
          || !send (self, worker, &lasts, buffers, LAST_GROUPS, error)
          || !do_batch (self, worker, buffers, packed + first, end - first,
                        partials + first * correlation_partial_size (task), error))
        return FALSE;
    }
  return TRUE;
}

gboolean
correlation_gpu_do_units (CorrelationGpu *self, AssayWorker *worker, const CorrelationUnit *units,
                          gsize n, gpointer partials, GError **error)
{
  gpointer buffers[N_BUFFERS];

  if (!assay_worker_reserve (worker, N_BUFFERS, self->sizes, buffers, error)
      || !prepare (self, worker, buffers, error))
    return FALSE;
  return self->room > 0 ? do_with_luggage (self, worker, buffers, units, n, partials, error)
                        : do_batch (self, worker, buffers, units, n, partials, error);
}
