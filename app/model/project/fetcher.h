/* Loads a project's inputs, each once however many runs and chains use it, and finds what is wrong
 * with its files. It blocks, and is for one thread at a time. */
#pragma once

#include "project.h"

typedef struct AssayFetcher AssayFetcher;

AssayFetcher *assay_fetcher_new (void);
void assay_fetcher_free (AssayFetcher *self);

/* Replaces an option of the engine in every recipe, unless `value` is NULL. */
void assay_fetcher_override (AssayFetcher *self, const char *option, const char *value);

/* Spares it the loading of `origin`. */
void assay_fetcher_offer (AssayFetcher *self, const AssayOrigin *origin, const AssayInput *input);

/* Makes it load again whatever comes of this file. */
void assay_fetcher_forget (AssayFetcher *self, const char *path);

AssayInput *assay_fetcher_load (AssayFetcher *self, const AssayOrigin *origin,
                                AssayProgress *progress, GError **error);

/* Loads the recipe's inputs. */
AssayOrder *assay_fetcher_make_order (AssayFetcher *self, const AssayRecipe *recipe,
                                      AssayProgress *progress, GError **error);

typedef enum
{
  ASSAY_TROUBLE_MISSING, /* A file is not there. */
  ASSAY_TROUBLE_CHANGED, /* A file is not what it was. */
  ASSAY_TROUBLE_PLUGIN,  /* An analysis is not installed. */
  ASSAY_TROUBLE_FAILED,  /* An input could not be loaded. */
} AssayTroubleKind;

typedef struct
{
  AssayTroubleKind kind;
  char *path;    /* Of the file that could be relinked, or NULL. */
  char *message; /* Names the file or the analysis. */
} AssayTrouble;

/* Gives an array of AssayTrouble, in which none is of the last kind. Cancelling leaves some out. */
GPtrArray *assay_fetcher_find_troubles (AssayFetcher *self, const AssayProject *project,
                                        AssayProgress *progress);

GPtrArray *assay_troubles_new (void);

/* Takes over `message`. */
void assay_troubles_add (GPtrArray *troubles, AssayTroubleKind kind, const char *path,
                         char *message);

/* Whether the origin needs a file that is not there, or an analysis that is not installed. */
gboolean assay_origin_is_out_of_reach (const AssayOrigin *origin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayFetcher, assay_fetcher_free)
