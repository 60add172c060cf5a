/* A glance at a file: its first lines as they stand, and the table that the reader makes of them.
 * Of a long text only the beginning is read, so a glance costs the same whatever the file's size.
 */
#pragma once

#include "data/file.h"
#include "data/input-private.h"
#include "engine/result.h"

typedef struct AssayGlance
{
  /* The reading options that its format follows. NULL if the format is not known. */
  const char *const *options;

  /* UTF-8, with long ones cut short and signs in place of control characters. NULL unless it is
   * text. */
  GStrv lines;

  /* Either the first two, or why it cannot be read. */
  AssayInput *input;
  AssayResult *inspection;
  char *failure;

  gboolean is_partial; /* The file goes on after what was read. */
} AssayGlance;

/* `known` is the whole file as read with these settings, to be shown in place of its beginning; or
 * NULL. Gives NULL only if the job was cancelled. */
AssayGlance *assay_glance_new (AssayFile *file, const AssaySettings *settings,
                               const AssayInput *known, AssayJob *job, GError **error);
void assay_glance_free (AssayGlance *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayGlance, assay_glance_free)
