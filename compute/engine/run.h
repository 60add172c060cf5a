/* Running an analysis: from a request to a result, for every front end. */
#pragma once

#include "data/input.h"
#include "engine/plugin.h"
#include "engine/ranks.h"

typedef struct
{
  const AssayPlugin *plugin;
  const AssayInput *const *inputs;
  guint n_inputs;
  const AssaySettings *settings; /* Of the plugin, shaping and the engine; may be NULL. */
  gboolean figures;

  /* An earlier result, or NULL. A file that an option names is not read again if that result has it
   * and it has not changed. */
  const AssayResult *earlier;

  /* A batch, for a plugin that takes images, in place of `inputs`: any number of files and folders,
   * ending with NULL. The images are read one by one during the run, and written into `folder`,
   * which must exist, unless that is NULL. The result has a row for each in its table `images`, but
   * holds no image; assay_result_count_failures() tells of bad files. */
  const char *const *batch;
  const char *folder;
  GPtrArray *spared; /* Paths that its images must not replace, beside its inputs; or NULL. */

  /* If not NULL, every rank makes this request. With `has_share`, the input holds only this rank's
   * rows. */
  AssayRanks *ranks;
  gboolean has_share;
} AssayRequest;

/* The engine's options, which every analysis takes: device (auto, cpu, gpu, gpu:N[,N], hybrid or
 * compare), threads, gpu-memory, seed and repeat. */
const AssayOption *assay_run_get_options (void);

/* The value of `threads`, or 0 for all if it has no valid one. */
guint assay_run_get_threads (const AssaySettings *settings);

/* Finds what is wrong with the settings before any data is loaded. */
gboolean assay_run_check (const AssayPlugin *plugin, const AssaySettings *settings, GError **error);

/* Runs on the calling thread. `progress` may be NULL. The result's warnings include the inputs'. */
AssayResult *assay_run (const AssayRequest *request, AssayProgress *progress, GError **error);

/* What the reader saw, as a whole result: assay_input_inspect() with its input and parameters. */
AssayResult *assay_run_inspect (const AssayInput *input, GCancellable *cancellable, GError **error);
