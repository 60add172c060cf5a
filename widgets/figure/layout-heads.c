/* What stands over the panels: titles and legends. */
#include "figure/layout-private.h"
#include "figure/legend.h"

#define LEGEND_GAP 6

static double
title_height (const Grid *self, const char *text, double length)
{
  const AssayLabel title = assay_make_title (text, length);

  if (text == NULL || *text == '\0')
    return 0;
  return assay_label_measure (&title, self->fonts).y + ASSAY_CAPTION_GAP;
}

/* From the first panel's left edge to the right margin. */
static AssayRect
find_head (const Grid *self)
{
  const AssayRect inside = assay_rect_grow (self->layout->bounds, -PAGE_MARGIN);
  const double left = self->columns.tracks[0].start;

  return (AssayRect){ left, inside.y, inside.x + inside.width - left, self->title_height };
}

static void
arrange_title (Grid *self)
{
  self->layout->title = find_head (self);
  reserve (self, &self->title_height,
           title_height (self, self->style->title, self->layout->title.width));
}

static void
arrange_shared_legend (Grid *self, const AssayFigure *figure)
{
  const AssayFigureLayout *layout = self->layout;
  const AssayRect head = find_head (self);
  const AssayPoint corner = { head.x, head.y + head.height + self->legend_height - LEGEND_GAP };
  const AssayLegend legend = { layout->legend, figure, 0, layout->n_panels, self->fonts };
  guint host = 0;

  while (host < layout->n_panels && layout->panels[host].panel->marginal)
    host++;
  if (host < layout->n_panels
      && assay_legend_arrange_inside (&legend, layout->panels[host].projection.area))
    return;

  const double height = assay_legend_arrange (&legend, corner, head.width);

  if (height > 0)
    reserve (self, &self->legend_height, height + LEGEND_GAP);
}

static void
arrange_own_legend (Grid *self, const AssayFigure *figure, guint index)
{
  const AssayPanelLayout *item = &self->layout->panels[index];
  const AssayRect area = item->projection.area;
  const AssayLegend legend = { self->layout->legend, figure, index, 1, self->fonts };

  if (assay_legend_arrange_inside (&legend, area))
    return;

  const double offset = title_height (self, item->panel->title, area.width) + LEGEND_GAP / 2.0;
  const double height =
      assay_legend_arrange (&legend, (AssayPoint){ area.x, area.y - offset }, area.width);

  if (height > 0)
    reserve (self, &self->rows.tracks[item->panel->row].before, offset + height);
}

void
assay_layout_arrange_heads (Grid *self, const AssayFigure *figure, gboolean shares_legend)
{
  g_array_set_size (self->layout->legend, 0);
  for (guint i = 0; i < self->layout->n_panels; i++)
    {
      const AssayPanelLayout *item = &self->layout->panels[i];

      reserve (self, &self->rows.tracks[item->panel->row].before,
               title_height (self, item->panel->title, item->projection.area.width));
      if (!shares_legend)
        arrange_own_legend (self, figure, i);
    }
  arrange_title (self);
  if (shares_legend)
    arrange_shared_legend (self, figure);
}
