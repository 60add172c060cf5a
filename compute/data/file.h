/* The bytes of an input: an open local file, or memory for what came through a pipe or from gzip.
 * Reference-counted, and safe to read from several threads. */
#pragma once

#include "engine/job.h"

typedef struct AssayFile AssayFile;

AssayFile *assay_file_open (const char *path, AssayJob *job, GError **error);

/* Takes over `bytes`, which a zero byte must follow. */
AssayFile *assay_file_new_for_bytes (const char *name, GBytes *bytes);

AssayFile *assay_file_ref (AssayFile *self);
void assay_file_unref (AssayFile *self);

/* For messages. */
const char *assay_file_get_name (const AssayFile *self);
guint64 assay_file_get_size (const AssayFile *self);

/* For a library that opens files itself: the memory if there is any, else a path to this very file
 * that cannot be taken for a URL or an extended file name. */
GBytes *assay_file_peek_bytes (const AssayFile *self);
char *assay_file_dup_plain_path (const AssayFile *self);

/* Fails unless the file holds `size` bytes from `offset`, as a header has declared. */
gboolean assay_file_check_extent (const AssayFile *self, double offset, double size,
                                  GError **error);

/* Fails if the file has been written to since it was opened. */
gboolean assay_file_check_unchanged (const AssayFile *self, GError **error);

/* Makes both checks. */
gboolean assay_file_read (const AssayFile *self, guint64 offset, gsize size, void *bytes,
                          GError **error);

/* The whole content, with a zero byte after its end. It may be a mapping, so it must not outlive
 * loading. */
GBytes *assay_file_read_all (const AssayFile *self, AssayJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayFile, assay_file_unref)
