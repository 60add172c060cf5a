/* The files and projects that were opened last. They are kept with the preferences. */
#pragma once

#include <gtk/gtk.h>

/* Puts it first, unless the desktop is set to remember no files. */
void assay_recent_add (const char *path);
void assay_recent_remove (const char *path);
void assay_recent_clear (void);

/* Their URIs, the latest first. */
GStrv assay_recent_dup_uris (void);

/* For people: the name of the file, and its folder. */
void assay_recent_describe (const char *uri, char **name, char **folder);

/* Calls `changed` with `object` now and after every change, for as long as the object lives. */
void assay_recent_watch (gpointer object, GCallback changed);
