/* A batch: image files that a plugin goes through one by one, so that they need never be in memory
 * together. Front ends ask for one in AssayRequest. */
#pragma once

#include "data/image/image.h"
#include "engine/job.h"

typedef struct AssayBatch AssayBatch;

/* Whether these paths make a batch: there are several, or a folder. They end with NULL. */
gboolean assay_paths_are_batch (const char *const *paths);

/* Folders have been replaced by the images in them, so there is at least one. */
guint assay_batch_get_size (const AssayBatch *self);
const char *assay_batch_get_path (const AssayBatch *self, guint index);

/* The first image that can be read, as a sample of the work; or NULL. */
const AssayStack *assay_batch_peek (AssayBatch *self);

/* Take them in order: the next ones are decoded meanwhile. The error names the file. */
AssayStack *assay_batch_read (AssayBatch *self, guint index, AssayJob *job, GError **error);

/* Whether a folder was asked for. */
gboolean assay_batch_is_writing (const AssayBatch *self);

/* Writes STEM-`name` into that folder, and advances the job by one for each pixel. Stems that clash
 * are numbered, no input is overwritten, and a repeat does not write again. Gives the file's path.
 */
char *assay_batch_write (AssayBatch *self, guint index, const char *name, const AssayStack *stack,
                         AssayImageFormat format, AssayJob *job, GError **error);
