/* The repeated median's part of a search, which ranks the points' medians. How many of a point's
 * slopes lie below a cut tells on which side its median lies, unless the cut falls between its
 * middle two. Those are then its nearest slopes on either side (nearest.h), which are looked for
 * only once they matter. */
#pragma once

#include "regression/slopes/search.h"

SlopesMedians *slopes_medians_new (const SlopesSearch *search, GError **error);
void slopes_medians_free (SlopesMedians *self);

/* The medians below the cut that was just counted; or fewer, where that leaves the middle ranks on
 * the same side. The first such cut must be SLOPES_TOP. */
gboolean slopes_medians_count (SlopesSearch *search, const SlopesReply *reply, guint64 *count,
                               GError **error);

/* Keeps each point's count at that cut, as those of the base or of the high bound. */
void slopes_medians_keep_count (SlopesMedians *self, gboolean as_base);
SlopesCode slopes_medians_get_high (const SlopesMedians *self);

/* A draw has three parts. The first finds the points whose medians lie from the base up to the high
 * bound, and gives the slopes that it would take to list theirs. */
gboolean slopes_medians_gather (SlopesSearch *search, guint64 *size, GError **error);
void slopes_medians_plan (SlopesSearch *search);
void slopes_medians_take (SlopesSearch *search, const double *picked);
