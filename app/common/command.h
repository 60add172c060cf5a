/* The words of a command line, which `assay` and `assay-cli` both take. */
#pragma once

#include "engine/registry.h"

typedef struct
{
  GPtrArray *paths;        /* The words that are not options, then NULL. */
  AssaySettings *settings; /* Options of all the tables together. */
  gboolean help;
} AssayCommand;

/* Takes `--name value`, `--name=value` and `--flag`; after `--` all words are paths. `words` and
 * `tables` end with NULL. Values are checked later, when they are used. */
AssayCommand *assay_command_parse (const char *const *words, const AssayOption *const *tables,
                                   GError **error);
void assay_command_free (AssayCommand *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayCommand, assay_command_free)
