#include "comparison.h"

#include <string.h>

#include "base/shared.h"

#define PIXELS_IN_RUN ((gsize) 1 << 18)

typedef struct
{
  const AssayImage *before, *after;
  AssayImage *marks;
} Marking;

/* A whole word is compared and the bytes past the pixel are masked, so `n` must leave room. */
static void
mark_by_words (const guint8 *a, const guint8 *b, guint8 *marks, gsize n, gsize pixel_bytes)
{
  guint64 mask = 0;

  memset (&mask, 0xFF, pixel_bytes);
  for (gsize i = 0; i < n; i++)
    {
      guint64 first, second;

      memcpy (&first, a + i * pixel_bytes, sizeof first);
      memcpy (&second, b + i * pixel_bytes, sizeof second);
      marks[i] = (guint8) - (((first ^ second) & mask) != 0);
    }
}

static gboolean
mark_run (gpointer data, gsize run, guint thread, GError **error)
{
  const Marking *marking = data;
  const AssayImageShape *shape = assay_image_get_shape (marking->before);
  const gsize bytes = assay_shape_pixel_bytes (shape), first = run * PIXELS_IN_RUN;
  const gsize n = MIN (PIXELS_IN_RUN, assay_shape_pixels (shape) - first);
  const gsize quick = n - MIN (n, sizeof (guint64));
  const guint8 *a = (const guint8 *) assay_image_peek (marking->before) + first * bytes;
  const guint8 *b = (const guint8 *) assay_image_peek (marking->after) + first * bytes;
  guint8 *marks = (guint8 *) assay_image_get_samples (marking->marks) + first;

  mark_by_words (a, b, marks, quick, bytes);
  for (gsize i = quick; i < n; i++)
    marks[i] = memcmp (a + i * bytes, b + i * bytes, bytes) != 0 ? 255 : 0;
  return TRUE;
}

static AssayPyramid *
map_changes (const AssayImage *before, const AssayImage *after, AssayJob *job, GError **error)
{
  const AssayImageShape *shape = assay_image_get_shape (before);
  g_autoptr (AssayImage) marks =
      assay_image_new (&(AssayImageShape){ shape->width, shape->height, 1, 8 }, error);

  if (marks == NULL
      || !assay_job_for_each (job, assay_divide_up (assay_shape_pixels (shape), PIXELS_IN_RUN), 0,
                              mark_run, &(Marking){ before, after, marks }, error))
    return NULL;
  return assay_pyramid_new (marks, ASSAY_PYRAMID_MARKS, job, error);
}

static gboolean
are_alike (const AssayImage *a, const AssayImage *b)
{
  return memcmp (assay_image_get_shape (a), assay_image_get_shape (b), sizeof (AssayImageShape))
         == 0;
}

AssayComparison *
assay_comparison_new (const AssayImage *before, const AssayImage *after,
                      const AssayComparison *earlier, AssayJob *job, GError **error)
{
  g_return_val_if_fail (after == NULL || are_alike (before, after), NULL);

  g_autoptr (AssayComparison) self = g_atomic_rc_box_new0 (AssayComparison);

  self->shape = *assay_image_get_shape (before);
  self->measured = assay_levels_measure (after != NULL ? after : before);
  self->before = earlier != NULL && earlier->before->levels[0] == before
                     ? assay_pyramid_ref (earlier->before)
                     : assay_pyramid_new (before, ASSAY_PYRAMID_PICTURE, job, error);
  if (self->before == NULL)
    return NULL;
  if (after == NULL)
    return g_steal_pointer (&self);

  self->after = assay_pyramid_new (after, ASSAY_PYRAMID_PICTURE, job, error);
  if (self->after != NULL)
    self->changes = map_changes (before, after, job, error);
  return self->changes != NULL ? g_steal_pointer (&self) : NULL;
}

AssayComparison *
assay_comparison_ref (const AssayComparison *self)
{
  return g_atomic_rc_box_acquire ((AssayComparison *) self);
}

static void
comparison_clear (gpointer data)
{
  AssayComparison *self = data;

  g_clear_pointer (&self->before, assay_pyramid_unref);
  g_clear_pointer (&self->after, assay_pyramid_unref);
  g_clear_pointer (&self->changes, assay_pyramid_unref);
}

void
assay_comparison_unref (AssayComparison *self)
{
  g_atomic_rc_box_release_full (self, comparison_clear);
}
