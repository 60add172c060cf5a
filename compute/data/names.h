/* Names that users type: of columns, sheets, HDUs and variables. */
#pragma once

#include <glib.h>

/* A key that is equal for names that differ only in letter case, outer blanks or Unicode form. */
char *assay_name_fold (const char *name);

gboolean assay_names_match (const char *a, const char *b);

/* “a”, “b”, “c” for a message. A very long list is cut short. */
char *assay_names_join (const GPtrArray *names);

/* Gives column N with no name `colN`, and a repeat `_2`, `_3`. The array owns its strings. */
void assay_names_make_unique (GPtrArray *names);

/* The place of a name in a list of usual ones that ends with NULL, or -1. Only its letters and
 * digits count, in either case; the list has just those, in lower case. */
int assay_name_rank (const char *name, const char *const *usual);

/* Whether its first word, as in "time (s)" or "Time_ms", is in such a list. */
gboolean assay_name_has_first_word (const char *name, const char *const *words);

/* The words of "Sample Number", "sample_number" or "sampleNumber", in lower case. */
GStrv assay_name_split (const char *name);
