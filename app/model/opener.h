/* Turns files and examples into sources in the background, one after another. */
#pragma once

#include "engine/progress.h"
#include "source.h"

typedef struct AssayOpener AssayOpener;

/* A file with its reading options, or an example with its plugin. */
typedef struct
{
  char *path;
  AssaySettings *reading;
  const AssayPlugin *plugin;
  const AssayExample *example;
} AssayLoad;

/* Gets the source to keep, or else an error. It is not called for what was cancelled. */
typedef void (*AssayLoadedFunc) (gpointer data, const AssayLoad *load, AssaySource *source,
                                 const GError *error);

AssayOpener *assay_opener_new (AssayLoadedFunc loaded, gpointer data);
void assay_opener_free (AssayOpener *self);

/* Copies `load`. */
void assay_opener_add (AssayOpener *self, const AssayLoad *load);

/* Ends the load in hand and those that wait. */
void assay_opener_cancel (AssayOpener *self);

/* Of the load in hand; NULL when there is none. */
AssayProgress *assay_opener_get_progress (const AssayOpener *self);
