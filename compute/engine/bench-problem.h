/* What an analysis is timed on: its benchmark, or else its first example repeated to each size. */
#pragma once

#include "data/input.h"
#include "engine/plugin.h"

typedef struct
{
  const AssayPlugin *plugin;
  AssaySettings *settings;
  AssayInput *example; /* NULL if the plugin has a benchmark. */
  gsize least_size;    /* In rows or pixels. */
  gsize bytes_each;
} AssayBenchProblem;

/* Translated. NULL if the plugin has neither benchmark nor example, and so cannot be timed. */
const char *assay_bench_problem_describe (const AssayPlugin *plugin);

AssayBenchProblem assay_bench_problem_init (const AssayPlugin *plugin);
void assay_bench_problem_clear (AssayBenchProblem *self);

/* An image is square, so `size` may change a little. */
AssayInput *assay_bench_problem_make_input (const AssayBenchProblem *self, gsize *size,
                                            AssayJob *job, GError **error);
