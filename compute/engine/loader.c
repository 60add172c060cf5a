#include "engine/loader.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/adapter.h"

static gboolean
read_exactly (int file, gpointer bytes, gsize n, guint64 offset)
{
  return pread (file, bytes, n, (off_t) offset) == (gssize) n;
}

static gboolean
holds_segments (int file, guint64 size, const ElfW (Ehdr) * header)
{
  for (guint i = 0; i < header->e_phnum; i++)
    {
      ElfW (Phdr) segment;

      if (!read_exactly (file, &segment, sizeof segment, header->e_phoff + i * sizeof segment)
          || segment.p_offset + segment.p_filesz > size)
        return FALSE;
    }
  return header->e_shoff + (guint64) header->e_shnum * header->e_shentsize <= size;
}

/* NULL if it is a whole library. dlopen() maps one that is cut short, and dies of SIGBUS. */
static const char *
find_damage (int file)
{
  struct stat status;
  ElfW (Ehdr) header = { 0 };

  if (fstat (file, &status) != 0 || !S_ISREG (status.st_mode)
      || !read_exactly (file, header.e_ident, SELFMAG, 0)
      || memcmp (header.e_ident, ELFMAG, SELFMAG) != 0)
    return _ ("it is not a shared library");
  if (!read_exactly (file, &header, sizeof header, 0))
    return _ ("the file is cut short");

  /* dlopen() says of some that there is no such file. */
  Dl_info own;
  if (dladdr ((gpointer) find_damage, &own) != 0
      && (header.e_machine != ((const ElfW (Ehdr) *) own.dli_fbase)->e_machine
          || header.e_phentsize != sizeof (ElfW (Phdr))))
    return _ ("it was built for another kind of processor");
  return holds_segments (file, status.st_size, &header) ? NULL : _ ("the file is cut short");
}

static gboolean
check_file (const char *path, GError **error)
{
  const int file = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

  if (file < 0)
    return assay_fail (error, ASSAY_ERROR_INPUT, "%s", g_strerror (errno));

  const char *damage = find_damage (file);

  close (file);
  return damage == NULL || assay_fail (error, ASSAY_ERROR_INPUT, "%s", damage);
}

/* All its symbols are bound now, so that a missing one cannot end a run. */
static GModule *
open_module (const char *path, GError **error)
{
  GModule *module = g_module_open (path, G_MODULE_BIND_LOCAL);

  if (module == NULL)
    {
      g_autofree char *prefix = g_strconcat (path, ": ", NULL);
      const char *cause = g_module_error ();
      g_autofree char *valid =
          g_utf8_make_valid (cause + (g_str_has_prefix (cause, prefix) ? strlen (prefix) : 0), -1);

      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                   _ ("it needs something that this system or this version of Assay lacks (%s)"),
                   valid);
    }
  return module;
}

static gboolean
check_descriptor (const AssayPlugin *plugin, GError **error)
{
  if (plugin->abi != ASSAY_PLUGIN_ABI)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("it was built for another version of Assay"));
  return (plugin->name != NULL && plugin->title != NULL && plugin->options != NULL
          && plugin->run != NULL && plugin->max_inputs > 0
          && plugin->max_inputs <= ASSAY_MAX_INPUTS)
         || assay_fail (error, ASSAY_ERROR_INPUT, _ ("its descriptor is incomplete"));
}

const AssayPlugin *
assay_plugin_load (const char *path, GError **error)
{
  GModule *module = check_file (path, error) ? open_module (path, error) : NULL;
  const AssayPlugin *plugin = NULL;

  if (module == NULL)
    return NULL;

  /* Even if it is skipped: its constructors have run, and may have left threads or handlers. */
  g_module_make_resident (module);
  if (!g_module_symbol (module, "assay_plugin", (gpointer *) &plugin))
    return api_adapt (module, path, error);
  return check_descriptor (plugin, error) ? plugin : NULL;
}
