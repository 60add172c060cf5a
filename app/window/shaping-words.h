/* Shaping in the terms of the window. */
#pragma once

#include "model/document.h"

/* The options that stand in the form: `with-input`, and `group` unless the plugin has its own. */
const AssayOption *assay_shaping_get_form_options (const AssayPlugin *plugin);

/* `time`, as a column picker takes it. */
const AssayOption *assay_shaping_get_time_option (void);

/* What is wrong with a step of the current source's shaping, as its preview or its run found. */
typedef struct
{
  char *message; /* NULL if nothing is. */
  gssize place;  /* In characters of the step's expression, or -1. */
  guint index;   /* Of the definition. */
} AssayComplaint;

/* `step` is time, define, where or exclude-rows. */
AssayComplaint assay_shaping_find_complaint (AssayDocument *document, const char *step);

/* "1,204 of 43,824 rows" */
char *assay_shaping_describe_count (const AssaySource *source);

/* All but the filter, in a line; NULL if there is nothing else. */
char *assay_shaping_summarise (const AssaySource *source);

/* How many rows are excluded, if their list has more bytes than `longest`; else NULL. */
char *assay_shaping_abridge_excluded (const AssaySource *source, gsize longest);
