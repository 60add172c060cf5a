/* cairo writes the text of an SVG as outlines, which cannot be searched or edited. So text is kept
 * from cairo, and collected as <text> elements that are then put over what it has drawn. */
#pragma once

#include <pango/pangocairo.h>

/* From now on, the labels painted on `cr` are appended to `elements`, which must outlive it. */
void assay_svg_text_collect (cairo_t *cr, GString *elements);

/* In place of pango_cairo_show_layout(); FALSE if `cr` does not collect. Should a reader take
 * another font, each line stays put at `anchor`, from 0 for its start to 1 for its end. */
gboolean assay_svg_text_add (cairo_t *cr, PangoLayout *layout, double anchor);
