/* A project: the user's work as plain data, with no table or figure in it. It is what a .assay file
 * holds; docs/projects.md describes the format. Paths are absolute here. */
#pragma once

#include "data/row-set.h"
#include "model/definition.h"
#include "model/recipe.h"

/* Raised only when an older Assay would misread a file. Every older version must still be read. */
#define ASSAY_PROJECT_VERSION 1
#define ASSAY_PROJECT_SUFFIX ".assay"

/* A source, as in source.h. Its tables lead from a name to AssaySettings. */
typedef struct
{
  guint id;     /* From 1. */
  guint second; /* The id of its second input, or 0. */
  guint run;    /* The number of the run that it shows, or 0. */
  AssayOrigin *origin;

  char *analysis;       /* The chosen one, or NULL. */
  GHashTable *settings; /* Of each analysis. */
  AssaySettings *shaping;
  GPtrArray *definitions;

  /* At most one is set. What a file says stays text until there is a table to check it against. */
  AssayRowSet *selection;
  char *selection_text;

  AssaySettings *plot;
  GHashTable *styles;
} AssayStoredSource;

/* A run, as in runs.h. */
typedef struct
{
  guint number;
  char *name;
  gboolean pinned;
  guint source, second; /* Ids; the second may be 0. */
  AssayRecipe *recipe;
  AssayResult *digest;
} AssayStoredRun;

typedef struct
{
  GPtrArray *sources;
  GPtrArray *runs; /* By their numbers. */
  AssaySettings *engine;
  GHashTable *overlay_styles;

  guint current;       /* The id of a source, or 0. */
  AssaySettings *view; /* What else the window shows, such as its page. */

  GHashTable *checksums; /* A file's path to its SHA-256, or to NULL if that is not known. */
  char *draft_of;        /* In a draft, the file that the work was last saved in; or NULL. */
  char *draft_stamp; /* The size and time that file had when the work was last in step with it. */
} AssayProject;

AssayProject *assay_project_new (void);
void assay_project_free (AssayProject *self);

/* These copy what they are given. Any table, array or settings of `source` may be NULL for none. */
AssayStoredSource *assay_project_add_source (AssayProject *self, const AssayStoredSource *source);
void assay_project_add_run (AssayProject *self, const AssayStoredRun *run);

/* NULL if there is none. */
const AssayStoredSource *assay_project_find_source (const AssayProject *self, guint id);
const AssayStoredRun *assay_project_find_run (const AssayProject *self, guint number);

/* The plugin of this name. For one that is not installed it is a stand-in that has only the name,
 * so that its recipes can be kept and saved again. */
const AssayPlugin *assay_project_find_plugin (const char *name);
gboolean assay_plugin_is_installed (const AssayPlugin *plugin);

/* Takes every checksum that `other` has. */
void assay_project_merge_checksums (AssayProject *self, const AssayProject *other);

/* Copies every entry of `from`, which may be NULL. */
void assay_settings_table_merge (GHashTable *to, GHashTable *from);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayProject, assay_project_free)
