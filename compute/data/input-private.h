/* What inspection, the import preview, tests and fuzzers need of an input. */
#pragma once

#include "data/earlier.h"
#include "data/input.h"
#include "data/reading.h"

/* As assay_input_load(), for a file that is open already. */
AssayInput *assay_input_read (AssayFile *file, const AssaySettings *settings, AssayJob *job,
                              GError **error);

/* What a batch remembers of the file `path`: the digest, warnings and loading time of `read`, which
 * is NULL if it could not be read, but no pixels. */
AssayInput *assay_input_new_record (const char *path, const AssayInput *read);

/* The record of a file that is no table, and was read as `content`. */
AssayInput *assay_input_new_for_bytes (const char *path, GBytes *content);

/* Takes over `earlier`. */
AssayInput *assay_input_new_for_earlier (const char *path, AssayEarlier *earlier);

/* Marks a new input that has no file as what an option means by its name. A request finds it among
 * the inputs of `earlier`, and no file is looked for. */
void assay_input_set_stand_in (AssayInput *self);
gboolean assay_input_is_stand_in (const AssayInput *self);

/* Reads its file again for the cells as they are written there: those of a text, all as text. */
gboolean assay_input_can_read_again (const AssayInput *self);
AssayTable *assay_input_read_verbatim (const AssayInput *self, AssayJob *job, GError **error);

/* Of the table, or of all the image's pages. */
gsize assay_input_get_rows (const AssayInput *self);

/* "text", "xlsx", ..., or NULL with no file. */
const char *assay_input_get_format (const AssayInput *self);
const AssayTextFacts *assay_input_get_text_facts (const AssayInput *self);

/* Whether one of its warnings is of a guess that may well be wrong. */
gboolean assay_input_is_in_doubt (const AssayInput *self);
const AssaySuggestion *assay_input_get_suggestions (const AssayInput *self, guint *n);
