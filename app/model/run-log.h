/* The document's runs, as its own files see them. Nothing here emits a signal. */
#pragma once

#include "document-private.h"
#include "runs.h"

typedef struct
{
  AssayRun run;

  /* The recipe's, as the window would order them on this machine. */
  AssaySettings *settings;

  /* While it has its result. The inputs are those of its day. */
  AssayOrder *order;
  guint64 bytes;
  guint64 last_used;

  guint gesture; /* That made it by itself, and may yet replace it; else 0. */
  gboolean removed;
  gboolean shown;    /* By its source. */
  gboolean given_up; /* It is not computed again until it is asked for anew. */
} AssayKeptRun;

struct AssayRunLog
{
  GPtrArray *all;    /* AssayKeptRun, also those that only Undo can bring back. */
  GPtrArray *listed; /* Of those, the ones that the user sees. */
  guint number_floor;
  guint64 budget, uses;

  AssayRunner *recomputer;
  AssayKeptRun *recomputing;
  gboolean comparing;
};

AssayRunLog *assay_run_log_new (AssayDocument *document);
void assay_run_log_free (AssayRunLog *self);

/* Makes it the one that its source shows, and gives the source its result if it has that. */
void assay_run_log_show (AssayRunLog *self, AssayKeptRun *kept);

/* If it is the one that its source shows, leaves that with no result. */
void assay_kept_run_hide (AssayKeptRun *self);

/* Brings `listed` up to date. */
void assay_document_list_runs (AssayDocument *self);

/* The run that has this result now: an earlier one that did the same, or a new one. NULL if its
 * data has been closed. */
AssayKeptRun *assay_document_keep_run (AssayDocument *self, const AssayOrder *order,
                                       const AssayResult *result, gboolean automatic);

/* The latest run that did what `order` asks for, or NULL. */
AssayKeptRun *assay_document_match_run (AssayDocument *self, const AssayOrder *order);

/* Whether its sources are still read as they were. */
gboolean assay_kept_run_is_repeatable (const AssayKeptRun *self);

/* In run-memory.c. */
void assay_kept_run_set_result (AssayKeptRun *self, const AssayOrder *order,
                                const AssayResult *result);
void assay_kept_run_drop_result (AssayKeptRun *self);
void assay_document_keep_to_budget (AssayDocument *self);
guint64 assay_input_estimate_bytes (const AssayInput *input);

/* In run-recomputing.c. It waits for the user's own runs, and pauses for them. */
void assay_document_recompute (AssayDocument *self);
void assay_document_give_up_recomputing (AssayDocument *self);
void assay_run_log_pause (AssayRunLog *self);
void assay_document_recomputed_cb (gpointer data, const AssayOrder *order,
                                   const AssayResult *result, const GError *error);

/* A project from another machine may name a device that this one lacks. Both tell the user so; the
 * first gives whether it did, and the second unsets the device. */
gboolean assay_document_tell_of_lacking_device (AssayDocument *self, const AssaySettings *settings);
void assay_document_fit_device (AssayDocument *self, AssaySettings *settings);
