/* The points stay on the device for the whole search. Lists live in one of two arenas, and each
 * step writes the new ones, and those still waiting, into the other; so nothing fragments. */
#include "regression/lms/gpu-kernels.h"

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

static void
add_order (Gpu *self, gconstpointer data, gsize bytes)
{
  g_byte_array_append (self->orders, data, bytes);
}

static gboolean
send_orders (Gpu *self, GError **error)
{
  const gboolean ok = make_room (self, ORDERS, self->orders->len, error)
                      && assay_worker_queue_copy (self->worker, self->buffers[ORDERS],
                                                  self->orders->data, self->orders->len, error);

  g_byte_array_set_size (self->orders, 0);
  return ok;
}

static gsize
count_needed_entries (const LmsTask *tasks, gsize n, LmsList *const *waiting, gsize n_waiting)
{
  gsize entries = 0;

  for (gsize t = 0; t < n; t++)
    entries += lms_count_entries (tasks[t].lists);
  for (gsize w = 0; w < n_waiting; w++)
    entries += waiting[w]->indices != NULL ? waiting[w]->size : 0;
  return entries;
}

/* Gives the number of all counts. The new lists start at `*next`, which moves past them. */
static gsize
add_rooms (Gpu *self, const LmsTask *tasks, gsize n, uint32_t **next)
{
  gsize counts = 0;

  for (gsize edge = 0; edge < 2 * n; edge++)
    {
      add_order (self, &(LmsRoom){ counts, *next }, sizeof (LmsRoom));
      counts += (gsize) LMS_N_VALUES * tasks[edge / 2].rulers[edge % 2].bins;
      *next += tasks[edge / 2].lists[edge % 2].size;
    }
  return counts;
}

/* This and the next give how many they add. */
static uint32_t
add_chunks (Gpu *self, const LmsTask *tasks, gsize n)
{
  uint32_t n_chunks = 0;

  for (uint32_t edge = 0; edge < 2 * n; edge++)
    for (uint32_t first = 0; first < tasks[edge / 2].lists[edge % 2].size;
         first += LMS_CHUNK_ENTRIES, n_chunks++)
      add_order (self, &(LmsChunk){ edge, first }, sizeof (LmsChunk));
  return n_chunks;
}

static uint32_t
add_moves (Gpu *self, LmsList *const *waiting, gsize n_waiting, uint32_t *next)
{
  uint32_t n_moves = 0;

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
  return n_moves;
}

static gboolean
sift (LmsDevice *device, const LmsTask *tasks, gsize n, LmsList *const *waiting, gsize n_waiting,
      LmsVerdict *verdicts, GError **error)
{
  Gpu *self = (Gpu *) device;
  LmsSifting sifting = { .n_tasks = n };

  self->arena = !self->arena;
  if (!make_room (self, ARENA + self->arena,
                  count_needed_entries (tasks, n, waiting, n_waiting) * sizeof (uint32_t), error))
    return FALSE;

  uint32_t *next = self->buffers[ARENA + self->arena];
  add_order (self, tasks, n * sizeof *tasks);
  sifting.n_counts = add_rooms (self, tasks, n, &next);
  sifting.n_chunks = add_chunks (self, tasks, n);
  sifting.n_moves = add_moves (self, waiting, n_waiting, next);
  if (!make_room (self, COUNTS, sifting.n_counts * sizeof (uint32_t), error)
      || !make_room (self, ANSWERS, n * sizeof *verdicts, error) || !send_orders (self, error))
    return FALSE;

  sifting.tasks = self->buffers[ORDERS];
  sifting.rooms = (const LmsRoom *) (sifting.tasks + n);
  sifting.chunks = (const LmsChunk *) (sifting.rooms + 2 * n);
  sifting.moves = (const LmsMove *) (sifting.chunks + sifting.n_chunks);
  sifting.counts = self->buffers[COUNTS];
  sifting.verdicts = self->buffers[ANSWERS];

  const int status = lms_launch_sift (&sifting, assay_worker_get_stream (self->worker));
  return assay_gpu_check (status, error)
         && assay_worker_download (self->worker, verdicts, sifting.verdicts, n * sizeof *verdicts,
                                   error);
}

static gboolean
solve (LmsDevice *device, const LmsTask *tasks, gsize n, LmsLine *lines, GError **error)
{
  Gpu *self = (Gpu *) device;

  add_order (self, tasks, n * sizeof *tasks);
  if (!make_room (self, ANSWERS, n * sizeof *lines, error) || !send_orders (self, error))
    return FALSE;

  const int status = lms_launch_solve (self->buffers[ORDERS], n, self->buffers[ANSWERS],
                                       assay_worker_get_stream (self->worker));
  return assay_gpu_check (status, error)
         && assay_worker_download (self->worker, lines, self->buffers[ANSWERS], n * sizeof *lines,
                                   error);
}

/* A multiple of a point's size, so that the next cloud is aligned. */
static gsize
measure_cloud (const LmsCloud *cloud)
{
  const gsize each =
      sizeof (LmsPoint) + sizeof (LmsSketch) + (cloud->weights ? sizeof (uint32_t) : 0);

  return (cloud->size * each / sizeof (LmsPoint) + 1) * sizeof (LmsPoint);
}

/* Each cloud's points, sketches and weights. Several clouds are packed, to go in one upload. */
static gboolean
upload_clouds (Gpu *self, LmsQuest *quests, gsize n, GError **error)
{
  gsize bytes = 0;

  for (gsize q = 0; q < n; q++)
    bytes += measure_cloud (quests[q].cloud);

  char *packed = assay_worker_get_scratch (self->worker, n > 1 ? bytes : 0, error);
  if (packed == NULL || !make_room (self, CLOUDS, bytes, error))
    return FALSE;

  char *device = self->buffers[CLOUDS];
  for (gsize q = 0, start = 0; q < n; start += measure_cloud (quests[q++].cloud))
    {
      const LmsCloud *cloud = quests[q].cloud;
      const gconstpointer arrays[] = { cloud->points, cloud->sketches, cloud->weights };
      const gsize each[] = { sizeof (LmsPoint), sizeof (LmsSketch), sizeof (uint32_t) };
      gconstpointer placed[G_N_ELEMENTS (arrays)] = { NULL };

      for (gsize a = 0, at = start; a < G_N_ELEMENTS (arrays) && arrays[a] != NULL; a++)
        {
          placed[a] = device + at;
          if (n > 1)
            memcpy (packed + at, arrays[a], cloud->size * each[a]);
          else if (!assay_worker_queue_copy (self->worker, device + at, arrays[a],
                                             cloud->size * each[a], error))
            return FALSE;
          at += cloud->size * each[a];
        }
      quests[q].arrays = (LmsArrays){ placed[0], placed[1], placed[2] };
    }
  return n == 1 || assay_worker_queue_copy (self->worker, device, packed, bytes, error);
}

gboolean
lms_search_on_gpu (LmsQuest *quests, gsize n, AssayJob *job, AssayWorker *worker, LmsReport report,
                   GError **error)
{
  g_autoptr (GByteArray) orders = g_byte_array_new ();
  Gpu self = { { sift, solve }, worker, .orders = orders };

  return upload_clouds (&self, quests, n, error)
         && lms_search (&self.base, quests, n, job, report, error);
}
