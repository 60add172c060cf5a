/* Writing an analysis for Assay; docs/plugins.md is the guide. What this header declares does not
 * change, and a plugin works with every later Assay.
 *
 * Text is UTF-8 and is copied. A `name` is a key in flags and files: a small ASCII letter, then
 * such letters, digits, - and _. Titles, labels, help and messages are passed untranslated. */
#pragma once

#include "assay.h"

/* It rises when functions are added. A plugin built for a later one is skipped with a warning. */
#define ASSAY_PLUGIN_VERSION 1

#define ASSAY_PLUGIN_EXPORT __attribute__ ((visibility ("default")))
#define ASSAY_PLUGIN_PRINTF __attribute__ ((format (printf, 2, 3)))

ASSAY_BEGIN_DECLS

typedef struct AssayAnalysis AssayAnalysis;
typedef struct AssayStudy AssayStudy; /* One run, on the rows of one table or group. */

/* A plugin defines these two: the first as ASSAY_PLUGIN_VERSION. The second is called once. */
ASSAY_PLUGIN_EXPORT extern const unsigned assay_plugin_version;
ASSAY_PLUGIN_EXPORT void assay_plugin_declare (AssayAnalysis *analysis);

/* Declaring. Only assay_analysis_define() is required. If anything is amiss, the plugin is skipped
 * with a warning that says what. */

typedef void (*AssayStudyFunc) (AssayStudy *study);
void assay_analysis_define (AssayAnalysis *self, const char *name, const char *title,
                            const char *summary, AssayStudyFunc run);

/* The help page, in plain paragraphs. Each may be NULL. */
void assay_analysis_set_help (AssayAnalysis *self, const char *purpose, const char *definition,
                              const char *source);

/* The gettext domain of all its text. A relative `folder` starts from that of the plugin's file. */
void assay_analysis_set_domain (AssayAnalysis *self, const char *domain, const char *folder);

/* Its rows are equally spaced times, so one that a cut leaves out stays as a gap. */
void assay_analysis_take_series (AssayAnalysis *self);

/* Options. `initial` is the default as it would be typed, or NULL for no value. Bounds are
 * included, and may be infinite. */
void assay_analysis_add_flag (AssayAnalysis *self, const char *name, const char *label,
                              const char *help);
void assay_analysis_add_integer (AssayAnalysis *self, const char *name, const char *label,
                                 const char *help, const char *initial, double min, double max);
void assay_analysis_add_number (AssayAnalysis *self, const char *name, const char *label,
                                const char *help, const char *initial, double min, double max);
void assay_analysis_add_text (AssayAnalysis *self, const char *name, const char *label,
                              const char *help, const char *initial);

/* `choices` is name, label, name, label, ..., NULL. The first is the default. */
void assay_analysis_add_choice (AssayAnalysis *self, const char *name, const char *label,
                                const char *help, const char *const *choices);

/* From one to `most` columns of numbers; 0 allows any number of them. */
void assay_analysis_add_columns (AssayAnalysis *self, const char *name, const char *label,
                                 const char *help, size_t most);

/* Rates a column of a table just opened for an option, by its header: 0 if it will not do, 1 if it
 * will, 2 if it is meant for this. Without it all are 1. It is called on any thread. */
typedef int (*AssayGuessFunc) (const char *option, const char *header);
void assay_analysis_set_guess (AssayAnalysis *self, AssayGuessFunc guess);

/* An example, which has the name of the analysis. `headers` ends with NULL; `settings` is option,
 * value, option, value, ..., NULL. `make_cell` counts from 0, and is called on any thread. */
typedef double (*AssayCellFunc) (size_t column, size_t row);
void assay_analysis_set_example (AssayAnalysis *self, const char *title, const char *summary,
                                 const char *const *settings, const char *const *headers,
                                 size_t rows, AssayCellFunc make_cell);

/* Running. A study keeps its first failure, which then is the outcome of the run. So a function
 * that gives 0 or NULL for a failure has reported it, and the plugin need only return. A study
 * is for the thread that was given it. */

/* Of a number or an integer, NaN if it has no value; 0 or 1 of a flag; the index of a choice. */
double assay_study_get_number (AssayStudy *self, const char *option);

