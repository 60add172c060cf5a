/* The engine's side of a batch. */
#pragma once

#include "data/input.h"
#include "engine/batch.h"

/* `paths` and `folder` are as in AssayRequest. Fails if there is no image among them. */
AssayBatch *assay_batch_new (const char *const *paths, const char *folder, guint threads,
                             AssayProgress *progress, GError **error);
void assay_batch_free (AssayBatch *self);

/* Makes `path` one more file that is never overwritten. */
void assay_batch_protect (AssayBatch *self, const char *path);

/* What is remembered of a file once the plugin has read it, or failed to. */
AssayInput *assay_batch_dup_record (const AssayBatch *self, guint index);
