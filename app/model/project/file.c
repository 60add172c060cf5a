#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "data/file.h"
#include "data/output.h"
#include "format.h"
#include "links.h"

gboolean
assay_path_names_project (const char *path)
{
  const char *suffix = strrchr (path, '.');

  return suffix != NULL && g_ascii_strcasecmp (suffix, ASSAY_PROJECT_SUFFIX) == 0;
}

/* Where the file itself lies, whatever links lead to it. NULL if there is no such folder. */
static char *
find_folder (const char *path)
{
  g_autofree char *real = realpath (path, NULL);
  g_autofree char *folder = g_path_get_dirname (real != NULL ? real : path);

  return realpath (folder, NULL);
}

/* Some editors of Windows save text as UTF-16, which they mark. */
static GBytes *
recode (GBytes *content)
{
  gsize size = 0;
  const char *bytes = g_bytes_get_data (content, &size);
  const gboolean is_marked =
      size >= 2 && (memcmp (bytes, "\xff\xfe", 2) == 0 || memcmp (bytes, "\xfe\xff", 2) == 0);
  char *text =
      is_marked ? g_convert (bytes, (gssize) size, "UTF-8", "UTF-16", NULL, &size, NULL) : NULL;

  return text != NULL ? g_bytes_new_take (text, size) : g_bytes_ref (content);
}

static AssayProject *
read_project (const char *path, GError **error)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayFile) file = assay_file_open (path, job, error);

  if (file == NULL
      || !assay_memory_check (3.0 * (double) assay_file_get_size (file), _ ("this project"), error))
    return NULL;
  if (assay_file_get_size (file) == 0)
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT, _ ("The file is empty."));
      return NULL;
    }

  g_autoptr (GBytes) content = assay_file_read_all (file, job, error);

  if (content == NULL)
    return NULL;

  g_autoptr (GBytes) text = recode (content);
  g_autofree char *folder = find_folder (path);
  g_auto (AssayJson) json = { NULL };

  assay_json_parse (&json, g_bytes_get_data (text, NULL), g_bytes_get_size (text));

  AssayProject *project = json.error == NULL ? assay_project_decode (&json, folder) : NULL;

  if (project == NULL)
    g_propagate_error (error, g_steal_pointer (&json.error));
  return project;
}

AssayProject *
assay_project_load (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  AssayProject *project = read_project (path, error);

  if (project == NULL)
    g_prefix_error (error, "%s: ", name);
  return project;
}

static void
load_thread (GTask *task, gpointer object, gpointer path, GCancellable *cancellable)
{
  GError *error = NULL;
  AssayProject *project = assay_project_load (path, &error);

  if (project != NULL)
    g_task_return_pointer (task, project, (GDestroyNotify) assay_project_free);
  else
    g_task_return_error (task, error);
}

void
assay_project_load_async (const char *path, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, data);

  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, load_thread);
}

AssayProject *
assay_project_load_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

gboolean
assay_project_check_path (const AssayProject *self, const char *path, GError **error)
{
  g_autoptr (GPtrArray) files = assay_project_list_files (self);
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *folder = find_folder (path);
  GStatBuf target, input;

  if (folder == NULL || g_access (folder, W_OK) != 0)
    return assay_fail_to_write (path, errno, error);
  if (g_stat (path, &target) != 0)
    return errno == ENOENT || assay_fail_to_write (path, errno, error);
  if (S_ISDIR (target.st_mode))
    return assay_fail_to_write (path, EISDIR, error);

  for (guint i = 0; i < files->len; i++)
    if (g_stat (files->pdata[i], &input) == 0 && input.st_dev == target.st_dev
        && input.st_ino == target.st_ino)
      return assay_fail (error, ASSAY_ERROR_OUTPUT,
                         _ ("%s is an input of this project, and is never overwritten. "
                            "Choose another name."),
                         name);
  return TRUE;
}

typedef struct
{
  const cJSON *root;
  const char *path;
} Content;

/* Without the sync, a loss of power could leave the new name on an empty file. */
static gboolean
write_content (FILE *stream, gconstpointer data, GError **error)
{
  const Content *content = data;

  assay_json_print (content->root, stream);
  return (fflush (stream) == 0 && (fsync (fileno (stream)) == 0 || errno == EINVAL))
         || assay_fail_to_write (content->path, errno, error);
}

static gboolean
write_project (const AssayProject *self, const char *path, gboolean relative, GError **error)
{
  g_autofree char *folder = find_folder (path);

  if (folder == NULL)
    return assay_fail_to_write (path, errno, error);

  g_autoptr (cJSON) root = assay_project_encode (self, relative ? folder : NULL);

  if (!assay_write_file (path, write_content, &(Content){ root, path }, error))
    return FALSE;

  /* The new name should last too, but not every file system can sync a folder. */
  const int fd = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  if (fd >= 0)
    {
      fsync (fd);
      close (fd);
    }
  return TRUE;
}

gboolean
assay_project_save (AssayProject *self, const char *path, GError **error)
{
  g_autoptr (GPtrArray) files = assay_project_list_files (self);

  if (!assay_project_check_path (self, path, error))
    return FALSE;
  for (guint i = 0; i < files->len; i++)
    if (g_hash_table_lookup (self->checksums, files->pdata[i]) == NULL)
      g_hash_table_replace (self->checksums, g_strdup (files->pdata[i]),
                            assay_path_compute_checksum (files->pdata[i]));
  return write_project (self, path, TRUE, error);
}

gboolean
assay_project_save_draft (const AssayProject *self, const char *path, GError **error)
{
  return write_project (self, path, FALSE, error);
}
