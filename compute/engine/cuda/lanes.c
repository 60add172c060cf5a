/* Contexts, and the lanes in them, through the CUDA runtime. */
#include <cuda_runtime_api.h>
#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#include "base/error.h"
#include "engine/gpu.h"
#include "engine/timing.h"

#define STAGING_BYTES (ASSAY_LANE_SLOTS * ASSAY_SLOT_BYTES)

enum
{
  MAIN,
  SENDING,
  FETCHING,
  N_STREAMS
};

/* Each slot has an event for the end of its copy. This one marks the kernels so far. */
#define LAUNCHED ASSAY_LANE_SLOTS
#define N_EVENTS (LAUNCHED + 1)

struct AssayLane
{
  int gpu;
  cudaStream_t streams[N_STREAMS];
  cudaEvent_t events[N_EVENTS];
  char *staging;
  guint next_slot;

  gpointer buffers[ASSAY_LANE_MAX_BUFFERS];
  gsize sizes[ASSAY_LANE_MAX_BUFFERS];
  gsize asked[ASSAY_LANE_MAX_BUFFERS]; /* By this job; a buffer may be larger. */
};

static struct
{
  atomic_bool started;
  atomic_size_t usable_memory;
  atomic_size_t held_memory; /* In the buffers of all its lanes. */
  GQueue idle_lanes;
} contexts[ASSAY_MAX_GPUS];

static pthread_mutex_t contexts_lock = PTHREAD_MUTEX_INITIALIZER;

gboolean
assay_gpu_check (int status, GError **error)
{
  if (status == cudaSuccess)
    return TRUE;

  /* Reading the error clears it, unless it has ended the context. */
  cudaGetLastError ();
  if (status == cudaErrorMemoryAllocation)
    return assay_fail (error, ASSAY_ERROR_MEMORY,
                       _ ("The GPU is out of memory. Set a lower --gpu-memory, close other "
                          "programs that use the GPU, or run on the CPU."));
  if (status == cudaErrorUnsupportedPtxVersion)
    return assay_fail (error, ASSAY_ERROR_DEVICE,
                       _ ("The NVIDIA driver is too old to compile the kernels for this GPU. "
                          "Update the driver, or run on the CPU."));
  return assay_fail (error, ASSAY_ERROR_DEVICE,
                     _ ("The GPU failed: %s (%s). Run on the CPU, or start Assay again to reset "
                        "the GPU."),
                     cudaGetErrorString (status), cudaGetErrorName (status));
}

