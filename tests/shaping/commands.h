/* Runs given as the words of assay-cli, on files in a folder of the test's own. */
#pragma once

#include "support/runs.h"

/* Calls g_test_init(). */
void init_commands (int *argc, char ***argv);
void add_command_test (const char *path, GTestFunc test);

void write_file (const char *name, const char *content);

/* With figures. */
AssayResult *run_command (const char *line);
void assert_command_fails (const char *line, const char *words);

/* The cells of a result's column as files have them, parted by spaces, with - for a missing one. */
void assert_column (const AssayResult *result, const char *table, const char *column,
                    const char *cells);

void assert_json_has (const AssayResult *result, const char *words);
