/* One run of the correlation analysis, and what its parts share. */
#pragma once

#include "binning.h"
#include "catalogue.h"

typedef enum
{
  SLOT_DATA,
  SLOT_DATA2,
  SLOT_RANDOMS,
  SLOT_RANDOMS2,
  N_SLOTS,
  SLOT_NONE = N_SLOTS
} Slot;

/* The counts that a run may make. */
typedef enum
{
  TERM_DD,
  TERM_DR,
  TERM_RD,
  TERM_RR,
  TERM_DDD,
  TERM_DDR,
  TERM_DRR,
  TERM_RRR,
  N_TERMS
} TermName;

/* Its count takes one corner from `second`, if there is one, and the others from `first`. */
typedef struct
{
  TermName name;
  Slot first, second;
} Term;

/* Over a catalogue's single rows, pairs and triples, the sums of the products of their weights. */
typedef struct
{
  double of_order[4]; /* That of order 0 is 1. */
} Norms;

typedef struct
{
  Norms whole;
  Norms *without;  /* Each patch in turn. */
  guint64 *sizes;  /* The rows in each patch. */
  double absolute; /* The sum of the weights' magnitudes. */
} Weighing;

/* Stands for a patch where none is left out. */
#define WHOLE_SAMPLE (-1)

typedef struct
{
  const AssayCall *call;
  const Params *params;
  AssayJob *job;
  AssayResult *result;

  Binning *binning;
  Catalogue *catalogues[N_SLOTS]; /* NULL where there is none. */
  Weighing weighings[N_SLOTS];
  guint n_patches;
  double *patch_labels;

  guint n_terms;
  Term terms[N_TERMS];
  CorrelationCount counts[N_TERMS]; /* In the order of `terms`. */

  /* A row for each cell; NULL without randoms, or where the run has no such thing. */
  AssayColumn *w, *w_error, *covariance, *zeta, *q;
} Study;

/* study.c */
gboolean study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error);

/* plan.c */
gboolean plan_check_options (const AssayCall *call, GError **error);

/* NULL if the slot is empty, or its randoms are generated. */
const AssayTable *plan_get_table (const AssayCall *call, Slot slot);
guint plan_list_terms (const AssayCall *call, Term terms[N_TERMS]);
AssayCost study_estimate (const AssayCall *call);

/* Translated, to head a sentence or to stand in a legend. */
const char *slot_get_title (Slot slot);

CorrelationShape term_get_shape (const Term *term);

/* The rows of its first catalogue in one pair or triangle. */
int term_get_order (const Term *term);

/* patch-cuts.c and patch-labels.c: these fill in every catalogue's `patches`, which come cleared.
 */
gboolean patches_cut (Study *study, GError **error);
gboolean patches_number_labels (Study *study, GError **error);

/* weighing.c */
gboolean weighing_init (Weighing *self, const Catalogue *catalogue, const Study *study,
                        GError **error);
void weighing_clear (Weighing *self);

/* estimators.c */

/* NULL if the run does not make it. */
const CorrelationCount *study_find_count (const Study *self, TermName name);

/* A weighted count over its normalisers, with a patch left out or for the WHOLE_SAMPLE. */
double study_normalise (const Study *self, TermName name, gsize cell, int patch);
gboolean estimators_run (Study *study, GError **error);

/* tables.c */
gboolean tables_add (const Study *study, GError **error);

/* values.c */
void values_add (const Study *study);

/* remarks-catalogues.c and remarks-counts.c */
gboolean remarks_on_catalogues (const Study *study, GError **error);
void remarks_on_counts (const Study *study);

/* examples.c */
extern const AssayExample examples[];

/* benchmark.c */
extern const AssayBenchmark benchmark;
