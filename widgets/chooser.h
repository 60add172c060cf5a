/* File choosers. Nothing else keeps one alive, so its owner has a `place` for it, which is NULL
 * while none is open. */
#pragma once

#include <gtk/gtk.h>

/* A modal chooser over the window of `owner`, not yet shown. `response` gets the owner and the
 * response, and takes the files. */
GtkFileChooser *assay_chooser_new (GtkFileChooserNative **place, gpointer owner, const char *title,
                                   GtkFileChooserAction action, const char *accept,
                                   GCallback response);

/* In the folder of `path`, if there is one. */
void assay_chooser_start_near (GtkFileChooser *chooser, const char *path);

/* Ends the chooser, and gives its GFiles; none if the user has cancelled. */
GSList *assay_chooser_take_files (GtkFileChooserNative **place, int response);

/* For an owner that is going. */
void assay_chooser_close (GtkFileChooserNative **place);
