/* The command line of `assay`. Reading it needs no display. */
#pragma once

#include "common/command.h"

/* Sets `plugin` to the analysis that the first word names, or to NULL if the words are files.
 * `words` ends with NULL. */
AssayCommand *assay_command_line_parse (const char *const *words, const AssayPlugin **plugin,
                                        GError **error);

/* `plugin` may be NULL. */
void assay_command_line_print_help (const AssayPlugin *plugin);
