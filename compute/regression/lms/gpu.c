/* The points stay on the device for the whole search. Lists live in one of two arenas, and each
 * filtering writes the new ones, and those still waiting, into the other; so nothing fragments. */
#include "regression/lms/gpu.h"

#include <string.h>

#include "regression/lms/bound.h"
#include "regression/lms/search.h"

enum
{
  CLOUDS,
  ARENA, /* And the next. */
  ORDERS = ARENA + 2,
  COUNTS,
  ANSWERS,
  N_BUFFERS
};

typedef struct
{
  LmsDevice base;
  AssayWorker *worker;
  gsize sizes[N_BUFFERS];
  gpointer buffers[N_BUFFERS];
  int arena;          /* The one in use. */
  GByteArray *orders; /* What the next launch reads, packed for one upload. */
} Gpu;

/* The buffer loses its content if it grows, so it grows by more than is needed. */
static gboolean
make_room (Gpu *self, int buffer, gsize bytes, GError **error)
{
  if (bytes <= self->sizes[buffer])
    return TRUE;
  self->sizes[buffer] = assay_tiny_pieces () || buffer == CLOUDS ? bytes : bytes + bytes / 4;
  return assay_worker_reserve (self->worker, N_BUFFERS, self->sizes, self->buffers, error);
}

static gsize
add_order (Gpu *self, gconstpointer data, gsize bytes)
{
  const gsize at = self->orders->len;

  g_byte_array_append (self->orders, data, bytes);
  return at;
}

static gpointer
get_order (const Gpu *self, gsize at)
{
  return (char *) self->buffers[ORDERS] + at;
}

static gboolean
send_orders (Gpu *self, GError **error)
{
  const gboolean ok = make_room (self, ORDERS, self->orders->len, error)
                      && assay_worker_upload (self->worker, self->buffers[ORDERS],
                                              self->orders->data, self->orders->len, error);

  g_byte_array_set_size (self->orders, 0);
  return ok;
}

/* Packs the tasks, at 0, and after them their chunks. Gives the number of those. */
static uint32_t
add_tasks (Gpu *self, const LmsTask *tasks, gsize n)
{
  uint32_t n_chunks = 0;

  add_order (self, tasks, n * sizeof *tasks);
  for (uint32_t edge = 0; edge < 2 * n; edge++)
    for (uint32_t first = 0; first < tasks[edge / 2].lists[edge % 2].size;
         first += LMS_CHUNK_ENTRIES, n_chunks++)
      add_order (self, &(LmsChunk){ edge, first }, sizeof (LmsChunk));
  return n_chunks;
}

static gboolean
bound (LmsDevice *device, const LmsTask *tasks, gsize n, LmsVerdict *verdicts, GError **error)
{
  Gpu *self = (Gpu *) device;
  const uint32_t n_chunks = add_tasks (self, tasks, n);
  const gsize counts_at = self->orders->len;
  size_t counts = 0;

  for (gsize edge = 0; edge < 2 * n; edge++)
    {
      add_order (self, &counts, sizeof counts);
      counts += (size_t) LMS_N_VALUES * lms_count_bins (&tasks[edge / 2].lists[edge % 2]);
    }
  if (!make_room (self, COUNTS, counts * sizeof (uint32_t), error)
      || !make_room (self, ANSWERS, n * sizeof *verdicts, error) || !send_orders (self, error))
    return FALSE;

  const int status = lms_launch_bound (get_order (self, 0), n, get_order (self, n * sizeof *tasks),
                                       n_chunks, get_order (self, counts_at), self->buffers[COUNTS],
                                       counts * sizeof (uint32_t), self->buffers[ANSWERS],
                                       assay_worker_get_stream (self->worker));
  return assay_worker_check_launch (self->worker, status, error)
         && assay_worker_download (self->worker, verdicts, self->buffers[ANSWERS],
                                   n * sizeof *verdicts, error);
}

static gsize
count_needed_entries (const LmsTask *tasks, gsize n, LmsList *const *waiting, gsize n_waiting)
{
  gsize entries = 0;

  for (gsize edge = 0; edge < 2 * n; edge++)
    entries += tasks[edge / 2].lists[edge % 2].size;
  for (gsize w = 0; w < n_waiting; w++)
    entries += waiting[w]->indices != NULL ? waiting[w]->size : 0;
  return entries;
}

