/* What the timing overlay shows, apart from how. */
#pragma once

#include "engine/result.h"
#include "figure/theme.h"

/* The parts of a bar are the phases, and then the time that is in none of them. */
#define ASSAY_PART_HOST ASSAY_N_PHASES
#define ASSAY_N_PARTS (ASSAY_N_PHASES + 1)

#define ASSAY_MAX_BARS 2

typedef struct
{
  AssayTiming best;
  guint repeats;
  double seconds[ASSAY_N_PARTS];

  /* The longest bar's add up to 1. Phases that overlap shrink to fit their bar. */
  double lengths[ASSAY_N_PARTS];
} AssayTimingBar;

typedef struct
{
  AssayTimingBar bars[ASSAY_MAX_BARS]; /* The GPU's first. */
  guint n_bars;
  AssayAgreement agreement;
} AssayTimingSummary;

const char *assay_timing_part_get_name (int part);
AssayColour assay_timing_part_get_colour (int part, const AssayTheme *theme);

/* "NVIDIA H100", or "8 threads · AMD EPYC" */
char *assay_timing_describe_device (const AssayTiming *timing);

AssayTimingSummary assay_timing_summarise (const AssayTiming *timings, guint n,
                                           AssayAgreement agreement);

/* "GPU 78× faster" above "Same result"; NULL unless there are two bars. */
char *assay_timing_summary_dup_verdict (const AssayTimingSummary *self);

/* "CPU", "GPU" or "Hybrid" */
const char *assay_timing_get_kind (const AssayTiming *timing);

/* "GPU 0: 71% · CPU: 29%"; NULL unless several workers shared the run. */
char *assay_timing_dup_shares (const AssayTiming *timing);

/* "3.1 G cells/s"; empty if the analysis gave no size. */
char *assay_timing_dup_rate (const AssayTiming *timing);
