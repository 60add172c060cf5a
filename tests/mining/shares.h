/* Analyses on ranks that each have a share of the table, against one device. */
#pragma once

#include "support/runs.h"

#define RANKS 4

typedef struct
{
  const char *plugin;
  const AssayInput *input;
  const gsize *cuts; /* Each rank's first row, and then the end. */
  const char *settings;
  AssayResult *results[RANKS];
  GError *errors[RANKS];
} Shares;

/* Gives whether all ranks succeeded. */
gboolean shares_run (Shares *self);
void shares_clear (Shares *self);

/* Asserts that ranks with these shares, and ranks with the whole table, get the very result of one
 * device, and gives that. */
AssayResult *assert_same_on_ranks (const char *plugin, const AssayInput *input, const gsize *cuts,
                                   const char *settings);
void assert_refused_on_shares (const char *plugin, const AssayInput *input, const gsize *cuts,
                               const Refusal *refusal);

/* Shares of any size, often none or ending on a multiple of 4096. */
void draw_cuts (guint64 seed, gsize rows, gsize cuts[RANKS + 1]);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Shares, shares_clear)
