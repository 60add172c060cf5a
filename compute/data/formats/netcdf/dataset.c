#include "data/formats/netcdf/dataset.h"

#include <math.h>
#include <netcdf.h>
#include <netcdf_mem.h>
#include <pthread.h>
#include <string.h>

/* Groups can be linked in a circle. */
#define MAX_GROUP_DEPTH 16

struct AssayDataset
{
  AssayFile *file;
  int id;
  GArray *variables;
};

static pthread_mutex_t library_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void
assay_netcdf_lock (void)
{
  pthread_mutex_lock (&library_lock);
}

void
assay_netcdf_unlock (void)
{
  pthread_mutex_unlock (&library_lock);
}

gboolean
assay_netcdf_check (int status, GError **error)
{
  return status == NC_NOERR || assay_fail_damaged (nc_strerror (status), error);
}

static void
variable_clear (gpointer data)
{
  AssayVariable *self = data;

  g_free (self->name);
  g_array_unref (self->shape);
}

static int
add_variable (AssayDataset *self, int group, int id, const char *prefix)
{
  char name[NC_MAX_NAME + 1];
  int axes[NC_MAX_VAR_DIMS];
  int type, n_axes;
  int status = nc_inq_varndims (group, id, &n_axes);

  if (status != NC_NOERR || n_axes > NC_MAX_VAR_DIMS
      || (status = nc_inq_var (group, id, name, &type, NULL, axes, NULL)) != NC_NOERR
      || type > NC_STRING || n_axes == 0)
    return status;

  AssayVariable variable = {
    .name = g_strconcat (prefix, name, NULL),
    .group = group,
    .id = id,
    .type = type,
    .rank = n_axes - (type == NC_CHAR && n_axes > 1),
    .row_axis = axes[0],
    .width = 1,
    .shape = g_array_new (FALSE, FALSE, sizeof (size_t)),
  };

  status = nc_inq_type (group, type, NULL, &variable.item_size);
  for (int axis = 0; axis < n_axes && status == NC_NOERR; axis++)
    {
      size_t length = 0;

      status = nc_inq_dimlen (group, axes[axis], &length);
      g_array_append_val (variable.shape, length);
      if (axis == 0)
        variable.rows = length;
      else if (axis < variable.rank)
        variable.width *= (double) length;
      else
        variable.item_size = length;
    }
  g_array_append_val (self->variables, variable);
  return status;
}

static int
add_group (AssayDataset *self, int group, const char *prefix, int depth)
{
  int n_variables = 0, n_groups = 0;
  int status = nc_inq_nvars (group, &n_variables);

  for (int id = 0; id < n_variables && status == NC_NOERR; id++)
    status = add_variable (self, group, id, prefix);
  if (status != NC_NOERR || depth == MAX_GROUP_DEPTH
      || (status = nc_inq_grps (group, &n_groups, NULL)) != NC_NOERR)
    return status;

  g_autofree int *groups = g_new (int, n_groups + 1);

  status = nc_inq_grps (group, NULL, groups);
  for (int i = 0; i < n_groups && status == NC_NOERR; i++)
    {
      char name[NC_MAX_NAME + 1] = "";

      nc_inq_grpname (groups[i], name);

      g_autofree char *path = g_strconcat (prefix, name, "/", NULL);

      status = add_group (self, groups[i], path, depth + 1);
    }
  return status;
}

AssayDataset *
assay_dataset_open (AssayFile *file, GError **error)
{
  GBytes *bytes = assay_file_peek_bytes (file);
  g_autofree char *path = assay_file_dup_plain_path (file);
  int id;

  if (!assay_netcdf_check (bytes != NULL
                               ? nc_open_mem ("table", NC_NOWRITE, g_bytes_get_size (bytes),
                                              (void *) g_bytes_get_data (bytes, NULL), &id)
                               : nc_open (path, NC_NOWRITE, &id),
                           error))
    return NULL;

  g_autoptr (AssayDataset) self = g_atomic_rc_box_new0 (AssayDataset);

  self->file = assay_file_ref (file);
  self->id = id;
  self->variables = g_array_new (FALSE, FALSE, sizeof (AssayVariable));
  g_array_set_clear_func (self->variables, variable_clear);
  return assay_netcdf_check (add_group (self, id, "", 0), error) ? g_steal_pointer (&self) : NULL;
}

