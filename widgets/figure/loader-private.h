/* Shared by the loader's two files. */
#pragma once

#include "figure/loader.h"

typedef struct
{
  AssayFigure *figure;
  const AssayLayer *layer;
  guint index;
  AssayDetailRequest request;
  gboolean for_detail, for_overview;
  GCancellable *cancellable;
} AssayLoaderJob;

/* The work on one layer. A failure counts as an answer, so that it is not repeated for ever. */
typedef struct
{
  AssayLoaderJob *running;
  AssayDetailRequest answered;      /* Zeroed if the detail is from an earlier figure. */
  const AssayTheme *overview_theme; /* NULL if the overview is. */
  GError *error;
} AssayLoaderSlot;

struct _AssayLoader
{
  GObject parent_instance;

  AssayFigure *figure; /* The newest, which the scene may not have reached. */
  GCancellable *scan;
  GError *scan_error;

  AssayScene *scene;
  AssayLoaderSlot *slots; /* One for each of its layers. */
  AssayPage page;
  AssayRowSet *selection;
  guint grace_source;
};

/* Starts what each layer needs next, and calls off what it no longer does. */
void assay_loader_start_jobs (AssayLoader *self);
