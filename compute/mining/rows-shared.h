/* Working rows that are shared among ranks (engine/ranks.h). Every rank makes each of these calls,
 * and gets the same answer. Where the rows are whole they exchange nothing, so one code serves
 * both. Indices are among the rows of all ranks. */
#pragma once

#include "engine/ranks.h"
#include "mining/rows.h"

/* Where each rank's `n` rows begin, and after those their total. */
gsize *mining_find_starts (AssayJob *job, gsize n, GError **error);

/* Makes `self` this rank's share, after those of the ranks before it. */
gboolean mining_rows_share (MiningRows *self, AssayJob *job, GError **error);

/* A view of this rank's part of the work: a run that begins at a multiple of `grain`, so that sums
 * within such blocks do not depend on the ranks. A share leaves its first few rows to the rank
 * before and borrows some from those after; whole rows are divided evenly. It may have no rows.
 * Free it before `self`. */
MiningRows *mining_rows_deal (const MiningRows *self, AssayJob *job, gsize grain, GError **error);

/* Completes an array with an item of `size` bytes for each of the rows that were dealt from. It has
 * room for a grain more, and the results for the view's rows lie from item `dealt->skipped` on. */
gboolean mining_rows_hand_back (const MiningRows *dealt, AssayJob *job, gpointer items, gsize size,
                                GError **error);

/* Each of `n` values becomes the sum, or the least, of all ranks'. A sum carries any bits unchanged
 * where the other ranks have 0. */
gboolean mining_rows_add_up (const MiningRows *self, AssayJob *job, gpointer words, gsize n,
                             GError **error);
gboolean mining_rows_take_least (const MiningRows *self, AssayJob *job, gsize *values, gsize n,
                                 GError **error);

/* The `bytes` of each part, in their order, for g_free(). */
gpointer mining_rows_gather_parts (const MiningRows *self, AssayJob *job, gconstpointer mine,
                                   gsize bytes, GError **error);

/* Gives all the `bytes` that one part has. */
gboolean mining_rows_broadcast (const MiningRows *self, AssayJob *job, guint part, gpointer data,
                                gsize bytes, GError **error);

/* Some rows' working values, row after row. */
gboolean mining_rows_collect (const MiningRows *self, AssayJob *job, const gsize *indices,
                              gsize count, double *values, GError **error);

/* Whether this rank has the row with that index, which is then its row `index - self->first`. */
static inline gboolean
mining_rows_hold (const MiningRows *self, gsize index)
{
  return index >= self->first && index - self->first < self->n;
}
