/* One test for each way of computing, skipped aloud where that way is absent. */
#pragma once

#include "engine/job.h"

typedef void (*BackendTest) (AssayJob *job);

/* Registers `path`/portable, /avx2, /gpu, /two-gpus and /hybrid, each as usual and with tiny
 * pieces. */
void add_backend_tests (const char *path, BackendTest test);

/* Likewise, for what has no GPU path. */
void add_cpu_tests (const char *path, BackendTest test);

/* Marks the running test as skipped, with the reason, if there is no GPU. */
gboolean skip_without_gpu (void);