/* Pinning memory of one's own is ten times quicker than cudaMallocHost(). */
static char *
staging_new (GError **error)
{
  char *stage =
      mmap (NULL, STAGING_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (stage == MAP_FAILED)
    {
      g_set_error_literal (error, ASSAY_ERROR, ASSAY_ERROR_MEMORY,
                           _ ("Not enough memory for the transfers to the GPU."));
      return NULL;
    }
  madvise (stage, STAGING_BYTES, MADV_HUGEPAGE);
  if (assay_gpu_check (cudaHostRegister (stage, STAGING_BYTES, cudaHostRegisterDefault), error))
    return stage;
  munmap (stage, STAGING_BYTES);
  return NULL;
}

static void
staging_free (char *stage)
{
  cudaHostUnregister (stage);
  munmap (stage, STAGING_BYTES);
}

/* Only for a lane that could not be completed, so failures here would add nothing. */
static void
lane_free (AssayLane *self)
{
  g_clear_pointer (&self->staging, staging_free);
  for (int i = 0; i < N_EVENTS; i++)
    g_clear_pointer (&self->events[i], cudaEventDestroy);
  for (int i = 0; i < N_STREAMS; i++)
    g_clear_pointer (&self->streams[i], cudaStreamDestroy);
  g_free (self);
}

static AssayLane *
lane_new (int gpu, GError **error)
{
  AssayLane *self = g_new0 (AssayLane, 1);

  self->gpu = gpu;
  gboolean ok = assay_lane_enter (self, error) && (self->staging = staging_new (error)) != NULL;
  for (int i = 0; i < N_STREAMS && ok; i++)
    ok = assay_gpu_check (cudaStreamCreateWithFlags (&self->streams[i], cudaStreamNonBlocking),
                          error);
  for (int i = 0; i < N_EVENTS && ok; i++)
    ok = assay_gpu_check (cudaEventCreateWithFlags (&self->events[i], cudaEventDisableTiming),
                          error);
  if (!ok)
    g_clear_pointer (&self, lane_free);
  return self;
}

/* Does only what is left to do, so it can follow a start that failed. */
static gboolean
start_context (int gpu, GError **error)
{
  size_t free_bytes, total_bytes;

  if (!assay_gpu_check (cudaSetDevice (gpu), error)
      || !assay_gpu_check (cudaMemGetInfo (&free_bytes, &total_bytes), error))
    return FALSE;

  while (!contexts[gpu].started && contexts[gpu].idle_lanes.length < ASSAY_LANES_PER_GPU)
    {
      AssayLane *lane = lane_new (gpu, error);

      if (lane == NULL)
        return FALSE;
      g_queue_push_tail (&contexts[gpu].idle_lanes, lane);
    }
  contexts[gpu].usable_memory = (free_bytes + contexts[gpu].held_memory) / 10 * 8;
  contexts[gpu].started = TRUE;
  return TRUE;
}

gboolean
assay_gpu_start (int gpu, GError **error)
{
  pthread_mutex_lock (&contexts_lock);
  const gboolean ok = start_context (gpu, error);
  pthread_mutex_unlock (&contexts_lock);
  return ok;
}

gboolean
assay_gpu_is_started (int gpu)
{
  return contexts[gpu].started;
}

guint64
assay_gpu_get_usable_memory (int gpu)
{
  return contexts[gpu].usable_memory;
}

AssayLane *
assay_lane_acquire (int gpu, GError **error)
{
  pthread_mutex_lock (&contexts_lock);
  AssayLane *self = g_queue_pop_head (&contexts[gpu].idle_lanes);
  pthread_mutex_unlock (&contexts_lock);

  /* Jobs that run side by side, such as an analysis and a zoom, each get their own. */
  return self != NULL ? self : lane_new (gpu, error);
}

void
assay_lane_release (AssayLane *self)
{
  memset (self->asked, 0, sizeof self->asked);
  pthread_mutex_lock (&contexts_lock);
  g_queue_push_head (&contexts[self->gpu].idle_lanes, self);
  pthread_mutex_unlock (&contexts_lock);
}

gboolean
assay_lane_enter (AssayLane *self, GError **error)
{
  return assay_gpu_check (cudaSetDevice (self->gpu), error);
}

static gboolean
free_buffer (AssayLane *self, guint index, GError **error)
{
  contexts[self->gpu].held_memory -= self->sizes[index];
  self->sizes[index] = 0;
  return self->buffers[index] == NULL
         || assay_gpu_check (cudaFree (g_steal_pointer (&self->buffers[index])), error);
}

static gboolean
empty_idle_lanes (int gpu, GError **error)
{
  gboolean ok = TRUE;

  pthread_mutex_lock (&contexts_lock);
  for (GList *link = contexts[gpu].idle_lanes.head; link != NULL; link = link->next)
    for (guint i = 0; i < ASSAY_LANE_MAX_BUFFERS && ok; i++)
      ok = free_buffer (link->data, i, error);
  pthread_mutex_unlock (&contexts_lock);
  return ok;
}

/* What earlier jobs left in idle lanes gives way before a job goes short. */
static gboolean
allocate_buffer (AssayLane *self, guint index, gsize bytes, GError **error)
{
  gpointer buffer = NULL;
  cudaError_t status = cudaMalloc (&buffer, bytes);

  if (status == cudaErrorMemoryAllocation)
    {
      cudaGetLastError ();
      if (!empty_idle_lanes (self->gpu, error))
        return FALSE;
      status = cudaMalloc (&buffer, bytes);
    }
  if (!assay_gpu_check (status, error))
    return FALSE;

  self->buffers[index] = buffer;
  self->sizes[index] = bytes;
  contexts[self->gpu].held_memory += bytes;
  return TRUE;
}

gboolean
assay_lane_reserve (AssayLane *self, guint n, const gsize *sizes, guint64 budget, gpointer *buffers,
                    GError **error)
{
  guint64 if_reused = 0;

  g_return_val_if_fail (n <= ASSAY_LANE_MAX_BUFFERS, FALSE);
  for (guint i = 0; i < ASSAY_LANE_MAX_BUFFERS; i++)
    if_reused += MAX (self->sizes[i], i < n ? sizes[i] : 0);

  const gboolean exact = if_reused > budget;

  for (guint i = 0; i < ASSAY_LANE_MAX_BUFFERS; i++)
    {
      const gsize wanted = i < n ? sizes[i] : 0;
      const gboolean in_use = wanted > 0 && wanted == self->asked[i];
      const gboolean misfit =
          self->sizes[i] < wanted || (exact && self->sizes[i] > wanted && !in_use);

      self->asked[i] = wanted;
      if (misfit && !free_buffer (self, i, error))
        return FALSE;
    }
  for (guint i = 0; i < n; i++)
    {
      if (self->sizes[i] < sizes[i] && !allocate_buffer (self, i, sizes[i], error))
        return FALSE;
      buffers[i] = self->buffers[i];
    }
  return TRUE;
}

char *
assay_lane_get_slot (AssayLane *self, guint slot)
{
  return self->staging + slot * ASSAY_SLOT_BYTES;
}

guint
assay_lane_get_next_slot (AssayLane *self)
{
  return self->next_slot;
}

static gboolean
record (AssayLane *self, guint event, guint stream, GError **error)
{
  const cudaError_t status = cudaEventRecord (self->events[event], self->streams[stream]);

  /* A copy that no event follows would land in its slot after the next job has filled that. */
  if (status != cudaSuccess)
    cudaStreamSynchronize (self->streams[stream]);
  return assay_gpu_check (status, error);
}

static gboolean
follow (AssayLane *self, guint event, guint stream, GError **error)
{
  return assay_gpu_check (cudaStreamWaitEvent (self->streams[stream], self->events[event], 0),
                          error);
}

gboolean
assay_lane_send (AssayLane *self, guint slot, gpointer device, gsize bytes, gboolean beside,
                 GError **error)
{
  const guint stream = beside ? SENDING : MAIN;

  self->next_slot = (slot + 1) % ASSAY_LANE_SLOTS;
  return assay_gpu_check (cudaMemcpyAsync (device, assay_lane_get_slot (self, slot), bytes,
                                           cudaMemcpyHostToDevice, self->streams[stream]),
                          error)
         && record (self, slot, stream, error) && (!beside || follow (self, slot, MAIN, error));
}

gboolean
assay_lane_fetch (AssayLane *self, guint slot, gconstpointer device, gsize bytes, gboolean beside,
                  GError **error)
{
  const guint stream = beside ? FETCHING : MAIN;

  return (!beside
          || (record (self, LAUNCHED, MAIN, error) && follow (self, LAUNCHED, stream, error)))
         && assay_gpu_check (cudaMemcpyAsync (assay_lane_get_slot (self, slot), device, bytes,
                                              cudaMemcpyDeviceToHost, self->streams[stream]),
                             error)
         && record (self, slot, stream, error);
}

gboolean
assay_lane_poll (AssayLane *self, guint slot, gboolean waits, gboolean *ended, GError **error)
{
  const cudaError_t status = (waits ? cudaEventSynchronize : cudaEventQuery) (self->events[slot]);

  *ended = status == cudaSuccess;
  return status == cudaErrorNotReady || assay_gpu_check (status, error);
}

gboolean
assay_lane_wait (AssayLane *self, GError **error)
{
  return assay_gpu_check (cudaStreamSynchronize (self->streams[MAIN]), error);
}

gpointer
assay_lane_get_stream (AssayLane *self)
{
  return self->streams[MAIN];
}
