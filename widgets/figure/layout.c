/* Margins depend on the tick labels, and those on the panels' sizes, so the two are settled in
 * turn. Margins only grow, so that ends. */
#include "figure/layout.h"

#include "figure/layout-private.h"
#include "figure/legend.h"

#define STRIP_CLEARANCE 12
#define COLOUR_BAR_GAP 16
#define COLOUR_BAR_WIDTH 10
#define COLOUR_BAR_MAX_HEIGHT 280
#define MAX_PASSES 10

/* The most of the page that names may take: those of one axis, and those of all. */
#define NAME_SHARE 0.25
#define ALL_NAMES_SHARE 0.4

/* A longer square panel would be a sliver; its cells are stretched until zoom makes room. */
#define MAX_ASPECT 3.0

/* The width over the height that square panels ask for, or 0. */
static double
find_aspect (const Grid *self)
{
  for (guint i = 0; i < self->layout->n_panels; i++)
    {
      const AssayPanel *panel = self->layout->panels[i].panel;
      const double aspect = assay_range_span (self->viewport->axes[panel->x_axis].whole)
                            / assay_range_span (self->viewport->axes[panel->y_axis].whole);

      if (panel->square)
        return CLAMP (aspect, 1 / MAX_ASPECT, MAX_ASPECT);
    }
  return 0;
}

static void
place_panels (Grid *self, double width, double height)
{
  AssayFigureLayout *layout = self->layout;
  const double strip_size = round (CLAMP (MIN (width, height) * 0.1, 52, 76));
  const double room_across = width - 2 * PAGE_MARGIN;
  const double head = self->title_height + self->legend_height;
  const double room_up = height - 2 * PAGE_MARGIN - head;
  const double panel_width =
      assay_tracks_share_out (&self->columns, room_across, strip_size, INFINITY);
  const double panel_height = assay_tracks_share_out (&self->rows, room_up, strip_size, INFINITY);
  const double aspect = find_aspect (self);

  if (aspect > 0)
    {
      assay_tracks_share_out (&self->columns, room_across, strip_size, panel_height * aspect);
      assay_tracks_share_out (&self->rows, room_up, strip_size, panel_width / aspect);
    }

  AssayRect *bounds = &layout->bounds;

  bounds->width = assay_tracks_line_up (&self->columns, 0) + 2 * PAGE_MARGIN;
  bounds->height = assay_tracks_line_up (&self->rows, head) + 2 * PAGE_MARGIN;
  bounds->x = floor (MAX (width - bounds->width, 0) / 2);
  bounds->y = floor (MAX (height - bounds->height, 0) / 2);
  assay_tracks_line_up (&self->columns, bounds->x + PAGE_MARGIN);
  assay_tracks_line_up (&self->rows, bounds->y + PAGE_MARGIN + head);

  for (guint i = 0; i < layout->n_panels; i++)
    {
      AssayPanelLayout *item = &layout->panels[i];
      const AssayTrack *column = &self->columns.tracks[item->panel->column];
      const AssayTrack *row = &self->rows.tracks[item->panel->row];

      item->projection.area = (AssayRect){ column->start, row->start, column->size, row->size };
    }
}

/* Chooses the ticks, and returns the margin that the axis needs. It allows for the labels that zoom
 * is likely to bring, so that the panel stays still. */
static double
arrange_axis (const Grid *self, AssayAxisLayout *axis, guint index, double length,
              gboolean vertical)
{
  const AssayAxisView *view = &self->viewport->axes[index];
  const gboolean is_time = self->axes[index].scale == ASSAY_SCALE_TIME;
  const double name_room = MIN (NAME_SHARE * (vertical ? self->page.x : self->page.y),
                                assay_layout_divide_page (self, ALL_NAMES_SHARE, vertical));
  AssayRuler ruler = { &self->axes[index], view->shown, length,
                       vertical,           self->fonts, axis->meets_strip ? STRIP_CLEARANCE : 0,
                       name_room };

  assay_ticks_choose (&axis->ticks, &ruler);
  if (!axis->labelled)
    return 0;

  const AssayPoint size = assay_ticks_get_label_size (&axis->ticks);
  const AssayLabel usual = { is_time ? "28 May 2000\n0" : "−0.00", .small = TRUE };
  const AssayPoint usual_size = assay_label_measure (&usual, self->fonts);
  double depth = vertical ? size.x : size.y;

  if (vertical && !assay_range_equal (view->shown, view->whole))
    {
      AssayTicks unzoomed;

      ruler.range = view->whole;
      assay_ticks_choose (&unzoomed, &ruler);
      depth = MAX (depth, assay_ticks_get_label_size (&unzoomed).x);
    }

  const gboolean can_zoom = view->least_span < assay_range_span (view->whole);
  const double spare = can_zoom ? MAX ((vertical ? usual_size.x : usual_size.y) - depth, 0) : 0;

  return assay_layout_place_caption (self, axis, depth, length, vertical) + spare;
}

