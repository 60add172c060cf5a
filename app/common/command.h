/* The words of a command line, which `assay` and `assay-cli` both take. */
#pragma once

#include "engine/plugin.h"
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

/* Fails if it names more files than the analysis takes. */
gboolean assay_command_check_paths (const AssayCommand *self, const AssayPlugin *plugin,
                                    GError **error);

void assay_command_free (AssayCommand *self);

/* --second-reading, if the plugin takes two tables; else no options. */
const AssayOption *assay_command_get_second_options (const AssayPlugin *plugin);

/* Sets that option, if `second` differs from the reading options in `settings`. */
void assay_command_set_second_reading (AssaySettings *settings, const AssaySettings *second);

/* `settings` with the reading options of one file, from 0. Cannot fail for a parsed command. */
AssaySettings *assay_command_dup_file_settings (const AssaySettings *settings, guint file,
                                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayCommand, assay_command_free)
