/* The words along the axes. */
#include "figure/layout-private.h"

/* Captions wrap to more than the usual lines as long as all of them stay within this share of the
 * page. */
#define CAPTION_SHARE 0.2
#define USUAL_LINES 2
#define MOST_LINES 6

/* How far one may reach beyond its panel and still keep clear of a neighbour's. */
#define OVERHANG_ACROSS 3

AssayLabel
assay_axis_layout_get_caption (const AssayAxisLayout *self, gboolean upright)
{
  const double length = assay_range_span (self->caption_span);

  return (AssayLabel){
    .text = self->caption,
    .small = length < 100,
    .upright = upright,
    .alignment = PANGO_ALIGN_CENTER,
    .max_length = length + 2 * (upright ? PAGE_MARGIN : OVERHANG_ACROSS),
    .max_lines = self->caption_lines,
    .keeps_end = TRUE,
  };
}

static gboolean
has_caption (const AssayAxisLayout *axis)
{
  return axis->labelled && *axis->caption != '\0';
}

/* The column in whose margin a panel's y axis stands, or the row for its x axis. */
static guint
get_track (const AssayPanelLayout *item, gboolean vertical)
{
  return vertical ? item->panel->column : item->panel->row;
}

void
assay_layout_share_captions (Grid *self, gboolean vertical)
{
  AssayPanelLayout *first = self->layout->panels, *end = first + self->layout->n_panels;
  AssayPanelLayout *bearer = NULL;

  for (AssayPanelLayout *item = first; item < end; item++)
    {
      const AssayAxisLayout *axis = get_axis_layout (item, vertical);

      if (!has_caption (axis))
        continue;
      if (item->panel->marginal
          || (bearer != NULL
              && !g_str_equal (axis->caption, get_axis_layout (bearer, vertical)->caption)))
        return;
      if (bearer == NULL
          || (vertical ? item->panel->column < bearer->panel->column
                       : item->panel->row > bearer->panel->row))
        bearer = item;
    }

  for (AssayPanelLayout *item = first; item < end; item++)
    if (item != bearer && has_caption (get_axis_layout (item, vertical)))
      {
        *get_axis_layout (item, vertical)->caption = '\0';
        self->caption_bearers[vertical] = bearer;
      }
}

/* What the main panels that show this axis cover together, measured from the bearer's corner. */
static AssayInterval
find_shared_span (const Grid *self, gboolean vertical)
{
  const AssayRect own = self->caption_bearers[vertical]->projection.area;
  AssayInterval span = { 0, 0 };

  for (guint i = 0; i < self->layout->n_panels; i++)
    {
      AssayPanelLayout *item = &self->layout->panels[i];
      const AssayRect area = item->projection.area;
      const double start = vertical ? own.y - area.y : area.x - own.x;

      if (item->panel->marginal || !get_axis_layout (item, vertical)->labelled)
        continue;
      span.min = MIN (span.min, start);
      span.max = MAX (span.max, start + (vertical ? area.height : area.width));
    }
  return span;
}

double
assay_layout_divide_page (const Grid *self, double share, gboolean vertical)
{
  guint margins = 0;

  for (guint track = 0; track < (vertical ? self->columns.n : self->rows.n); track++)
    for (guint i = 0; i < self->layout->n_panels; i++)
      {
        AssayPanelLayout *item = &self->layout->panels[i];

        if (get_track (item, vertical) == track && get_axis_layout (item, vertical)->labelled)
          {
            margins++;
            break;
          }
      }
  return share * (vertical ? self->page.x : self->page.y) / MAX (margins, 1);
}

double
assay_layout_place_caption (const Grid *self, AssayAxisLayout *axis, double label_depth,
                            double length, gboolean upright)
{
  const AssayPanelLayout *bearer = self->caption_bearers[upright];
  const gboolean is_shared = bearer != NULL && axis == (upright ? &bearer->y : &bearer->x);
  const double lines =
      assay_layout_divide_page (self, CAPTION_SHARE, upright) / self->layout->line_height;

  axis->caption_span = is_shared ? find_shared_span (self, upright) : (AssayInterval){ 0, length };
  axis->caption_lines = (int) CLAMP (lines, USUAL_LINES, MOST_LINES);

  const AssayLabel caption = assay_axis_layout_get_caption (axis, upright);
  const AssayPoint size = assay_label_measure (&caption, self->fonts);

  axis->caption_offset = ASSAY_LABEL_OFFSET + label_depth + ASSAY_CAPTION_GAP;
  axis->caption_depth = !has_caption (axis) ? 0 : upright ? size.x : size.y;
  return axis->caption_offset + axis->caption_depth;
}

void
assay_layout_align_captions (Grid *self, gboolean vertical)
{
  AssayPanelLayout *first = self->layout->panels, *end = first + self->layout->n_panels;

  for (AssayPanelLayout *item = first; item < end; item++)
    for (AssayPanelLayout *other = first; other < end; other++)
      {
        AssayAxisLayout *axis = get_axis_layout (item, vertical);
        const double offset = get_axis_layout (other, vertical)->caption_offset;
        const guint track = get_track (item, vertical);

        if (get_track (other, vertical) != track || other->panel->marginal || item->panel->marginal
            || !axis->labelled || offset <= axis->caption_offset)
          continue;
        axis->caption_offset = offset;
        reserve (self,
                 vertical ? &self->columns.tracks[track].before : &self->rows.tracks[track].after,
                 offset + axis->caption_depth);
      }
}