/* The bar stands beyond the last column, so that strips stay next to their panel. */
static void
arrange_colour_bar (Grid *self, AssayPanelLayout *item)
{
  const AssayRect area = item->projection.area;
  const double height = MIN (area.height, COLOUR_BAR_MAX_HEIGHT);
  guint last = item->panel->column;

  while (last + 1 < self->columns.n && !self->columns.tracks[last + 1].has_main)
    last++;

  AssayTrack *column = &self->columns.tracks[last];

  item->colour_bar =
      (AssayRect){ column->start + column->size + COLOUR_BAR_GAP,
                   area.y + floor ((area.height - height) / 2), COLOUR_BAR_WIDTH, height };
  assay_ticks_choose_for_palette (&item->colour_axis.ticks, item->raster, height, self->fonts);

  const double label_width = assay_ticks_get_label_size (&item->colour_axis.ticks).x;

  reserve (self, &column->after,
           COLOUR_BAR_GAP + COLOUR_BAR_WIDTH
               + assay_layout_place_caption (self, &item->colour_axis, label_width, height, TRUE));
}

/* Of panels whose colours mean the same, those of the last column have the bar. */
static gboolean
borrows_colour_bar (const Grid *self, const AssayPanelLayout *item)
{
  const AssayRasterInfo *own = item->raster;
  gboolean borrows = FALSE;

  for (guint i = 0; i < self->layout->n_panels; i++)
    {
      const AssayRasterInfo *other = self->layout->panels[i].raster;

      if (other == NULL || self->layout->panels[i].panel->column <= item->panel->column)
        continue;
      if (other->low != own->low || other->high != own->high || other->palette != own->palette
          || g_strcmp0 (other->label, own->label) != 0)
        return FALSE;
      borrows = TRUE;
    }
  return borrows;
}

/* A caption may be longer than its panel is high, and must keep clear of the page's top edge. */
static double
measure_overhang (const Grid *self, const AssayPanelLayout *item)
{
  const double height = assay_range_span (item->y.caption_span);
  const AssayLabel caption = assay_axis_layout_get_caption (&item->y, TRUE);

  if (item->panel->row > 0 || !item->y.labelled)
    return 0;
  return (assay_label_measure (&caption, self->fonts).y - height - PAGE_MARGIN) / 2;
}

static void
arrange_surroundings (Grid *self, AssayPanelLayout *item)
{
  const AssayPanel *panel = item->panel;
  const AssayRect area = item->projection.area;
  AssayTrack *column = &self->columns.tracks[panel->column];
  AssayTrack *row = &self->rows.tracks[panel->row];

  reserve (self, &row->after, arrange_axis (self, &item->x, panel->x_axis, area.width, FALSE));
  reserve (self, &column->before, arrange_axis (self, &item->y, panel->y_axis, area.height, TRUE));
  reserve (self, &row->before, measure_overhang (self, item));
  item->has_colour_bar = item->raster != NULL && !borrows_colour_bar (self, item);
  if (item->has_colour_bar)
    arrange_colour_bar (self, item);
}

static void
init_panel (Grid *self, const AssayFigure *figure, guint index)
{
  guint n_panels, n_layers;
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);
  const AssayLayer *layers = assay_figure_get_layers (figure, index, &n_layers);
  const AssayPanel *panel = &panels[index];
  AssayPanelLayout *item = &self->layout->panels[index];
  AssayTrack *tracks[] = { &self->columns.tracks[panel->column], &self->rows.tracks[panel->row] };

  item->panel = panel;
  item->projection = (AssayProjection){
    .x = self->viewport->axes[panel->x_axis].shown,
    .y = self->viewport->axes[panel->y_axis].shown,
    .log_x = self->axes[panel->x_axis].scale == ASSAY_SCALE_LOG,
    .log_y = self->axes[panel->y_axis].scale == ASSAY_SCALE_LOG,
    .reversed_x = self->axes[panel->x_axis].reversed,
    .reversed_y = self->axes[panel->y_axis].reversed,
  };
  item->x.caption = assay_axis_dup_caption (&self->axes[panel->x_axis]);
  item->y.caption = assay_axis_dup_caption (&self->axes[panel->y_axis]);

  item->x.labelled = !self->axes[panel->x_axis].hidden;
  item->y.labelled = !self->axes[panel->y_axis].hidden;
  item->colour_axis.labelled = TRUE;
  for (const AssayPanel *other = panels; other < panels + n_panels; other++)
    {
      if (other->x_axis == panel->x_axis && other->column == panel->column
          && other->row > panel->row)
        item->x.labelled = FALSE;
      if (other->y_axis == panel->y_axis && other->row == panel->row
          && other->column < panel->column)
        item->y.labelled = FALSE;
      if (other->marginal && other->row == panel->row && other->column == panel->column + 1)
        item->x.meets_strip = TRUE;
      if (other->marginal && other->column == panel->column && other->row + 1 == panel->row)
        item->y.meets_strip = TRUE;
    }

  for (guint i = 0; i < n_layers && item->raster == NULL; i++)
    if (layers[i].kind == ASSAY_LAYER_RASTER)
      {
        item->raster = assay_raster_get_info (layers[i].raster);
        item->colour_axis.caption =
            assay_style_dup_label (self->style, item->raster->label ? item->raster->label : "");
      }

  for (gsize i = 0; i < G_N_ELEMENTS (tracks); i++)
    {
      tracks[i]->has_main |= !panel->marginal;
      tracks[i]->has_strip |= panel->marginal;
    }
}

