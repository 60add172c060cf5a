/* What the tests of the image formats share. */
#pragma once

#include "data/image/metadata.h"
#include "support.h"
#include "support/images.h"
#include "support/runs.h"

AssayStack *must_decode (const void *bytes, gsize size);
void assert_not_decoded (const void *bytes, gsize size, const char *words);

/* Writes the scratch file `name`, and gives what reading it finds: the same samples. */
AssayStack *write_and_read (const AssayStack *stack, const char *name);

/* In every depth and number of channels, and in one strip and several. */
void check_round_trips (const char *name, guint pages);

const AssayPageFacts *get_facts (const AssayStack *stack);

/* Bytes that begin with their own number, as an ICC profile does. */
GBytes *make_profile (gsize size);
