/* A drawn figure as a PNG. cairo's own writer takes several times longer than the drawing does,
 * and leaves out the resolution. */
#pragma once

#include <cairo.h>
#include <glib.h>

/* `image` is of 32 bits to a pixel, and is spoilt. Its alpha is left out, since some publishers
 * refuse that channel. */
GBytes *assay_png_encode (cairo_surface_t *image, double dpi, GError **error);
