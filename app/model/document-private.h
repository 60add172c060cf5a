/* Shared by the document's files. */
#pragma once

#include "document.h"
#include "opener.h"
#include "previewer.h"
#include "runner.h"

/* A command line's run, which waits for its files. */
typedef struct
{
  const AssayPlugin *plugin;
  char *first, *second; /* Paths; there may be no second. */
  AssaySettings *settings;
} AssayLaunch;

typedef struct AssayRunLog AssayRunLog;
typedef struct AssayUndo AssayUndo;

struct _AssayDocument
{
  GObject parent_instance;

  GPtrArray *sources;
  AssaySource *current;
  AssayOpener *opener;
  GQueue doubts; /* Origins whose reading the user should look at. */
  AssayLaunch launch;
  AssayPreviewer *previewer;

  AssaySettings *engine_settings;
  const AssayGpus *gpus;
  AssayRunner *runner;
  double quick_seconds;
  AssayOrder *asked; /* What Run last asked for, until it lands. Other runs are automatic. */

  AssayRunLog *log;
  GHashTable *overlay_styles;
  AssayUndo *undo;
  guint64 revision;

  AssayProblem problem;
};

/* Whatever changed since the last of these becomes one step of Undo. */
void assay_document_changed (AssayDocument *self);
void assay_document_setup_changed (AssayDocument *self);
void assay_document_clear_problem (AssayDocument *self);
void assay_document_clear_launch (AssayDocument *self);

/* The source that has this input, or NULL. */
AssaySource *assay_document_find_source (AssayDocument *self, const AssayInput *input);

/* Follows any change to what Run would do. Emits no signal. */
void assay_document_repeat_if_quick (AssayDocument *self);

/* Likewise, but for a change that had to wait for its preview: a run's problem stays. */
void assay_document_catch_up (AssayDocument *self);

/* Ends a run of the current source that started by itself. Emits no signal. */
void assay_document_cancel_repeat (AssayDocument *self);

/* Asks for the preview that the current source lacks, if any. Emits no signal. */
void assay_document_request_preview (AssayDocument *self);

void assay_document_previewed_cb (gpointer data, AssayPreview *preview);
void assay_document_loaded_cb (gpointer data, const AssayLoad *load, AssaySource *source,
                               const GError *error);
void assay_document_ran_cb (gpointer data, const AssayOrder *order, const AssayResult *result,
                            const GError *error);