/* Of a text, NULL if it has no value; the name of a choice. */
const char *assay_study_get_text (AssayStudy *self, const char *option);

/* The value of --seed, which every random choice must follow. */
uint64_t assay_study_get_seed (AssayStudy *self);

size_t assay_study_count_rows (AssayStudy *self);

/* What people call `row`, which counts from 0: its number in the file, from 1, whatever was cut. */
size_t assay_study_get_row_number (AssayStudy *self, size_t row);

size_t assay_study_count_columns (AssayStudy *self, const char *option);
const char *assay_study_get_header (AssayStudy *self, const char *option, size_t column);

/* Copies `rows` values from the row `first` on; NaN is missing. 0 on failure. */
int assay_study_read (AssayStudy *self, const char *option, size_t column, size_t first,
                      size_t rows, double *values);

/* Zeroed memory that lasts until the run or the unit of work ends, or NULL if there is too little.
 */
void *assay_study_allocate (AssayStudy *self, size_t count, size_t item_size);

/* 0 once the run has failed or is cancelled. A long loop asks every few milliseconds. */
int assay_study_goes_on (AssayStudy *self);

/* Ends the run with a message that says why the data or the options will not do. */
void assay_study_fail (AssayStudy *self, const char *format, ...) ASSAY_PLUGIN_PRINTF;

/* Calls `work` for each unit below `units` on the CPU threads, and shows progress under the title
 * `stage`. Each call fills its own `partial`: `partial_size` zeroed bytes, aligned to 8. `merge`
 * gets these in the order of the units, on the calling thread, while later units are worked on.
 * Under MPI the ranks share the units, so `work` must leave nothing behind but its partial, and no
 * pointer in that. It gets a study of its own, for the functions above and none below. Of the units
 * that call assay_study_fail(), the earliest is reported. 0 on failure. */
typedef void (*AssayWorkFunc) (AssayStudy *study, const void *data, size_t unit, void *partial);
typedef void (*AssayMergeFunc) (void *data, size_t unit, const void *partial);
int assay_study_share_out (AssayStudy *self, const char *stage, size_t units, size_t partial_size,
                           AssayWorkFunc work, AssayMergeFunc merge, void *data);

/* Reporting. NaN is undefined or missing. */
void assay_study_add_number (AssayStudy *self, const char *name, const char *label, double number);
void assay_study_add_count (AssayStudy *self, const char *name, const char *label, uint64_t count);
void assay_study_add_text (AssayStudy *self, const char *name, const char *label, const char *text);

/* How many rows were left out for their gaps. */
void assay_study_set_rows_dropped (AssayStudy *self, size_t rows);

/* A note says how to read the numbers; a warning says what may be wrong. */
void assay_study_note (AssayStudy *self, const char *format, ...) ASSAY_PLUGIN_PRINTF;
void assay_study_warn (AssayStudy *self, const char *format, ...) ASSAY_PLUGIN_PRINTF;

/* A table of `rows` rows; or of one for each of the study's, which Assay links to the input. */
void assay_study_add_table (AssayStudy *self, const char *name, const char *title, size_t rows);
void assay_study_add_row_table (AssayStudy *self, const char *name, const char *title);

/* A column of the latest table, which is copied. `unit` may be NULL, and so may a text. */
void assay_study_add_numbers (AssayStudy *self, const char *header, const char *unit,
                              const double *values);
void assay_study_add_texts (AssayStudy *self, const char *header, const char *const *texts);

typedef enum
{
  ASSAY_DRAW_POINTS = 0,
  ASSAY_DRAW_LINE = 1, /* In the order given, broken at missing values. */
  ASSAY_DRAW_BARS = 2, /* As wide as the least step from one x to the next. */
  ASSAY_DRAW_ROWS = 3, /* A point for each of the study's rows, which can be selected. */
} AssayDrawing;

void assay_study_add_figure (AssayStudy *self, const char *name, const char *title,
                             const char *x_title, const char *y_title);

/* Adds a copy to the latest figure, in the next colour. `label` is for the legend, or NULL. */
void assay_study_draw (AssayStudy *self, AssayDrawing drawing, const char *label, const double *x,
                       const double *y, size_t n);

ASSAY_END_DECLS
