/* The real assay-mpi beside the real assay-cli. Each test has a folder of its own. */
#pragma once

#include <glib.h>

void add_test (const char *path, GTestDataFunc test, gconstpointer data);

/* These take words as a shell does, must succeed, and give the standard output. */
char *run_cli (const char *words);
char *run_mpi (guint ranks, const char *words);

/* Asserts that three ranks print the document that assay-cli does, and write the same files. Theirs
 * are in the folder "mpi". Gives their document. */
char *assert_same (const char *words);

/* Asserts that three ranks end with `status` and one message, which has `message` in it, and leave
 * no file in the folder "mpi". Each first runs the shell's `prelude`, which may be NULL. */
void assert_fails (const char *prelude, const char *words, int status, const char *message);

/* Inputs with `rows` rows. The array has three columns; the netCDF file has the variables time,
 * air, name and depth. */
void write_array (const char *path, gsize rows, gboolean fortran_order);
void write_netcdf (const char *path, gsize rows, int mode, gboolean in_records);
