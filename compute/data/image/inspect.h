/* What `inspect` tells of an image. */
#pragma once

#include "data/image/image.h"
#include "engine/job.h"
#include "engine/result.h"

/* The values of its first page, and the table `channels` with a row for each of every page. */
gboolean assay_stack_inspect (const AssayStack *self, AssayResult *result, AssayJob *job,
                              GError **error);
