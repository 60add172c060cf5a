/* What team.c and exchanges.c share. */
#pragma once

#include "team.h"

/* So many words can be added up in the meeting itself. */
#define TEAM_CARRIED_WORDS 61

typedef enum
{
  PURPOSE_AGREE,
  PURPOSE_ADD_UP,
  PURPOSE_GATHER,
  PURPOSE_SWAP,
} Purpose;

/* Fails unless all ranks come, for the same `purpose` and `size`. Then adds up the first `bytes` of
 * `carried` as words. */
gboolean team_meet (AssayRanks *ranks, Purpose purpose, gsize size, gpointer carried, gsize bytes,
                    GError **error);

gboolean team_add_up (AssayRanks *ranks, guint64 *values, gsize n, GError **error);
gboolean team_gather (AssayRanks *ranks, gpointer all, const gsize *sizes, GError **error);
gboolean team_swap (AssayRanks *ranks, gconstpointer sent, const gsize *sent_sizes,
                    gpointer received, const gsize *received_sizes, GError **error);
