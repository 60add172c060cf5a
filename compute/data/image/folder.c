#include "data/image/folder.h"

#include <glib/gi18n-lib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "data/formats/formats.h"

struct AssayOutputNames
{
  char *folder;
  GPtrArray *stems;
  GHashTable *taken;      /* From each stem, in lower case, to the last number given to it. */
  GHashTable *identities; /* Of the files that must stay. */
};

gboolean
assay_path_names_image (const char *path)
{
  static const char *const suffixes[] = { ".png", ".jpg", ".jpeg", ".tif", ".tiff", NULL };
  g_autofree char *suffix = g_ascii_strdown (strrchr (path, '.') ? strrchr (path, '.') : "", -1);

  return g_strv_contains (suffixes, suffix);
}

/* The name counts too, so that an image too damaged to be recognised is reported, not passed over.
 */
static gboolean
is_image (const char *path, AssayJob *job)
{
  struct stat status;

  if (stat (path, &status) == 0 && !S_ISREG (status.st_mode))
    return FALSE;
  if (assay_path_names_image (path))
    return TRUE;

  g_autoptr (AssayFile) file = assay_file_open (path, job, NULL);
  return file != NULL && assay_file_is_picture (file);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static gboolean
add_folder (GPtrArray *files, const char *folder, AssayJob *job, GError **error)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, error);
  const guint first = files->len;
  const char *name;

  if (entries == NULL)
    return FALSE;
  while ((name = g_dir_read_name (entries)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (!assay_job_check (job, error))
        return FALSE;
      if (*name != '.' && is_image (path, job))
        g_ptr_array_add (files, g_steal_pointer (&path));
    }
  if (files->len > first)
    qsort (files->pdata + first, files->len - first, sizeof (char *), compare_paths);
  return TRUE;
}

GPtrArray *
assay_list_images (const char *const *paths, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (AssayProgress) progress = assay_progress_new (cancellable);
  g_autoptr (AssayJob) job = assay_job_new (1, progress);

  for (const char *const *path = paths; *path != NULL; path++)
    if (!g_file_test (*path, G_FILE_TEST_IS_DIR))
      g_ptr_array_add (files, g_strdup (*path));
    else if (!add_folder (files, *path, job, error))
      return NULL;
  if (files->len > 0)
    return g_steal_pointer (&files);

  g_autofree char *joined = g_strjoinv (", ", (char **) paths);
  g_autofree char *names = g_filename_display_name (joined);
  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
               _ ("There is no PNG, JPEG or TIFF image in %s. Folders inside are not searched."),
               names);
  return NULL;
}

static char *
find_stem (const char *path)
{
  char *name = g_path_get_basename (path);
  char *dot = strrchr (name, '.');

  if (dot != NULL && dot != name)
    *dot = '\0';
  return name;
}

/* Letter case is ignored, as the file systems of memory cards do. */
static gboolean
take_stem (AssayOutputNames *self, const char *stem)
{
  g_autofree char *key = g_ascii_strdown (stem, -1);

  return !g_hash_table_contains (self->taken, key)
         && g_hash_table_insert (self->taken, g_steal_pointer (&key), GUINT_TO_POINTER (1));
}

static void
number_stem (AssayOutputNames *self, guint index)
{
  g_autofree char *stem = self->stems->pdata[index];
  char *key = g_ascii_strdown (stem, -1), *numbered = NULL;
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->taken, key));

  do
    {
      g_free (numbered);
      numbered = g_strdup_printf ("%s-%u", stem, ++number);
    }
  while (!take_stem (self, numbered));
  g_hash_table_insert (self->taken, key, GUINT_TO_POINTER (number));
  self->stems->pdata[index] = numbered;
}

/* The same for every name and link of a file. NULL if there is no file. */
static char *
identify (const char *path)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return NULL;
  return g_strdup_printf ("%ju:%ju", (uintmax_t) status.st_dev, (uintmax_t) status.st_ino);
}

AssayOutputNames *
assay_output_names_new (const char *folder, const GPtrArray *inputs)
{
  AssayOutputNames *self = g_new (AssayOutputNames, 1);
  g_autofree gboolean *clashes = g_new (gboolean, inputs->len);

  *self = (AssayOutputNames){ g_strdup (folder), g_ptr_array_new_with_free_func (g_free),
                              g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                              g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

  /* Numbers come second, so that they take no stem from a file that has it by name. */
  for (guint i = 0; i < inputs->len; i++)
    {
      g_ptr_array_add (self->stems, find_stem (inputs->pdata[i]));
      clashes[i] = !take_stem (self, self->stems->pdata[i]);
      assay_output_names_protect (self, inputs->pdata[i]);
    }
  for (guint i = 0; i < inputs->len; i++)
    if (clashes[i])
      number_stem (self, i);
  return self;
}

void
assay_output_names_free (AssayOutputNames *self)
{
  g_hash_table_unref (self->identities);
  g_hash_table_unref (self->taken);
  g_ptr_array_unref (self->stems);
  g_free (self->folder);
  g_free (self);
}

void
assay_output_names_protect (AssayOutputNames *self, const char *path)
{
  char *identity = identify (path);

  if (identity != NULL)
    g_hash_table_add (self->identities, identity);
}

char *
assay_output_names_make (AssayOutputNames *self, guint index, const char *ending)
{
  while (TRUE)
    {
      g_autofree char *name = g_strjoin ("-", self->stems->pdata[index], ending, NULL);
      g_autofree char *path = g_build_filename (self->folder, name, NULL);
      g_autofree char *identity = identify (path);

      if (identity == NULL || !g_hash_table_contains (self->identities, identity))
        return g_steal_pointer (&path);
      number_stem (self, index);
    }
}
