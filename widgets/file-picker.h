/* The control of an option that names a file: it shows the name, opens a chooser, takes a drop and
 * can be cleared. The option's keywords, if any, stand in a menu beside "From a File…".
 *
 * Signal: "edited" (const char *text), with a path or a keyword; "" for neither. */
#pragma once

#include <gtk/gtk.h>

#include "engine/plugin.h"

#define ASSAY_TYPE_FILE_PICKER (assay_file_picker_get_type ())
G_DECLARE_FINAL_TYPE (AssayFilePicker, assay_file_picker, ASSAY, FILE_PICKER, GtkBox)

/* `none` names the choice of no file, or is NULL if one is needed. `text` may be NULL. */
GtkWidget *assay_file_picker_new (const AssayOption *option, const AssayPlugin *plugin,
                                  const char *none, const char *text);

/* Lets a chooser show the usual names of this kind of file, or all files. */
void assay_file_chooser_add_filters (GtkFileChooser *chooser, AssayFileKind kind);
