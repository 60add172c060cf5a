#include "base/paths.h"

#include <dlfcn.h>
#include <libintl.h>
#include <locale.h>

static const struct
{
  const char *in_build;  /* From the build folder. */
  const char *installed; /* From the library's folder. */
} folders[] = {
  [ASSAY_FOLDER_PLUGINS] = { "plugins", "assay/plugins" },
  [ASSAY_FOLDER_FORMATS] = { "compute/data/formats", "assay/formats" },
  [ASSAY_FOLDER_LOCALE] = { "po", ASSAY_LIB_TO_DATA "/locale" },
  [ASSAY_FOLDER_SCHEMAS] = { "resources", "assay" },
  [ASSAY_FOLDER_LAPACK] = { "compute/mining/pca/lapack", "assay" },
};

char *
assay_find_folder (AssayFolder folder)
{
  Dl_info library = { .dli_fname = "." };

  dladdr (folders, &library);

  g_autofree char *home = g_path_get_dirname (library.dli_fname);
  g_autofree char *built_plugins = g_build_filename (home, "..", "plugins", NULL);

  if (g_str_has_suffix (home, "/compute") && g_file_test (built_plugins, G_FILE_TEST_IS_DIR))
    return g_build_filename (home, "..", folders[folder].in_build, NULL);
  return g_build_filename (home, folders[folder].installed, NULL);
}

void
assay_bind_translations (void)
{
  g_autofree char *folder = assay_find_folder (ASSAY_FOLDER_LOCALE);

  bindtextdomain (GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}

void
assay_init_locale (void)
{
  setlocale (LC_ALL, "");
  assay_bind_translations ();
  textdomain (GETTEXT_PACKAGE);
}
