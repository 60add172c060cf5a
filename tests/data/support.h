/* What the tests and fuzz targets of reading share. */
#pragma once

#include "data/input-private.h"

/* Reads bytes as the file "sample". `options` are words as typed: "--skip 1 --header no". */
AssayInput *read_bytes (const void *bytes, gsize size, const char *options, GError **error);
AssayInput *read_path (const char *path, const char *options, GError **error);

/* Every cell in one line: "x[m]=1,2,_ | when:time=2020-01-01T00:00:00Z | site:text=a". */
char *dump_table (const AssayTable *table);

/* One way to read a text. `table` is its dump; if that is NULL, reading must fail. `message` is
 * part of the error or of a warning; NULL demands that there is none, and "" accepts any. */
typedef struct
{
  const char *name;
  const char *text;
  const char *options;
  const char *table;
  const char *message;
} Sample;

void check_outcome (const Sample *sample, const AssayInput *input, const GError *error);
void check_bytes (GBytes *bytes, const char *options, const char *table, const char *message);

/* Makes each sample a test under `path`. */
void add_samples (const char *path, const Sample *samples, gsize n);

/* A file in the test's own folder; tests run with G_TEST_OPTION_ISOLATE_DIRS. */
char *scratch_path (const char *name);
char *write_scratch (const char *name, GBytes *bytes);

/* Made from the dictionary of its header and the bytes of its array. */
GBytes *make_npy (const char *header, const void *data, gsize size);

/* Parts of a workbook, each without its root element. Any may be NULL. */
typedef struct
{
  const char *properties, *styles, *strings;
  const char *sheets[3]; /* Named One, Two and Three. */
} Workbook;

GBytes *make_xlsx (const Workbook *workbook);
GBytes *make_gzip (GBytes *content);

/* Loaded, streamed and gzipped, the file must give `table`; cut short by `cut` bytes, an error. */
void check_binary (GBytes *bytes, const char *options, const char *table, const char *message,
                   gsize cut);
