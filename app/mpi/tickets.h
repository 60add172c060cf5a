/* The counter on rank 0 from which all ranks take their pieces. */
#pragma once

#include <glib.h>

typedef struct Tickets Tickets;

/* Every rank calls these two, with no other thread in MPI. */
Tickets *tickets_new (gboolean on_one_node);
void tickets_free (Tickets *self);

guint64 tickets_take (Tickets *self);

/* Whether this rank must call tickets_serve() often, for the others to get theirs while it
 * computes. */
gboolean tickets_need_serving (const Tickets *self);
void tickets_serve (Tickets *self);
