#include "pyramid.h"

#include "base/shared.h"
#include "samples.h"

#define ROWS_IN_BAND 32

typedef struct
{
  const AssayImage *from;
  AssayImage *to;
  guint rounding; /* Added to a sum of four. */
} Halving;

/* Two rows, and the one that is made of them. */
typedef struct
{
  gconstpointer upper, lower;
  gpointer out;
  gsize width; /* Of the two. */
  guint rounding;
} Rows;

/* `left` and `right` are the first samples of two pixels. */
ASSAY_BODY void
halve_pixel (Rows rows, guint channels, guint depth, gsize left, gsize right)
{
  guint corners[4][4], means[4];

  for (guint c = 0; c < channels; c++)
    {
      corners[c][0] = assay_sample_get (rows.upper, depth, left + c);
      corners[c][1] = assay_sample_get (rows.upper, depth, right + c);
      corners[c][2] = assay_sample_get (rows.lower, depth, left + c);
      corners[c][3] = assay_sample_get (rows.lower, depth, right + c);
      means[c] =
          (corners[c][0] + corners[c][1] + corners[c][2] + corners[c][3] + rows.rounding) / 4;
    }

  const guint *alpha = corners[channels - 1];

  if (channels % 2 == 0 && (alpha[0] != alpha[1] || alpha[0] != alpha[2] || alpha[0] != alpha[3]))
    for (guint c = 0; c + 1 < channels; c++)
      {
        const guint total = alpha[0] + alpha[1] + alpha[2] + alpha[3];
        guint64 sum = total / 2;

        for (guint k = 0; k < 4; k++)
          sum += (guint64) corners[c][k] * alpha[k];
        means[c] = (guint) (sum / total);
      }

  for (guint c = 0; c < channels; c++)
    if (depth == 8)
      ((guint8 *) rows.out)[left / 2 + c] = (guint8) means[c];
    else
      ((guint16 *) rows.out)[left / 2 + c] = (guint16) means[c];
}

ASSAY_BODY void
halve_pixels (Rows rows, guint channels, guint depth)
{
  for (gsize x = 0; x < rows.width / 2; x++)
    halve_pixel (rows, channels, depth, 2 * x * channels, (2 * x + 1) * channels);
  if (rows.width % 2 != 0)
    halve_pixel (rows, channels, depth, (rows.width - 1) * channels, (rows.width - 1) * channels);
}

ASSAY_BODY void
halve_row (Rows rows, guint channels, guint depth)
{
  if (channels == 1)
    halve_pixels (rows, 1, depth);
  else if (channels == 2)
    halve_pixels (rows, 2, depth);
  else if (channels == 3)
    halve_pixels (rows, 3, depth);
  else
    halve_pixels (rows, 4, depth);
}

static gboolean
halve_band (gpointer data, gsize band, guint thread, GError **error)
{
  const Halving *halving = data;
  const AssayImageShape *from = assay_image_get_shape (halving->from);
  const AssayImageShape *to = assay_image_get_shape (halving->to);
  guint8 *out = assay_image_get_samples (halving->to);

  for (gsize y = band * ROWS_IN_BAND; y < MIN ((band + 1) * ROWS_IN_BAND, to->height); y++)
    {
      const Rows rows = { assay_image_peek_row (halving->from, 2 * y),
                          assay_image_peek_row (halving->from, MIN (2 * y + 1, from->height - 1)),
                          out + y * assay_shape_row_bytes (to), from->width, halving->rounding };

      if (from->depth == 8)
        halve_row (rows, from->channels, 8);
      else
        halve_row (rows, from->channels, 16);
    }
  return TRUE;
}

AssayPyramid *
assay_pyramid_new (const AssayImage *image, AssayPyramidKind kind, AssayJob *job, GError **error)
{
  g_autoptr (AssayPyramid) self = g_atomic_rc_box_new0 (AssayPyramid);
  AssayImageShape shape = *assay_image_get_shape (image);

  self->kind = kind;
  self->levels[self->n_levels++] = assay_image_ref (image);
  while (shape.width > 1 || shape.height > 1)
    {
      shape.width -= shape.width / 2;
      shape.height -= shape.height / 2;

      Halving halving = { self->levels[self->n_levels - 1], assay_image_new (&shape, error),
                          kind == ASSAY_PYRAMID_MARKS ? 3 : 2 };

      if (halving.to == NULL)
        return NULL;
      self->levels[self->n_levels++] = halving.to;
      if (!assay_job_for_each (job, assay_divide_up (shape.height, ROWS_IN_BAND), 0, halve_band,
                               &halving, error))
        return NULL;
    }
  return g_steal_pointer (&self);
}

AssayPyramid *
assay_pyramid_ref (const AssayPyramid *self)
{
  return g_atomic_rc_box_acquire ((AssayPyramid *) self);
}

static void
pyramid_clear (gpointer data)
{
  AssayPyramid *self = data;

  for (guint i = 0; i < self->n_levels; i++)
    assay_image_unref (self->levels[i]);
}

void
assay_pyramid_unref (AssayPyramid *self)
{
  g_atomic_rc_box_release_full (self, pyramid_clear);
}
