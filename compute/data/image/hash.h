/* The SHA-256 of samples alone: rows from the top, channels interleaved, the high byte first. */
#pragma once

#include "data/image/image.h"
#include "engine/job.h"

typedef struct AssayPixelHash AssayPixelHash;

AssayPixelHash *assay_pixel_hash_new (void);
void assay_pixel_hash_free (AssayPixelHash *self);

/* Adds the pages in order, on the calling thread. Fails only if the job is cancelled. */
gboolean assay_pixel_hash_add (AssayPixelHash *self, const AssayStack *stack, const AssayJob *job,
                               GError **error);

/* In hexadecimal. It starts afresh after that. */
char *assay_pixel_hash_finish (AssayPixelHash *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayPixelHash, assay_pixel_hash_free)
