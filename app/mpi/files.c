#include "files.h"

#include <glib/gi18n.h>
#include <pnetcdf.h>
#include <string.h>

#include "base/error.h"

#define NOT_OPEN (-1)

/* It opens its file when it is first asked for rows. */
typedef struct
{
  AssayShareReader reader;
  GMutex lock;
  MPI_File file;
  int dataset;
} Reader;

gboolean
file_check (int status, GError **error)
{
  if (status == MPI_SUCCESS)
    return TRUE;

  g_autofree char *cause = mpi_describe_error (status);

  return assay_fail (error, ASSAY_ERROR_INPUT, _ ("MPI-IO failed (%s)."), cause);
}

gboolean
file_check_netcdf (int status, GError **error)
{
  return status == NC_NOERR
         || assay_fail (error, ASSAY_ERROR_INPUT, _ ("PnetCDF failed (%s)."),
                        ncmpi_strerror (status));
}

gboolean
file_open (const char *path, int mode, MPI_File *file, GError **error)
{
  mpi_lock ();
  const int status = MPI_File_open (MPI_COMM_SELF, path, mode, MPI_INFO_NULL, file);
  mpi_unlock ();

  if (status != MPI_SUCCESS)
    *file = MPI_FILE_NULL;
  return file_check (status, error);
}

/* Open MPI reports success for a transfer that the system cut short, so the bytes are counted. */
static gboolean
transfer (MPI_File file, gboolean writes, guint64 offset, char *bytes, gsize size, GError **error)
{
  const gsize most = mpi_get_most_bytes ();

  for (gsize done = 0; done < size; done += most)
    {
      const MPI_Offset at = (MPI_Offset) offset + (MPI_Offset) done;
      const int wanted = (int) MIN (most, size - done);
      MPI_Status outcome;
      int moved = 0;

      mpi_lock ();
      const int status =
          writes ? MPI_File_write_at (file, at, bytes + done, wanted, MPI_BYTE, &outcome)
                 : MPI_File_read_at (file, at, bytes + done, wanted, MPI_BYTE, &outcome);
      if (status == MPI_SUCCESS)
        MPI_Get_count (&outcome, MPI_BYTE, &moved);
      mpi_unlock ();

      if (!file_check (status == MPI_SUCCESS && moved != wanted ? MPI_ERR_IO : status, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
file_write (MPI_File file, guint64 offset, gconstpointer bytes, gsize size, GError **error)
{
  return transfer (file, TRUE, offset, (char *) bytes, size, error);
}

static gboolean
read_bytes (AssayShareReader *reader, const AssayFile *file, guint64 offset, gsize size,
            void *bytes, GError **error)
{
  Reader *self = (Reader *) reader;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autofree char *path = assay_file_dup_plain_path (file);

  return (self->file != MPI_FILE_NULL || file_open (path, MPI_MODE_RDONLY, &self->file, error))
         && transfer (self->file, FALSE, offset, bytes, size, error);
}

/* PnetCDF reports success for a read that the system cut short, which leaves the end of the buffer
 * as it was. Data cannot look like both of two patterns put there. */
static int
get_checked (int dataset, int id, const MPI_Offset *start, const MPI_Offset *count, char *items,
             gsize size)
{
  static const char patterns[][8] = { "\x5a\x5a\x5a\x5a\x5a\x5a\x5a\x5a",
                                      "\x3c\x3c\x3c\x3c\x3c\x3c\x3c\x3c" };
  const gsize n = MIN (size, sizeof patterns[0]);

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      memcpy (items + size - n, patterns[i], n);

      /* With no type for the buffer, it gets the variable's own. */
      const int status =
          ncmpi_get_vara_all (dataset, id, start, count, items, 0, MPI_DATATYPE_NULL);

      if (status != NC_NOERR || n == 0 || memcmp (items + size - n, patterns[i], n) != 0)
        return status;
    }
  return NC_EREAD;
}

static int
get_rows (int dataset, int id, gsize first, gsize rows, void *items, gsize size)
{
  int n_axes = 0;
  int status = ncmpi_inq_varndims (dataset, id, &n_axes);

  if (status != NC_NOERR)
    return status;

  g_autofree int *axes = g_new0 (int, n_axes);
  g_autofree MPI_Offset *start = g_new0 (MPI_Offset, n_axes);
  g_autofree MPI_Offset *count = g_new0 (MPI_Offset, n_axes);

  start[0] = (MPI_Offset) first;
  count[0] = (MPI_Offset) rows;
  status = ncmpi_inq_vardimid (dataset, id, axes);
  for (int axis = 1; axis < n_axes && status == NC_NOERR; axis++)
    status = ncmpi_inq_dimlen (dataset, axes[axis], &count[axis]);
  return status == NC_NOERR ? get_checked (dataset, id, start, count, items, size) : status;
}

static gboolean
read_variable (AssayShareReader *reader, const AssayFile *file, int id, gsize first, gsize rows,
               void *items, gsize size, GError **error)
{
  Reader *self = (Reader *) reader;
  g_autofree char *path = assay_file_dup_plain_path (file);
  int status = NC_NOERR;

  mpi_lock ();
  if (self->dataset == NOT_OPEN)
    {
      status = ncmpi_open (MPI_COMM_SELF, path, NC_NOWRITE, MPI_INFO_NULL, &self->dataset);
      if (status != NC_NOERR)
        self->dataset = NOT_OPEN;
    }
  if (status == NC_NOERR)
    status = get_rows (self->dataset, id, first, rows, items, size);
  mpi_unlock ();
  return file_check_netcdf (status, error);
}

AssayShareReader *
file_reader_new (AssayRanks *ranks)
{
  Reader *self = g_new (Reader, 1);

  *self =
      (Reader){ { ranks, read_bytes, read_variable }, .file = MPI_FILE_NULL, .dataset = NOT_OPEN };
  g_mutex_init (&self->lock);
  return &self->reader;
}

/* Nothing can be lost in closing a file that was only read. */
void
file_reader_free (AssayShareReader *reader)
{
  Reader *self = (Reader *) reader;

  mpi_lock ();
  if (self->file != MPI_FILE_NULL)
    MPI_File_close (&self->file);
  if (self->dataset != NOT_OPEN)
    ncmpi_close (self->dataset);
  mpi_unlock ();
  g_mutex_clear (&self->lock);
  g_free (self);
}
