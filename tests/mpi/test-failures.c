/* A failure on any rank ends them all, with one message and no file left behind. */
#include <errno.h>
#include <glib/gstdio.h>

#include "programs.h"

#define ECHO "echo in.npy --out mpi "
#define IN_OWN_FOLDER "cd rank$OMPI_COMM_WORLD_RANK"

typedef struct
{
  const char *name, *words;
  int status;
  const char *message;
} Failure;

/* Each rank has 1000 of the rows. */
static const Failure failures[] = {
  { "usage", "echo in.npy --bad", 2, "Unknown option --bad" },
  { "usage-in-the-run", ECHO "--exclude-rows x", 2, "--exclude-rows" },
  { "no-file", "echo absent.npy", 1, "assay-mpi: absent.npy: No such file" },
  { "pipe", "echo - </dev/null", 1, "is a pipe" },
  { "row-beyond-the-file", ECHO "--exclude-rows 3001", 1, "3000" },
  { "nothing-kept", ECHO "--where 'col1 < 0'", 1, "leaves no rows of the 3,000" },
  { "bad-row-on-the-first", ECHO "--bad-row 1", 1, "assay-mpi: Row 1 is bad." },
  { "bad-row-on-the-last", ECHO "--bad-row 2500", 1, "assay-mpi: Rank 2 on " },
  { "others-are-busy", ECHO "--bad-row 1500 --endless", 1, "Row 1500 is bad." },
  { "signal-to-the-first", ECHO "--bad-row 1 --mishap signal --endless", 143, "cancelled" },
  { "signal-to-another", ECHO "--bad-row 1500 --mishap signal --endless", 1, "Rank 1 on " },
  { "out-of-step", ECHO "--bad-row 1500 --mishap extra-exchange", 1, "not doing the same work" },
  { "full-disk", ECHO "--bad-row 1 --mishap full-disk", 1, "mpi/echo.npy: File too large." },
  { "full-disk-on-one", ECHO "--bad-row 2500 --mishap full-disk", 1, "Cannot write mpi/echo.npy" },
  { "full-disk-on-one-netcdf",
    "echo in.nc --variable air --out mpi --bad-row 2500 --mishap full-disk", 1,
    "Cannot write mpi/echo.nc" },
  { "file-for-a-folder", "echo in.npy --out in.nc", 1, "Cannot write to the folder" },
  { "input-in-the-way", "echo echo.npy --out .", 1, "never overwritten" },
};

static void
test_failure (gconstpointer data)
{
  const Failure *failure = data;

  write_array ("in.npy", 3000, FALSE);
  write_array ("echo.npy", 3, FALSE);
  write_netcdf ("in.nc", 3000, 0, FALSE);
  assert_fails (NULL, failure->words, failure->status, failure->message);
}

/* As on nodes that each have their own disk. */
static void
test_own_folders (gconstpointer data)
{
  g_autoptr (GString) text = g_string_new ("x\n");

  for (int row = 0; row < 100000; row++)
    g_string_append (text, "1\n");
  for (int rank = 0; rank < 3; rank++)
    {
      g_autofree char *folder = g_strdup_printf ("rank%d", rank);

      g_assert_no_errno (g_mkdir (folder, 0700));
      g_assert_no_errno (g_chdir (folder));
      write_array ("same.npy", 9, FALSE);
      write_array ("other.npy", 9, rank == 2);
      if (rank != 1)
        write_array ("absent.npy", 9, FALSE);
      text->str[text->len / 4 * 2] = rank == 2 ? '2' : '1';
      g_assert_true (g_file_set_contents ("middle.csv", text->str, -1, NULL));
      g_assert_no_errno (g_chdir (".."));
    }
  assert_fails (IN_OWN_FOLDER, "echo absent.npy", 1, "absent.npy: No such file");
  assert_fails (IN_OWN_FOLDER, "echo other.npy", 1, "other.npy is not the same");
  assert_fails (IN_OWN_FOLDER, "echo middle.csv", 1, "middle.csv is not the same");
  assert_fails (IN_OWN_FOLDER, "median-filter a.png absent.npy", 1, "absent.npy is not the same");
  assert_fails (IN_OWN_FOLDER, "echo same.npy --out out", 1, "a folder that all nodes share");

  /* The launcher may end the first rank before it has removed its empty folder. */
  g_assert_true (g_rmdir ("rank0/out") == 0 || errno == ENOENT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (failures); i++)
    {
      g_autofree char *path = g_strconcat ("/mpi/failure/", failures[i].name, NULL);

      add_test (path, test_failure, &failures[i]);
    }
  add_test ("/mpi/failure/own-folders", test_own_folders, NULL);
  return g_test_run ();
}
