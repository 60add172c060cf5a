/* A source: an open input, how it is shaped, the analysis set up for it, and its latest result.
 * Only the document changes a source. */
#pragma once

#include "data/row-set.h"
#include "definition.h"
#include "preview.h"
#include "recipe.h"

/* An analysis as it stands for one source. */
typedef struct
{
  const AssayPlugin *plugin;
  int suits;               /* An ASSAY_SUITS value. */
  AssaySettings *settings; /* Guessed columns at first, then whatever the user sets. */
  AssaySettings *guesses;
} AssayOffer;

typedef struct AssaySource AssaySource;

struct AssaySource
{
  AssayInput *input;
  AssayOrigin *origin; /* Of `input`. */
  char *title;         /* UTF-8, whatever the file's name is. */
  guint id;            /* By which its project knows it; 0 until it does. */

  AssayOffer *offers; /* One for each plugin that takes its kind of input, the best suited first. */
  guint n_offers;
  AssayOffer *chosen;  /* NULL only if there is no such plugin. */
  AssaySource *second; /* Or NULL. */

  /* Shaping, as typed, for every analysis. The definitions stand for the option `define`. */
  AssaySettings *shaping;
  GPtrArray *definitions;
  AssayPreview *preview; /* The latest that has landed. NULL for an image. */

  AssayRowSet *selection; /* Rows of the file; NULL if none is selected. */

  /* How it is looked at: the options of its plot of two columns, and for each figure's name the
   * AssaySettings of its style. */
  AssaySettings *plot;
  GHashTable *styles;

  AssayResult *result;      /* Or NULL. */
  AssayOrder *result_order; /* What gave it. */
  double seconds;           /* That its last run took; INFINITY if there was none to its end. */
};

/* Asks every plugin about the table, which may read all of it: keep this off the main thread. */
AssaySource *assay_source_new (const AssayInput *input, const AssayOrigin *origin);
AssaySource *assay_source_ref (const AssaySource *self);
void assay_source_unref (AssaySource *self);

gboolean assay_source_is_image (const AssaySource *self);

/* Whether the plugin takes its kind of input: tables, or images. */
gboolean assay_source_is_for (const AssaySource *self, const AssayPlugin *plugin);

/* Takes the input and origin of `fresh`, a new reading of its data. All settings are kept, but if
 * the reading options differ then guesses that were neither changed nor run are made anew. The
 * selection goes if the count of rows differs. */
void assay_source_renew (AssaySource *self, AssaySource *fresh);

void assay_source_choose (AssaySource *self, const AssayPlugin *plugin);

/* Chooses the plugin with just these settings, shaping too, and guesses only for what is required
 * but absent. */
void assay_source_set_up (AssaySource *self, const AssayPlugin *plugin,
                          const AssaySettings *settings);

/* The second source, if there is one and the chosen analysis takes it. */
const AssaySource *assay_source_get_second (const AssaySource *self);

/* What a preview of the shaping would be made of now. Not for an image. */
AssayOrder *assay_source_make_preview_order (const AssaySource *self);

/* Whether the preview is of the shaping as it stands. An image has none to wait for. */
gboolean assay_source_is_previewed (const AssaySource *self);

/* The table of the first or second input, with the columns that have been added. */
const AssayTable *assay_source_get_columns (const AssaySource *self, guint input);

/* What Run would do now. Options that do not apply are hidden in the form, and left out here. */
AssayOrder *assay_source_make_order (const AssaySource *self, const AssaySettings *engine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssaySource, assay_source_unref)
