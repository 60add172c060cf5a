/* A plan: the passes and tables of one method's transform. Immutable and reference-counted. */
#pragma once

#include "beat/method.h"
#include "engine/job.h"

typedef struct
{
  BeatTransform transform;
  gpointer tables; /* All that the transform points to, in one block. */
  gsize tables_size;
} BeatPlan;

BeatPlan *beat_plan_new (const BeatMethod *method, AssayJob *job, GError **error);
BeatPlan *beat_plan_ref (const BeatPlan *self);
void beat_plan_unref (BeatPlan *self);

/* The transform as it reads a copy of the tables at another address. */
BeatTransform beat_plan_relocate (const BeatPlan *self, gconstpointer tables);

/* A transform's sizes and passes, without tables. */
BeatTransform beat_plan_outline (const BeatMethod *method);

gboolean beat_plan_convolves (const BeatTransform *self);

/* The work of one window: values times the passes they go through. */
double beat_plan_get_work (const BeatTransform *transform);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BeatPlan, beat_plan_unref)
