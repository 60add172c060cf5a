/* The subject of a run: its inputs, the files that its options name, and the calls of the plugin on
 * them. It is made once, and analysed on each device and at each repeat. */
#pragma once

#include "engine/run.h"

typedef struct AssaySubject AssaySubject;

/* Whether the request has the number and kind of inputs that its plugin takes. */
gboolean assay_subject_check (const AssayRequest *request, GError **error);

/* Reads and shapes. Takes over `arguments`, the plugin's, parsed with no tables. The request must
 * outlive it. */
AssaySubject *assay_subject_new (const AssayRequest *request, AssayArguments *arguments,
                                 AssayJob *job, GError **error);
void assay_subject_free (AssaySubject *self);

/* Each is a job for the progress. */
guint assay_subject_count_calls (const AssaySubject *self);

AssayCost assay_subject_estimate (const AssaySubject *self);
gboolean assay_subject_analyse (const AssaySubject *self, AssayJob *job, AssayResult *result,
                                GError **error);

/* Adds the inputs with their warnings, and every parameter but the engine's. Only once. */
gboolean assay_subject_complete (AssaySubject *self, AssayResult *result, AssayJob *job,
                                 GError **error);

/* The reading options are recorded as they were given for the first input. */
void assay_result_record_inputs (AssayResult *result, const AssayInput *const *inputs, guint n,
                                 gboolean are_images);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssaySubject, assay_subject_free)
