/* Where Assay's own files are. All are found from libassay, so the build folder, an installed
 * prefix and a moved prefix work alike. */
#pragma once

#include <glib.h>

typedef enum
{
  ASSAY_FOLDER_PLUGINS,
  ASSAY_FOLDER_FORMATS,
  ASSAY_FOLDER_LOCALE,
  ASSAY_FOLDER_SCHEMAS,
  ASSAY_FOLDER_LAPACK,
} AssayFolder;

char *assay_find_folder (AssayFolder folder);

/* For a process that has a locale and translations of its own. */
void assay_bind_translations (void);

/* Takes the user's locale and binds Assay's translations. A program calls it first. */
void assay_init_locale (void);
