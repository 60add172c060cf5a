/* Turns origins into sources in the background, one after another. */
#pragma once

#include "engine/progress.h"
#include "source.h"

typedef struct AssayOpener AssayOpener;

typedef struct
{
  const AssayOrigin *origin;
  const AssayResult *result;   /* That of the origin's recipe, if it is at hand. */
  const AssaySettings *engine; /* For its `threads`; may be NULL. */
  gboolean is_trusted;         /* The reader's doubts are not to be put to the user. */
} AssayLoad;

/* Gets the source to keep, or else an error. It is not called for what was cancelled. */
typedef void (*AssayLoadedFunc) (gpointer data, const AssayLoad *load, AssaySource *source,
                                 const GError *error);

AssayOpener *assay_opener_new (AssayLoadedFunc loaded, gpointer data);
void assay_opener_free (AssayOpener *self);

/* Copies `load`, and takes references of its own. */
void assay_opener_add (AssayOpener *self, const AssayLoad *load);

/* Ends the load in hand and those that wait. */
void assay_opener_cancel (AssayOpener *self);

/* Of the load in hand; NULL when there is none. */
AssayProgress *assay_opener_get_progress (const AssayOpener *self);
