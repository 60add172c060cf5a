/* A result is plain data: values, tables, figures, images, and words about them. A plugin fills it;
 * after that it is immutable and crosses threads without locks. A `name` is a key in files and
 * never translated; labels, titles and messages arrive translated. */
#pragma once

#include "data/image/image.h"
#include "data/table.h"
#include "engine/figure.h"
#include "engine/timing.h"

typedef struct AssayInput AssayInput;
typedef struct AssayResult AssayResult;

#define ASSAY_MAX_INPUTS 8

typedef enum
{
  ASSAY_VALUE_NUMBER, /* NaN is undefined. */
  ASSAY_VALUE_COUNT,
  ASSAY_VALUE_TEXT,
} AssayValueKind;

typedef struct
{
  const char *name;
  const char *label;   /* NULL for a value that only files hold, such as one that does not apply. */
  const char *section; /* The heading it stands under, or NULL. */
  AssayValueKind kind;
  double number;
  guint64 count;
  const char *text;    /* A count may have one too, which people read in its place. */
  gboolean is_boolean; /* A count that the result document writes as true or false. */
} AssayValue;

typedef struct
{
  const char *name;
  const char *title;
  AssayTable *table;
  gboolean per_row; /* It has a row for each row of the input. */
} AssayNamedTable;

typedef struct
{
  const char *name;
  const char *title;
  const AssayStack *stack;
  const AssayStack *before; /* What it is shown against: page for page of the same shape. */
  AssayImageFormat format;  /* To write it in, with data/image/write.h. */
  guint white_level;        /* The full scale of its samples if the user gave one, else 0. */
} AssayNamedImage;

typedef enum
{
  ASSAY_NOT_COMPARED,
  ASSAY_DEVICES_AGREE,
  ASSAY_DEVICES_DIFFER, /* A warning says where. */
} AssayAgreement;

AssayResult *assay_result_new (void);
AssayResult *assay_result_ref (const AssayResult *self);
void assay_result_unref (AssayResult *self);

/* Filling. Values added after a section begins stand under it. */
void assay_result_begin_section (AssayResult *self, const char *title);
void assay_result_add_number (AssayResult *self, const char *name, const char *label,
                              double number);
void assay_result_add_count (AssayResult *self, const char *name, const char *label, guint64 count);
void assay_result_add_text (AssayResult *self, const char *name, const char *label,
                            const char *text);

/* The count 1 or 0, which people read as yes or no. */
void assay_result_add_flag (AssayResult *self, const char *name, const char *label, gboolean flag);

/* Likewise, but the result document has true or false. */
void assay_result_add_boolean (AssayResult *self, const char *name, const char *label,
                               gboolean flag);

void assay_result_add_table (AssayResult *self, const char *name, const char *title,
                             const AssayTable *table);

/* A table with a row for each row of the input. The report does not print it, and a long one is
 * left out of the result document. */
void assay_result_add_row_table (AssayResult *self, const char *name, const char *title,
                                 const AssayTable *table);

void assay_result_add_figure (AssayResult *self, const AssayFigure *figure);

/* Copies `image`, and takes references of its own to the stacks. The first is the main one. */
void assay_result_add_image (AssayResult *self, const AssayNamedImage *image);

/* One file of a batch failed, and the rest went on. `message` names it, and becomes a warning. */
void assay_result_add_failure (AssayResult *self, const char *message);

/* Records the value taken for an option whose default depends on the other options: a number,
 * the index of a choice, or 1 or 0 for a flag. */
void assay_result_set_parameter (AssayResult *self, const char *option, double value);

/* Likewise for an option of text. */
void assay_result_set_text_parameter (AssayResult *self, const char *option, const char *text);

/* How many rows of an input the analysis left out for their gaps. */
void assay_result_set_rows_dropped (AssayResult *self, guint input, gsize rows);

/* A note says how to read the numbers; a warning says what may be wrong, and what to do. */
void assay_result_note (AssayResult *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void assay_result_warn (AssayResult *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Reading. */
const AssayValue *assay_result_get_values (const AssayResult *self, guint *n);
const AssayNamedTable *assay_result_get_tables (const AssayResult *self, guint *n);
const AssayFigure *const *assay_result_get_figures (const AssayResult *self, guint *n);
const AssayNamedImage *assay_result_get_images (const AssayResult *self, guint *n);
const char *const *assay_result_get_notes (const AssayResult *self, guint *n);
const char *const *assay_result_get_warnings (const AssayResult *self, guint *n);
const AssayValue *assay_result_find_value (const AssayResult *self, const char *name);
const AssayTable *assay_result_find_table (const AssayResult *self, const char *name);

/* How many files of a batch failed. */
guint assay_result_count_failures (const AssayResult *self);

const AssayInput *const *assay_result_get_inputs (const AssayResult *self, guint *n);

/* One for each repeat on each device. A comparison has the GPU's first; if its CPU side was
 * skipped it has only those, and is ASSAY_NOT_COMPARED. */
const AssayTiming *assay_result_get_timings (const AssayResult *self, guint *n);
AssayAgreement assay_result_get_agreement (const AssayResult *self);

/* A value rounded for reading, or in full for copying. */
char *assay_value_format (const AssayValue *value, gboolean in_full);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayResult, assay_result_unref)
