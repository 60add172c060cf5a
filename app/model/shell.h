/* Text for a POSIX shell. Whatever goes in, what comes out is UTF-8 with no control characters but
 * line feeds, so that it survives a clipboard and a terminal. */
#pragma once

#include <glib.h>

/* Appends what the shell reads as this one word. */
void assay_shell_append_word (GString *out, const char *word);

/* Appends a command that prints these bytes. It is built into shells, so any length will do. */
void assay_shell_append_print (GString *out, const char *bytes, gsize size);