static gboolean
filter (LmsDevice *device, LmsTask *tasks, gsize n, LmsList *const *waiting, gsize n_waiting,
        GError **error)
{
  Gpu *self = (Gpu *) device;

  self->arena = !self->arena;
  if (!make_room (self, ARENA + self->arena,
                  count_needed_entries (tasks, n, waiting, n_waiting) * sizeof (uint32_t), error))
    return FALSE;

  const uint32_t n_chunks = add_tasks (self, tasks, n);
  const gsize lists_at = self->orders->len;
  uint32_t *next = self->buffers[ARENA + self->arena], n_moves = 0;

  for (gsize edge = 0; edge < 2 * n; edge++)
    {
      const LmsList *old = &tasks[edge / 2].lists[edge % 2];

      add_order (self, &(LmsList){ next, 0, old->below }, sizeof *old);
      next += old->size;
    }

  const gsize moves_at = self->orders->len;
  for (LmsList *const *list = waiting; list < waiting + n_waiting; list++)
    if ((*list)->indices != NULL)
      {
        for (gsize first = 0; first < (*list)->size; first += LMS_CHUNK_ENTRIES, n_moves++)
          add_order (self,
                     &(LmsMove){ (*list)->indices + first, next + first,
                                 MIN (LMS_CHUNK_ENTRIES, (*list)->size - first) },
                     sizeof (LmsMove));
        (*list)->indices = next;
        next += (*list)->size;
      }
  if (!send_orders (self, error))
    return FALSE;

  g_autofree LmsList *lists = g_new (LmsList, 2 * n);
  const int status =
      lms_launch_filter (get_order (self, 0), get_order (self, n * sizeof *tasks), n_chunks,
                         get_order (self, lists_at), get_order (self, moves_at), n_moves,
                         assay_worker_get_stream (self->worker));
  if (!assay_worker_check_launch (self->worker, status, error)
      || !assay_worker_download (self->worker, lists, get_order (self, lists_at),
                                 2 * n * sizeof *lists, error))
    return FALSE;

  for (gsize t = 0; t < n; t++)
    memcpy (tasks[t].lists, &lists[2 * t], sizeof tasks[t].lists);
  return TRUE;
}

static gboolean
solve (LmsDevice *device, const LmsTask *tasks, gsize n, LmsLine *lines, GError **error)
{
  Gpu *self = (Gpu *) device;

  add_order (self, tasks, n * sizeof *tasks);
  if (!make_room (self, ANSWERS, n * sizeof *lines, error) || !send_orders (self, error))
    return FALSE;

  const int status = lms_launch_solve (get_order (self, 0), n, self->buffers[ANSWERS],
                                       assay_worker_get_stream (self->worker));
  return assay_worker_check_launch (self->worker, status, error)
         && assay_worker_download (self->worker, lines, self->buffers[ANSWERS], n * sizeof *lines,
                                   error);
}

/* All points, then all weights. Several clouds are packed first, to go in two uploads. */
static gboolean
upload_clouds (Gpu *self, LmsQuest *quests, gsize n, GError **error)
{
  const LmsPoint *host_points = quests->cloud->points;
  const uint32_t *host_weights = quests->cloud->weights;
  gsize size = 0;

  for (gsize q = 0; q < n; q++)
    size += quests[q].cloud->size;

  const gsize bytes = size * (sizeof (LmsPoint) + sizeof (uint32_t));
  LmsPoint *packed = assay_worker_get_scratch (self->worker, n > 1 ? bytes : 0, error);
  if (packed == NULL || !make_room (self, CLOUDS, bytes, error))
    return FALSE;

  LmsPoint *points = self->buffers[CLOUDS];
  uint32_t *weights = (uint32_t *) (points + size);
  for (gsize q = 0, at = 0; q < n; at += quests[q++].cloud->size)
    {
      const LmsCloud *cloud = quests[q].cloud;

      quests[q].points = points + at;
      quests[q].weights = weights + at;
      if (n == 1)
        break;

      uint32_t *packed_weights = (uint32_t *) (packed + size);
      memcpy (packed + at, cloud->points, cloud->size * sizeof *points);
      memcpy (packed_weights + at, cloud->weights, cloud->size * sizeof *weights);
      host_points = packed;
      host_weights = packed_weights;
    }
  return assay_worker_upload (self->worker, points, host_points, size * sizeof *points, error)
         && assay_worker_upload (self->worker, weights, host_weights, size * sizeof *weights,
                                 error);
}

gboolean
lms_search_on_gpu (LmsQuest *quests, gsize n, AssayJob *job, AssayWorker *worker, LmsReport report,
                   GError **error)
{
  g_autoptr (GByteArray) orders = g_byte_array_new ();
  Gpu self = { { bound, filter, solve }, worker, .orders = orders };

  return upload_clouds (&self, quests, n, error)
         && lms_search (&self.base, quests, n, job, report, error);
}
