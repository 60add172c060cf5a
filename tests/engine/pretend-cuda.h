/* Stands in for the CUDA runtime: one GPU whose memory is the host's, and which runs no kernels. A
 * copy is done only when something waits for it, so that a missing wait gives wrong bytes. */
#pragma once

#include <glib.h>

#define PRETEND_GPU_BYTES ((gsize) 64 << 20)

/* The call after so many more fails, once. */
void pretend_cuda_fail_after (int calls);

/* Calls that failure off, and says whether it has happened. */
gboolean pretend_cuda_end_failure (void);

/* The memory that other programs have. */
void pretend_cuda_set_taken (gsize bytes);
