/* The real assay-cli under limits, and disturbed at a chosen moment. */
#pragma once

#include "engine/registry.h"

#define MEBIBYTE ((guint64) 1 << 20)

typedef struct Trial Trial;

struct Trial
{
  guint64 address_space, file_size; /* Its limits; 0 for none. */
  gboolean unprivileged;            /* The permissions of files hold for it, even under root. */
  gboolean as_on_nfs;               /* It cannot make a file that has no name. */

  /* Asked again and again while it runs. Once it is due, it gets `signal`, if that is not 0. */
  gboolean (*is_due) (const Trial *self, GPid child);
  int signal;
  double seconds; /* For has_computed(). */
};

typedef struct
{
  int status; /* Of its exit, or minus the signal that ended it. */
  gboolean disturbed;
  char *err;
} Ending;

void ending_clear (Ending *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Ending, ending_clear)

/* The words are parted as by a shell. */
Ending run_trial (const Trial *trial, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Due after so much time on the CPU, which does not depend on the machine's load. */
gboolean has_computed (const Trial *self, GPid child);

/* Writes the example's input into the current folder, and gives the words that analyse it. They
 * hold `option` with `value` too, unless that is NULL, and what is needed for it to apply. */
char *prepare_example (const AssayPlugin *plugin, const AssayExample *example,
                       const AssayOption *option, const char *value);

/* A line for each file, hidden ones too, with its name and checksum. NULL if there is no folder. */
char *describe_folder (const char *folder);

/* Adds `test` under `path` once for each plugin, which is its data. */
void add_for_each_plugin (const char *path, GTestDataFunc test);
