/* What the engine adds to a result once the plugin has filled it. */
#pragma once

#include "data/input.h"
#include "engine/result.h"

struct AssayResult
{
  GStringChunk *texts;
  const char *section;
  GArray *values; /* AssayValue */
  GArray *tables; /* AssayNamedTable */
  GArray *images; /* AssayNamedImage */
  GPtrArray *figures, *notes, *warnings;
  guint failures;

  /* How it came about. */
  const char *analysis;
  GPtrArray *inputs;    /* AssayInput */
  GPtrArray *arguments; /* AssayArguments */
  AssaySettings *taken; /* Defaults that the plugin decided. */
  gsize rows_dropped[ASSAY_MAX_INPUTS], rows_filtered[ASSAY_MAX_INPUTS];
  GArray *timings; /* AssayTiming */
  AssayAgreement agreement;
};

gboolean assay_values_agree (const AssayValue *a, const AssayValue *b);

/* NULL if two devices' results agree, else where they first differ. */
char *assay_result_find_difference (const AssayResult *gpu, const AssayResult *cpu);
