/* Assay for other programs and languages. What this header declares does not change. To add an
 * analysis, see <assay/plugin.h>.
 *
 * Whatever goes in or comes out is a tree of AssayData, whose keys docs/c-interface.md lists. Text
 * is UTF-8. No function calls back, and none changes the process's locale or signal handlers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define ASSAY_BEGIN_DECLS extern "C" {
#define ASSAY_END_DECLS }
#else
#define ASSAY_BEGIN_DECLS
#define ASSAY_END_DECLS
#endif
/* clang-format on */

ASSAY_BEGIN_DECLS

typedef struct AssayData AssayData;
typedef struct AssayTask AssayTask;

typedef enum
{
  ASSAY_DATA_NOTHING = 0,
  ASSAY_DATA_LIST = 1,    /* Items of any kind, with or without names. */
  ASSAY_DATA_TABLE = 2,   /* Items that are equally long columns. */
  ASSAY_DATA_NUMBERS = 3, /* NaN is missing. */
  ASSAY_DATA_TIMES = 4,   /* Seconds since 1970-01-01 UTC. */
  ASSAY_DATA_COUNTS = 5,  /* Whole numbers of 64 bits. */
  ASSAY_DATA_FLAGS = 6,   /* 0 or 1. */
  ASSAY_DATA_TEXTS = 7,   /* NULL is missing. */
  ASSAY_DATA_IMAGE = 8,
} AssayDataKind;

/* Building. A tree starts as an empty list, and only this root is freed. Items belong to their
 * parent, which is a list or a table. `name` is copied, and may be NULL. */
AssayData *assay_data_new (void);
void assay_data_free (AssayData *self);

AssayData *assay_data_add_list (AssayData *parent, const char *name);
AssayData *assay_data_add_table (AssayData *parent, const char *name);

/* These two do not copy: `values` must stay as it is until the tree is freed. */
void assay_data_add_numbers (AssayData *parent, const char *name, const double *values, size_t n);
void assay_data_add_times (AssayData *parent, const char *name, const double *values, size_t n);

void assay_data_add_texts (AssayData *parent, const char *name, const char *const *texts, size_t n);

/* Gives the samples to fill: rows from the top, with the channels interleaved (grey, grey and
 * alpha, RGB, or RGB and alpha). `depth` is 8 for uint8_t or 16 for uint16_t. NULL if there is no
 * such shape, or no room for it. */
void *assay_data_add_image (AssayData *parent, const char *name, unsigned width, unsigned height,
                            unsigned channels, unsigned depth);

/* Reading. `self` may be NULL, which is nothing. What is absent, out of range or of another kind
 * reads as missing. Pointers live as long as the tree. */
AssayDataKind assay_data_get_kind (const AssayData *self);
const char *assay_data_get_name (const AssayData *self);

/* The number of items or cells. */
size_t assay_data_get_length (const AssayData *self);

const AssayData *assay_data_get_item (const AssayData *self, size_t index);
const AssayData *assay_data_find (const AssayData *self, const char *name);

/* Also of a time, a flag, or a count, which is rounded above 2^53. */
double assay_data_get_number (const AssayData *self, size_t index);

/* UINT64_MAX is missing. */
uint64_t assay_data_get_count (const AssayData *self, size_t index);

const char *assay_data_get_text (const AssayData *self, size_t index);
const void *assay_data_get_image (const AssayData *self, unsigned *width, unsigned *height,
                                  unsigned *channels, unsigned *depth);

/* Each gives a new tree. That of an example has only `error` if there is none of this name. */
AssayData *assay_describe_analyses (void);
AssayData *assay_describe_devices (void);
AssayData *assay_describe_example (const char *name);

/* Starts an analysis on a thread of its own. `request` must stay as it is until the task is
 * freed. Tasks that are started together take turns. */
AssayTask *assay_task_start (const AssayData *request);

/* NULL if it is still running after this time. Else its result, or a list with only `error`;
 * either belongs to the task. */
const AssayData *assay_task_wait (AssayTask *self, unsigned milliseconds);

/* Cancels it if it is still running, and waits for it to stop. */
void assay_task_free (AssayTask *self);

ASSAY_END_DECLS
