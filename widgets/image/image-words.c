#include "image-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "samples.h"

char *
assay_shape_describe (const AssayImageShape *shape)
{
  const char *const kinds[] = { _ ("grey"), _ ("grey and alpha"), _ ("RGB"), _ ("RGB and alpha") };

  return g_strdup_printf (_ ("%u × %u pixels, %s, %u bits"), shape->width, shape->height,
                          kinds[shape->channels - 1], shape->depth);
}

static char *
list_samples (const AssayImage *image, gsize x, gsize y)
{
  const AssayImageShape *shape = assay_image_get_shape (image);
  GString *text = g_string_new (NULL);

  for (guint c = 0; c < shape->channels; c++)
    g_string_append_printf (
        text, c > 0 ? " %u" : "%u",
        assay_sample_get (assay_image_peek_row (image, y), shape->depth, x * shape->channels + c));
  return g_string_free (text, FALSE);
}

char *
assay_comparison_describe_pixel (const AssayComparison *self, guint x, guint y)
{
  g_autofree char *before = list_samples (self->before->levels[0], x, y);

  if (self->after == NULL)
    /* Translators: a pixel's place, and its samples. */
    return g_strdup_printf (_ ("x %u, y %u:   %s"), x, y, before);

  g_autofree char *after = list_samples (self->after->levels[0], x, y);

  if (g_str_equal (before, after))
    return g_strdup_printf (_ ("x %u, y %u:   %s,   unchanged"), x, y, before);
  return g_strdup_printf (_ ("x %u, y %u:   %s before,   %s after"), x, y, before, after);
}

char *
assay_zoom_describe (double zoom)
{
  const AssayText percent = zoom < 0.1 ? assay_format_rounded (100 * zoom, 2)
                                       : assay_format_rounded (round (100 * zoom), 4);

  /* Translators: a percentage. */
  return g_strdup_printf (_ ("%s%%"), percent.text);
}
