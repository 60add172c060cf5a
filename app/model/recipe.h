/* How data and results come about, without the data itself. An origin says where an input comes
 * from, and a recipe is an analysis of some origins. A result can be an origin in its turn, so they
 * make chains. Both are immutable and reference-counted. Projects store them, Copy as Command
 * writes them as words, and a replay follows them. */
#pragma once

#include "order.h"

typedef struct AssayRecipe AssayRecipe;

typedef enum
{
  ASSAY_ORIGIN_FILE,
  ASSAY_ORIGIN_EXAMPLE,
  ASSAY_ORIGIN_PASTE,
  ASSAY_ORIGIN_RESULT,
} AssayOriginKind;

typedef struct
{
  AssayOriginKind kind;
  const char *title; /* For people. If none is given, one is made from the name. */

  /* A file's absolute path, an example's name, or the name of a result's table or image. */
  const char *name;
  const AssaySettings *reading; /* Reading options; never NULL in one that was made. */
  GBytes *text;                 /* That was pasted. */
  const AssayRecipe *recipe;    /* Of the result. */
} AssayOrigin;

struct AssayRecipe
{
  const AssayPlugin *plugin;
  const AssayOrigin *inputs[ASSAY_ORDER_MAX_INPUTS];
  guint n_inputs;
  const AssaySettings *settings; /* As in an order. */
};

/* These copy `fields`, and take references of their own. */
AssayOrigin *assay_origin_new (const AssayOrigin *fields);
AssayOrigin *assay_origin_ref (const AssayOrigin *self);
void assay_origin_unref (AssayOrigin *self);

/* The same origin, read with other options. */
AssayOrigin *assay_origin_new_reading (const AssayOrigin *self, const AssaySettings *reading);

/* Titles do not count, and for the same content neither do reading options. */
gboolean assay_origin_has_same_content (const AssayOrigin *a, const AssayOrigin *b);
gboolean assay_origin_equal (const AssayOrigin *a, const AssayOrigin *b);

AssayRecipe *assay_recipe_new (const AssayRecipe *fields);
AssayRecipe *assay_recipe_ref (const AssayRecipe *self);
void assay_recipe_unref (AssayRecipe *self);

/* Reads, makes or computes the input. These block, so keep them off the main thread and the
 * compute thread. `progress` may be NULL. */
AssayInput *assay_origin_load (const AssayOrigin *self, AssayProgress *progress, GError **error);

/* Likewise, given the result of its recipe and the engine's options. Either may be NULL. */
AssayInput *assay_origin_load_with (const AssayOrigin *self, const AssayResult *result,
                                    const AssaySettings *engine, AssayProgress *progress,
                                    GError **error);

/* Runs on the compute thread, which has the GPU, and waits for that. */
AssayResult *assay_run_in_turn (const AssayRequest *request, AssayProgress *progress,
                                GError **error);

/* Whether its bytes can be looked at again: those of a paste or a file, but not of a pipe. */
gboolean assay_origin_can_glance (const AssayOrigin *self);

/* See data/glance.h. `earlier` is some reading of the same content, which is shown if it is still
 * right; or NULL. Blocks. */
struct AssayGlance *assay_origin_glance (const AssayOrigin *self, const AssayInput *earlier,
                                         AssayProgress *progress, GError **error);

/* The shell command that gives the same result: a line of assay-cli, after those that make its
 * inputs. */
char *assay_recipe_format_command (const AssayRecipe *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayOrigin, assay_origin_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayRecipe, assay_recipe_unref)