AssayDataset *
assay_dataset_ref (AssayDataset *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
dataset_clear (gpointer data)
{
  AssayDataset *self = data;

  assay_netcdf_lock ();
  nc_close (self->id);
  assay_netcdf_unlock ();
  g_array_unref (self->variables);
  assay_file_unref (self->file);
}

void
assay_dataset_unref (AssayDataset *self)
{
  g_atomic_rc_box_release_full (self, dataset_clear);
}

const AssayVariable *
assay_dataset_get_variables (const AssayDataset *self, guint *n)
{
  *n = self->variables->len;
  return (const AssayVariable *) self->variables->data;
}

gboolean
assay_variable_read (const AssayVariable *self, gsize first, gsize rows, void *items,
                     GError **error)
{
  g_autofree size_t *start = g_new0 (size_t, self->shape->len);
  g_autofree size_t *count = g_memdup2 (self->shape->data, self->shape->len * sizeof (size_t));

  start[0] = first;
  count[0] = rows;
  return assay_netcdf_check (nc_get_vara (self->group, self->id, start, count, items), error);
}

/* The library gives zeros for what a classic file lacks, and does not tell where its data starts.
 * So its least size is added up here, by the format's grammar. `word` is the size of a count. */

static double
padded (double bytes)
{
  return 4 * ceil (bytes / 4);
}

static double
measure_attributes (int file, int variable, double word)
{
  double size = 4 + word;
  int n = 0;

  nc_inq_varnatts (file, variable, &n);
  for (int i = 0; i < n; i++)
    {
      char name[NC_MAX_NAME + 1] = "";
      size_t length = 0, item = 0;
      nc_type type = NC_BYTE;

      nc_inq_attname (file, variable, i, name);
      nc_inq_att (file, variable, name, &type, &length);
      nc_inq_type (file, type, NULL, &item);
      size += 2 * word + 4 + padded ((double) strlen (name)) + padded ((double) length * item);
    }
  return size;
}

static double
measure_header (int file, double word, double offset_size)
{
  double size = 4 + word + 2 * (4 + word) + measure_attributes (file, NC_GLOBAL, word);
  int n_axes = 0, n_variables = 0;
  char name[NC_MAX_NAME + 1] = "";

  nc_inq (file, &n_axes, &n_variables, NULL, NULL);
  for (int i = 0; i < n_axes; i++)
    {
      nc_inq_dimname (file, i, name);
      size += 2 * word + padded ((double) strlen (name));
    }
  for (int i = 0; i < n_variables; i++)
    {
      size_t item = 0;
      nc_type type = NC_BYTE;
      int rank = 0;

      nc_inq_var (file, i, name, &type, &rank, NULL, NULL);
      nc_inq_type (file, type, NULL, &item);
      size += (3 + rank) * word + 4 + offset_size + padded ((double) strlen (name))
              + measure_attributes (file, i, word);
      size += rank == 0 ? (double) item : 0; /* A scalar's data. */
    }
  return size;
}

gboolean
assay_dataset_check_size (const AssayDataset *self, GError **error)
{
  const AssayVariable *variables = (const AssayVariable *) self->variables->data;
  int format = NC_FORMAT_NETCDF4, record_axis = -1;
  guint in_records = 0;
  double data = 0;

  nc_inq_format (self->id, &format);
  if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC)
    return TRUE;

  nc_inq_unlimdim (self->id, &record_axis);
  for (guint i = 0; i < self->variables->len; i++)
    in_records += variables[i].row_axis == record_axis;
  for (guint i = 0; i < self->variables->len; i++)
    {
      const double row = variables[i].width * (double) variables[i].item_size;

      /* Records are padded variable by variable, unless they hold just one. */
      data += (double) variables[i].rows
              * (variables[i].row_axis == record_axis && in_records > 1 ? padded (row) : row);
    }
  return assay_file_check_extent (self->file,
                                  measure_header (self->id, format == NC_FORMAT_64BIT_DATA ? 8 : 4,
                                                  format == NC_FORMAT_CLASSIC ? 4 : 8),
                                  data, error);
}
