/* netCDF in the format CDF-5, with a variable for each column. Rank 0 lays the file out. */
#include <pnetcdf.h>
#include <string.h>

#include "files.h"
#include "parts.h"

#define BLOCK_ROWS ((gsize) 1 << 17)
#define WORD 8

static int
define_variable (int dataset, int axis, const AssayColumn *column)
{
  static const gint64 missing_count = -1;
  const AssayColumnType type = assay_column_get_type (column);
  const char *unit =
      type == ASSAY_COLUMN_TIME ? "seconds since 1970-01-01" : assay_column_get_unit (column);
  int id;
  int status = ncmpi_def_var (dataset, assay_column_get_name (column),
                              type == ASSAY_COLUMN_COUNT ? NC_INT64 : NC_DOUBLE, 1, &axis, &id);

  if (status == NC_NOERR && type == ASSAY_COLUMN_COUNT)
    status = ncmpi_put_att (dataset, id, "_FillValue", NC_INT64, 1, &missing_count);
  if (status == NC_NOERR && unit != NULL)
    status = ncmpi_put_att_text (dataset, id, "units", (MPI_Offset) strlen (unit), unit);
  return status;
}

static int
close_after (int dataset, int status)
{
  const int closed = ncmpi_close (dataset);

  return status != NC_NOERR ? status : closed;
}

/* `last` gets the offset of the last variable. */
static int
define (const char *path, const GPtrArray *columns, gsize rows, MPI_Offset *last)
{
  int dataset, axis;
  int status = ncmpi_create (MPI_COMM_SELF, path, NC_64BIT_DATA, MPI_INFO_NULL, &dataset);

  if (status != NC_NOERR)
    return status;

  status = ncmpi_def_dim (dataset, "row", (MPI_Offset) rows, &axis);
  for (guint c = 0; c < columns->len && status == NC_NOERR; c++)
    status = define_variable (dataset, axis, columns->pdata[c]);
  if (status == NC_NOERR)
    status = ncmpi_enddef (dataset);
  if (status == NC_NOERR && columns->len > 0)
    status = ncmpi_inq_varoffset (dataset, (int) columns->len - 1, last);
  return close_after (dataset, status);
}

static gboolean
lay_out (const Part *part, const GPtrArray *columns, const Draft *draft, GError **error)
{
  MPI_Offset last = 0;

  mpi_lock ();
  const int status = define (draft->plain_path, columns, part->whole_rows, &last);
  mpi_unlock ();
  return file_check_netcdf (status, error)
         && draft_reserve (draft, last + part->whole_rows * WORD, error);
}

/* Neither Open MPI nor PnetCDF tells of a write that the system cut short, so it is read back. */
static gboolean
put_block (int dataset, int id, gsize first, gsize rows, gpointer cells, GError **error)
{
  const MPI_Offset start = (MPI_Offset) first, count = (MPI_Offset) rows;
  g_autofree gpointer back = g_malloc0_n (rows, WORD);

  mpi_lock ();
  int status = ncmpi_put_vara_all (dataset, id, &start, &count, cells, 0, MPI_DATATYPE_NULL);
  if (status == NC_NOERR)
    status = ncmpi_get_vara_all (dataset, id, &start, &count, back, 0, MPI_DATATYPE_NULL);
  mpi_unlock ();

  if (status == NC_NOERR && memcmp (cells, back, rows * WORD) != 0)
    status = NC_EWRITE;
  return file_check_netcdf (status, error);
}

static gboolean
put_rows (const Part *part, const GPtrArray *columns, int dataset, GCancellable *cancellable,
          GError **error)
{
  const gsize rows = assay_table_get_rows (part->table);
  g_autofree gpointer cells = g_malloc_n (BLOCK_ROWS, WORD);

  for (guint c = 0; c < columns->len; c++)
    for (gsize first = 0; first < rows; first += BLOCK_ROWS)
      {
        const gsize n = MIN (BLOCK_ROWS, rows - first);

        if (g_cancellable_set_error_if_cancelled (cancellable, error)
            || !part_read_words (columns->pdata[c], first, n, cells, error)
            || !put_block (dataset, (int) c, part->first + first, n, cells, error))
          return FALSE;
      }
  return TRUE;
}

gboolean
part_write_netcdf (const Part *self, const Draft *draft, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) columns = part_list_numbers (self);
  int dataset;

  if ((draft->ranks->rank == 0 && !lay_out (self, columns, draft, error))
      || !team_wait (draft->ranks, error))
    return FALSE;

  mpi_lock ();
  int status = ncmpi_open (MPI_COMM_SELF, draft->plain_path, NC_WRITE, MPI_INFO_NULL, &dataset);
  mpi_unlock ();
  if (!file_check_netcdf (status, error))
    return FALSE;

  const gboolean ok = put_rows (self, columns, dataset, cancellable, error);

  mpi_lock ();
  status = ncmpi_close (dataset);
  mpi_unlock ();
  return ok && file_check_netcdf (status, error);
}
