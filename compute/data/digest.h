/* The SHA-256 of a file, computed on a thread of its own. */
#pragma once

#include "data/file.h"

typedef struct AssayDigest AssayDigest;

AssayDigest *assay_digest_start (AssayFile *file);

/* Stops the thread if it is still at work. */
void assay_digest_free (AssayDigest *self);

/* In hexadecimal, or NULL if the file changed before it was all hashed. */
const char *assay_digest_wait (AssayDigest *self);
