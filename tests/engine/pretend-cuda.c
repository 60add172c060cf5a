#include "pretend-cuda.h"

#include <cuda_runtime_api.h>
#include <string.h>

typedef struct
{
  void *to;
  const void *from;
  size_t bytes;
} Copy;

struct CUevent_st
{
  guint copies; /* That were started before it. */
};

static GQueue waiting; /* Of all streams, which keeps any order that they could ask for. */
static guint started;
static int calls_to_failure = -1;
static gsize taken, allocated;

void
pretend_cuda_fail_after (int calls)
{
  calls_to_failure = calls;
}

gboolean
pretend_cuda_end_failure (void)
{
  const gboolean happened = calls_to_failure < 0;

  calls_to_failure = -1;
  return happened;
}

void
pretend_cuda_set_taken (gsize bytes)
{
  taken = bytes;
}

static cudaError_t
count_call (void)
{
  return calls_to_failure >= 0 && calls_to_failure-- == 0 ? cudaErrorUnknown : cudaSuccess;
}

static void
do_copies (guint until)
{
  while (started - waiting.length < until)
    {
      g_autofree Copy *copy = g_queue_pop_head (&waiting);

      memcpy (copy->to, copy->from, copy->bytes);
    }
}

static cudaError_t
wait_for_copies (guint until)
{
  const cudaError_t status = count_call ();

  if (status == cudaSuccess)
    do_copies (until);
  return status;
}

cudaError_t
cudaMemcpyAsync (void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                 cudaStream_t stream)
{
  const cudaError_t status = count_call ();

  if (status == cudaSuccess)
    {
      g_queue_push_tail (&waiting, g_memdup2 (&(Copy){ dst, src, count }, sizeof (Copy)));
      started++;
    }
  return status;
}

cudaError_t
cudaEventRecord (cudaEvent_t event, cudaStream_t stream)
{
  const cudaError_t status = count_call ();

  if (status == cudaSuccess)
    event->copies = started;
  return status;
}

cudaError_t
cudaEventSynchronize (cudaEvent_t event)
{
  return wait_for_copies (event->copies);
}

cudaError_t
cudaEventQuery (cudaEvent_t event)
{
  return wait_for_copies (event->copies);
}

cudaError_t
cudaStreamSynchronize (cudaStream_t stream)
{
  return wait_for_copies (started);
}

cudaError_t
cudaStreamWaitEvent (cudaStream_t stream, cudaEvent_t event, unsigned int flags)
{
  return count_call ();
}

cudaError_t
cudaMemGetInfo (size_t *free, size_t *total)
{
  *total = PRETEND_GPU_BYTES;
  *free = *total - MIN (taken + allocated, *total);
  return count_call ();
}

/* Its size stands before it. */
cudaError_t
cudaMalloc (void **devPtr, size_t size)
{
  if (taken + allocated + size > PRETEND_GPU_BYTES)
    return cudaErrorMemoryAllocation;

  gsize *block = g_malloc (sizeof size + size);

  allocated += *block = size;
  *devPtr = block + 1;
  return cudaSuccess;
}

cudaError_t
cudaFree (void *devPtr)
{
  g_autofree gsize *block = (gsize *) devPtr - 1;

  do_copies (started);
  allocated -= *block;
  return count_call ();
}

cudaError_t
cudaGetDeviceCount (int *count)
{
  *count = 1;
  return cudaSuccess;
}

cudaError_t
cudaGetDeviceProperties (struct cudaDeviceProp *prop, int device)
{
  *prop = (struct cudaDeviceProp){ .name = "Pretended", .major = 9, .multiProcessorCount = 1 };
  return cudaSuccess;
}

cudaError_t
cudaSetDevice (int device)
{
  return count_call ();
}

cudaError_t
cudaHostRegister (void *ptr, size_t size, unsigned int flags)
{
  return count_call ();
}

cudaError_t
cudaStreamCreateWithFlags (cudaStream_t *pStream, unsigned int flags)
{
  *pStream = NULL;
  return count_call ();
}

cudaError_t
cudaEventCreateWithFlags (cudaEvent_t *event, unsigned int flags)
{
  const cudaError_t status = count_call ();

  if (status == cudaSuccess)
    *event = g_malloc0 (sizeof **event);
  return status;
}

cudaError_t
cudaEventDestroy (cudaEvent_t event)
{
  g_free (event);
  return cudaSuccess;
}

cudaError_t
cudaStreamDestroy (cudaStream_t stream)
{
  return cudaSuccess;
}

cudaError_t
cudaHostUnregister (void *ptr)
{
  return cudaSuccess;
}

cudaError_t
cudaGetLastError (void)
{
  return cudaSuccess;
}

cudaError_t
cudaDriverGetVersion (int *driverVersion)
{
  *driverVersion = CUDART_VERSION;
  return cudaSuccess;
}

const char *
cudaGetErrorString (cudaError_t error)
{
  return "it was told to";
}

const char *
cudaGetErrorName (cudaError_t error)
{
  return "pretended";
}
