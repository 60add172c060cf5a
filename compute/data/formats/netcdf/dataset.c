#include "data/formats/netcdf/dataset.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <netcdf.h>
#include <netcdf_mem.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include "data/formats/netcdf/classic.h"

/* Groups can be linked in a circle. */
#define MAX_GROUP_DEPTH 16

struct AssayDataset
{
  AssayFile *file;
  int id;
  GArray *variables;
  GError *change; /* Of its file, for which it was closed early. */
};

/* HDF5's, if the library was built with that. 0 is the calling thread's stack of errors. */
extern int H5Eset_auto2 (gint64 stack, void *print, void *data) __attribute__ ((weak));
extern int H5Eclear2 (gint64 stack) __attribute__ ((weak));

static pthread_mutex_t library_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static GSList *open_datasets;

void
assay_netcdf_lock (void)
{
  pthread_mutex_lock (&library_lock);

  /* The library stops HDF5 from printing its errors only on the thread that came first. */
  if (H5Eset_auto2 != NULL)
    H5Eset_auto2 (0, NULL, NULL);
}

void
assay_netcdf_unlock (void)
{
  /* Errors that a thread leaves behind make HDF5 complain at exit. */
  if (H5Eclear2 != NULL)
    H5Eclear2 (0);
  pthread_mutex_unlock (&library_lock);
}

static gboolean
check_status (int status, GError **error)
{
  if (status == NC_ENOMEM || status == ENOMEM)
    return assay_fail_no_memory (error);
  if (status == NC_ENOFILTER)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("The data is compressed with a filter that is not installed. Name its "
                          "folder in HDF5_PLUGIN_PATH, or save the file with deflate."));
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
  char name[NC_MAX_NAME + 1] = "";
  int axes[NC_MAX_VAR_DIMS];
  int type, n_axes;
  int status = nc_inq_varndims (group, id, &n_axes);

  if (status != NC_NOERR || n_axes > NC_MAX_VAR_DIMS
      || (status = nc_inq_var (group, id, name, &type, NULL, axes, NULL)) != NC_NOERR
      || type > NC_STRING || n_axes == 0)
    return status;

  AssayVariable variable = {
    .dataset = self,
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

static void
close_dataset (AssayDataset *self)
{
  open_datasets = g_slist_remove (open_datasets, self);
  nc_close (self->id);
}

/* HDF5 knows a file by its inode. Of one that was saved again while it is still open, it would give
 * what it remembers. */
static void
close_changed_datasets (void)
{
  g_autoptr (GSList) all = g_slist_copy (open_datasets);

  for (const GSList *link = all; link != NULL; link = link->next)
    {
      AssayDataset *dataset = link->data;

      if (!assay_file_check_unchanged (dataset->file, &dataset->change))
        close_dataset (dataset);
    }
}

/* HDF5 locks a file while it writes it. */
static gboolean
is_being_written (const char *path)
{
  const int fd = open (path, O_RDONLY | O_CLOEXEC);
  const gboolean locked = fd >= 0 && flock (fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;

  if (fd >= 0)
    close (fd);
  return locked;
}

static gboolean
open_file (const AssayFile *file, int *id, GError **error)
{
  GBytes *bytes = assay_file_peek_bytes (file);

  if (bytes != NULL)
    return check_status (nc_open_mem ("table", NC_NOWRITE, g_bytes_get_size (bytes),
                                      (void *) g_bytes_get_data (bytes, NULL), id),
                         error);

  g_autofree char *path = assay_file_dup_plain_path (file);

  close_changed_datasets ();

  const int status = nc_open (path, NC_NOWRITE, id);

  if (status == NC_EHDFERR && is_being_written (path))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Another program has the file open for writing. Close it there first."));
  return check_status (status, error);
}

AssayDataset *
assay_dataset_open (AssayFile *file, GError **error)
{
  int id = 0;

  if (!assay_check_classic_netcdf (file, error) || !open_file (file, &id, error))
    return NULL;

  g_autoptr (AssayDataset) self = g_atomic_rc_box_new0 (AssayDataset);

  self->file = assay_file_ref (file);
  self->id = id;
  open_datasets = g_slist_prepend (open_datasets, self);
  self->variables = g_array_new (FALSE, FALSE, sizeof (AssayVariable));
  g_array_set_clear_func (self->variables, variable_clear);
  return check_status (add_group (self, id, "", 0), error) ? g_steal_pointer (&self) : NULL;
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
  if (self->change == NULL)
    close_dataset (self);
  assay_netcdf_unlock ();
  g_clear_error (&self->change);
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
  /* Its id may be another file's by now. */
  if (self->dataset->change != NULL)
    {
      g_propagate_error (error, g_error_copy (self->dataset->change));
      return FALSE;
    }

  g_autofree size_t *start = g_new0 (size_t, self->shape->len);
  g_autofree size_t *count = g_memdup2 (self->shape->data, self->shape->len * sizeof (size_t));

  start[0] = first;
  count[0] = rows;
  return check_status (nc_get_vara (self->group, self->id, start, count, items), error);
}
