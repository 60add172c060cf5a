/* The files that a project names: its inputs, and those of options. */
#pragma once

#include "project.h"

/* The absolute path of the file that this option names, or NULL if it names none. `plugin` is NULL
 * for settings that are not an analysis's. */
char *assay_project_dup_named_file (const AssayProject *self, const AssayPlugin *plugin,
                                    const AssaySettings *settings, const char *option);

/* Makes the option name this file. */
void assay_settings_name_file (AssaySettings *settings, const char *option, const char *path);

/* Every path once, in the order of first use. */
GPtrArray *assay_project_list_files (const AssayProject *self);

/* Names `new_path` wherever `path` was named, and expects the same content there. */
void assay_project_relink (AssayProject *self, const char *path, const char *new_path);

/* Takes the checksum of the file that `input` was read from, if there is one. May wait for it. */
void assay_project_take_checksum (AssayProject *self, const AssayInput *input);

/* Of the file as it is now, or NULL if it cannot be read. Blocks. */
char *assay_path_compute_checksum (const char *path);

/* The way from `folder`, which has no symbolic link in it, to the absolute `path`. */
char *assay_path_make_relative (const char *path, const char *folder);