static void
settle (Grid *self, const AssayFigure *figure, double width, double height)
{
  AssayFigureLayout *layout = self->layout;
  const gboolean shares_legend = assay_legend_can_be_shared (figure);

  self->margin_grew = TRUE;
  for (int pass = 0; pass < MAX_PASSES && self->margin_grew; pass++)
    {
      place_panels (self, width, height);
      self->margin_grew = FALSE;
      for (guint i = 0; i < layout->n_panels; i++)
        arrange_surroundings (self, &layout->panels[i]);
      assay_layout_arrange_heads (self, figure, shares_legend);
      assay_layout_align_captions (self, FALSE);
      assay_layout_align_captions (self, TRUE);
    }
}

AssayFigureLayout *
assay_figure_layout_new (const AssayFigure *figure, const AssayViewport *viewport,
                         PangoContext *fonts, double width, double height)
{
  AssayFigureLayout *self = g_new0 (AssayFigureLayout, 1);
  guint n_axes, n_columns = 1, n_rows = 1;
  const AssayPanel *panels = assay_figure_get_panels (figure, &self->n_panels);

  self->panels = g_new0 (AssayPanelLayout, self->n_panels);
  self->legend = g_array_new (FALSE, FALSE, sizeof (AssayLegendEntry));
  self->line_height = assay_label_measure (&(AssayLabel){ "0" }, fonts).y;
  for (guint i = 0; i < self->n_panels; i++)
    {
      n_columns = MAX (n_columns, panels[i].column + 1);
      n_rows = MAX (n_rows, panels[i].row + 1);
    }

  g_autofree AssayTrack *tracks = g_new0 (AssayTrack, n_columns + n_rows);
  Grid grid = {
    .layout = self,
    .axes = assay_figure_get_axes (figure, &n_axes),
    .viewport = viewport,
    .fonts = fonts,
    .page = { width, height },
    .style = assay_figure_get_style (figure),
    .columns = { tracks, n_columns },
    .rows = { tracks + n_columns, n_rows },
  };

  for (guint i = 0; i < self->n_panels; i++)
    init_panel (&grid, figure, i);

  /* A track with a main panel is no strip, whatever else stands in it. */
  for (guint i = 0; i < n_columns + n_rows; i++)
    tracks[i].has_strip &= !tracks[i].has_main;

  assay_layout_share_captions (&grid, FALSE);
  assay_layout_share_captions (&grid, TRUE);
  settle (&grid, figure, width, height);
  return self;
}

static guint
count_axis_cuts (const AssayAxisLayout *axis, gboolean vertical, PangoContext *fonts)
{
  const AssayLabel caption = assay_axis_layout_get_caption (axis, vertical);

  if (!axis->labelled)
    return 0;

  guint cuts = assay_label_is_cut (&caption, fonts);

  for (guint i = 0; i < axis->ticks.n; i++)
    {
      const AssayLabel name = assay_tick_get_label (&axis->ticks.ticks[i], vertical);

      cuts += assay_label_is_cut (&name, fonts);
    }
  return cuts;
}

guint
assay_figure_layout_count_cuts (const AssayFigureLayout *self, PangoContext *fonts)
{
  guint cuts = 0;

  for (const AssayPanelLayout *item = self->panels; item < self->panels + self->n_panels; item++)
    {
      const AssayLabel title = assay_make_title (item->panel->title, item->projection.area.width);

      cuts += assay_label_is_cut (&title, fonts) + count_axis_cuts (&item->x, FALSE, fonts)
              + count_axis_cuts (&item->y, TRUE, fonts);
      if (item->has_colour_bar)
        cuts += count_axis_cuts (&item->colour_axis, TRUE, fonts);
    }
  return cuts;
}

void
assay_figure_layout_free (AssayFigureLayout *self)
{
  for (guint i = 0; i < self->n_panels; i++)
    {
      g_free (self->panels[i].x.caption);
      g_free (self->panels[i].y.caption);
      g_free (self->panels[i].colour_axis.caption);
    }
  g_free (self->panels);
  g_array_unref (self->legend);
  g_free (self);
}
