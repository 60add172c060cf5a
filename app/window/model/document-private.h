/* Shared by document.c, document-sources.c and document-runs.c. */
#pragma once

#include "document.h"
#include "opener.h"
#include "runner.h"

/* A command line's run, which waits for its files. */
typedef struct
{
  const AssayPlugin *plugin;
  char *first, *second; /* Paths; there may be no second. */
  AssaySettings *settings;
} AssayLaunch;

struct _AssayDocument
{
  GObject parent_instance;

  GPtrArray *sources;
  AssaySource *current;
  AssayOpener *opener;
  AssayLaunch launch;

  AssaySettings *engine_settings;
  const AssayGpus *gpus;
  AssayRunner *runner;
  double quick_seconds;

  AssayProblem problem;
};

void assay_document_changed (AssayDocument *self);
void assay_document_setup_changed (AssayDocument *self);
void assay_document_clear_problem (AssayDocument *self);
void assay_document_clear_launch (AssayDocument *self);

/* The source that has this input, or NULL. */
AssaySource *assay_document_find_source (AssayDocument *self, const AssayInput *input);

/* Follows any change to what Run would do. Emits no signal. */
void assay_document_repeat_if_quick (AssayDocument *self);

void assay_document_loaded_cb (gpointer data, const AssayLoad *load, AssaySource *source,
                               const GError *error);
void assay_document_ran_cb (gpointer data, const AssayOrder *order, const AssayResult *result,
                            const GError *error);
