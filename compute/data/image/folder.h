/* The files of a batch: finding the images, and naming what is made of them. */
#pragma once

#include <gio/gio.h>

/* Whether it ends as the name of a PNG, a JPEG or a TIFF does. */
gboolean assay_path_names_image (const char *path);

/* `paths`, which end with NULL, with each folder replaced by the images in it, in the order of
 * their names' bytes. An image is a file that begins like one or is named like one, and is not
 * hidden. Fails if that leaves no file. */
GPtrArray *assay_list_images (const char *const *paths, GCancellable *cancellable, GError **error);

typedef struct AssayOutputNames AssayOutputNames;

AssayOutputNames *assay_output_names_new (const char *folder, const GPtrArray *inputs);
void assay_output_names_free (AssayOutputNames *self);

/* Keeps the outputs off one more file than the inputs. */
void assay_output_names_protect (AssayOutputNames *self, const char *path);

/* FOLDER/STEM-`ending` for an input. STEM is numbered if an earlier input has the same, or if the
 * path would lead to an input. */
char *assay_output_names_make (AssayOutputNames *self, guint index, const char *ending);
