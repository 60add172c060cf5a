/* The state of a window, with no GTK in it: the open sources, their settings, and the work in hand.
 * Widgets call these functions and redraw from the signals; they keep no state of their own.
 *
 * Signals, neither with arguments:
 *   "setup-changed"  the sources, the current one, its analysis, inputs or columns: forms are made
 *   "changed"        anything at all; also follows every "setup-changed" */
#pragma once

#include "engine/devices.h"
#include "engine/progress.h"
#include "source.h"

#define ASSAY_TYPE_DOCUMENT (assay_document_get_type ())
G_DECLARE_FINAL_TYPE (AssayDocument, assay_document, ASSAY, DOCUMENT, GObject)

/* The last thing that went wrong. */
typedef struct
{
  char *message;
  gboolean of_run;     /* Of a run on the current source. */
  AssayOrigin *origin; /* That other reading options may open, or NULL. */
  gboolean is_note;    /* Nothing failed, but the user must know. */
} AssayProblem;

AssayDocument *assay_document_new (void);

/* Connects a widget's handlers, either of which may be NULL, for as long as the widget lives. */
void assay_document_watch (AssayDocument *self, gpointer widget, GCallback setup_changed,
                           GCallback changed);

/* Opening. A file that is open already is read again; `reading` may be NULL to keep its options. */
void assay_document_open (AssayDocument *self, const char *path, const AssaySettings *reading);
void assay_document_open_example (AssayDocument *self, const char *name);

/* Does what a command line says: opens `paths`, and runs `plugin` on them
 * unless that is NULL. `settings` has the options of the plugin, the engine and the reader. */
void assay_document_launch (AssayDocument *self, const AssayPlugin *plugin, const GPtrArray *paths,
                            const AssaySettings *settings);

AssayProgress *assay_document_get_load_progress (AssayDocument *self);
void assay_document_cancel_loading (AssayDocument *self);

/* Sources. The current one is NULL only when there are none. */
const AssaySource *const *assay_document_get_sources (AssayDocument *self, guint *n);
const AssaySource *assay_document_get_current (AssayDocument *self);
void assay_document_select (AssayDocument *self, const AssaySource *source);
void assay_document_close (AssayDocument *self, const AssaySource *source);

/* Setting up the current source. A quick run repeats by itself after each of these. */
void assay_document_choose_plugin (AssayDocument *self, const AssayPlugin *plugin);
void assay_document_set_second (AssayDocument *self, const AssaySource *second);
void assay_document_set_settings (AssayDocument *self, const AssaySettings *settings);

/* Shaping the current source, which must be a table. Its preview follows a moment later, and then
 * a quick run repeats. NULL or blank text unsets the option, which is any but `define`. */
void assay_document_set_shaping (AssayDocument *self, const char *option, const char *text);

/* Replaces a definition, or adds one after the last. NULL removes it. */
void assay_document_set_definition (AssayDocument *self, guint index,
                                    const AssayDefinition *definition);
void assay_document_cancel_preview (AssayDocument *self);

/* The engine's options (device, threads, ...) are shared by all sources. */
const AssaySettings *assay_document_get_engine_settings (AssayDocument *self);
void assay_document_set_engine_settings (AssayDocument *self, const AssaySettings *settings);
void assay_document_set_device (AssayDocument *self, const char *device);

/* NULL while they are being looked for. */
const AssayGpus *assay_document_get_gpus (AssayDocument *self);

/* FALSE for a value of --device that needs a GPU, once it is known that there is none. */
gboolean assay_document_has_device (AssayDocument *self, const char *device);

/* Running. */
gboolean assay_document_can_run (AssayDocument *self);
void assay_document_run (AssayDocument *self);
gboolean assay_document_is_running (AssayDocument *self, const AssaySource *source);
AssayProgress *assay_document_get_run_progress (AssayDocument *self);
void assay_document_cancel_run (AssayDocument *self);

/* A run counts as quick if it takes less than this. */
#define ASSAY_QUICK_SECONDS 0.5
void assay_document_set_quick_seconds (AssayDocument *self, double seconds);

/* The current source's result, or NULL. It is stale when it is not what Run would give, or while a
 * new one is on its way. */
const AssayResult *assay_document_get_result (AssayDocument *self);
gboolean assay_document_is_stale (AssayDocument *self);

/* NULL if there is none. Reporting NULL dismisses it. */
const AssayProblem *assay_document_get_problem (AssayDocument *self);
void assay_document_report (AssayDocument *self, const char *message);
void assay_document_note (AssayDocument *self, const char *message);
