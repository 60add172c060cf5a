/* An input: a file as it was read, with all that the reader guessed. It holds a table or a stack
 * of images, as the file's content decides. Immutable. */
#pragma once

#include "data/earlier.h"
#include "data/image/image.h"
#include "data/table.h"
#include "engine/job.h"
#include "engine/option.h"

typedef struct AssayResult AssayResult;

/* The options of reading (--delimiter, --missing, ...), which every analysis takes. */
const AssayOption *assay_input_get_options (void);

/* Reads a local file on the job's CPU threads, with its progress and cancellation. Of `settings`,
 * which may be NULL, only the reading options are looked at. */
AssayInput *assay_input_load (const char *path, const AssaySettings *settings, AssayJob *job,
                              GError **error);

/* Likewise, but a file that is not an image is refused unread. */
AssayInput *assay_input_load_image (const char *path, AssayJob *job, GError **error);

/* An input that has no file, such as an example. */
AssayInput *assay_input_new_for_table (const char *name, const AssayTable *table);
AssayInput *assay_input_new_for_stack (const char *name, const AssayStack *stack);

AssayInput *assay_input_ref (const AssayInput *self);
void assay_input_unref (AssayInput *self);

/* The path as it was given, or the name of an input that has no file. */
const char *assay_input_get_path (const AssayInput *self);

/* Never NULL: that of an image has no columns and no rows. */
const AssayTable *assay_input_get_table (const AssayInput *self);

/* The pages of an image, of which there is at least one. NULL for a table, and for the files of a
 * batch, which a result lists without their pixels. */
const AssayStack *assay_input_get_stack (const AssayInput *self);

/* The reading options that were given. */
const AssaySettings *assay_input_get_settings (const AssayInput *self);

/* Whether its path still leads to the file that was read, unchanged. */
gboolean assay_input_is_current (const AssayInput *self);

/* Of the file's bytes. Hashing has its own thread; this waits for it. NULL with no file, or if the
 * file changed before it was hashed. */
const char *assay_input_get_sha256 (const AssayInput *self);

double assay_input_get_load_seconds (const AssayInput *self);

/* Reads a result document. The table of such an input is empty; any other has no `earlier`. */
AssayInput *assay_input_load_earlier (const char *path, AssayJob *job, GError **error);
const AssayEarlier *assay_input_get_earlier (const AssayInput *self);

/* What was guessed, skipped or made missing. Ends with NULL. */
const char *const *assay_input_get_warnings (const AssayInput *self);

/* What the reader saw: the values, the `columns` table and the warnings of `inspect`. */
AssayResult *assay_input_inspect (const AssayInput *self, AssayJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayInput, assay_input_unref)
