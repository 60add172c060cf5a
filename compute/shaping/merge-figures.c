/* The groups' figures of one name become one: a curve for each group if the figure is made of
 * curves, and otherwise its panels side by side. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "engine/result-private.h"
#include "shaping/merge.h"

/* More would be too small to read. */
#define MOST_PANELS 36

typedef struct
{
  const char *groups[SHAPING_MAX_GROUPS_DRAWN];
  const AssayFigure *figures[SHAPING_MAX_GROUPS_DRAWN];
  guint colours[SHAPING_MAX_GROUPS_DRAWN]; /* A group has the same in every figure. */
  guint n;
} Series;

static const AssayFigure *
find_figure (const AssayResult *result, const char *name)
{
  for (guint f = 0; f < result->figures->len; f++)
    if (g_str_equal (assay_figure_get_name (result->figures->pdata[f]), name))
      return result->figures->pdata[f];
  return NULL;
}

/* Whether it has a curve, and its layers tell at most two things apart by colour. */
static gboolean
is_of_curves (const AssayFigure *figure, guint panel)
{
  gboolean has_curve = FALSE;
  guint n;
  const AssayLayer *layers = assay_figure_get_layers (figure, panel, &n);

  for (const AssayLayer *layer = layers; layer < layers + n; layer++)
    {
      const gboolean is_curve =
          layer->kind == ASSAY_LAYER_LINE || layer->kind == ASSAY_LAYER_ERROR_BARS;

      if (layer->kind == ASSAY_LAYER_MARK)
        continue;
      if ((!is_curve && layer->kind != ASSAY_LAYER_POINTS) || layer->categories != NULL
          || layer->colour > 1)
        return FALSE;
      has_curve |= is_curve;
    }
  return has_curve;
}

static gboolean
have_same_frame (const AssayFigure *a, const AssayFigure *b)
{
  guint n_axes[2], n_panels[2];
  const AssayAxis *axes[] = { assay_figure_get_axes (a, &n_axes[0]),
                              assay_figure_get_axes (b, &n_axes[1]) };
  const AssayPanel *panels[] = { assay_figure_get_panels (a, &n_panels[0]),
                                 assay_figure_get_panels (b, &n_panels[1]) };

  if (n_axes[0] != n_axes[1] || n_panels[0] != n_panels[1])
    return FALSE;
  for (guint i = 0; i < n_axes[0]; i++)
    if (axes[0][i].scale != axes[1][i].scale || g_strcmp0 (axes[0][i].title, axes[1][i].title) != 0
        || axes[0][i].names != NULL || axes[1][i].names != NULL)
      return FALSE;
  for (guint p = 0; p < n_panels[0]; p++)
    if (panels[0][p].x_axis != panels[1][p].x_axis || panels[0][p].y_axis != panels[1][p].y_axis
        || g_strcmp0 (panels[0][p].title, panels[1][p].title) != 0 || !is_of_curves (b, p))
      return FALSE;
  return TRUE;
}

/* A fixed range grows to hold every group's. */
static AssayAxis
join_axes (const Series *series, guint index)
{
  guint n;
  AssayAxis joined = assay_figure_get_axes (series->figures[0], &n)[index];

  for (guint g = 1; g < series->n && joined.min != joined.max; g++)
    {
      const AssayAxis *axis = &assay_figure_get_axes (series->figures[g], &n)[index];

      joined.min = axis->min == axis->max ? 0 : MIN (joined.min, axis->min);
      joined.max = axis->min == axis->max ? 0 : MAX (joined.max, axis->max);
    }
  return joined;
}

/* Whether every group has this layer of the first, under the same name and at the same position. */
static gboolean
is_common (const Series *series, guint panel, const AssayLayer *model)
{
  guint having = 0;

  for (guint g = 0; g < series->n; g++)
    {
      guint n, i = 0;
      const AssayLayer *layers = assay_figure_get_layers (series->figures[g], panel, &n);

      while (i < n
             && (layers[i].kind != model->kind || g_strcmp0 (layers[i].label, model->label) != 0
                 || layers[i].position != model->position))
        i++;
      having += i < n;
    }
  return having == series->n;
}

/* Colour now tells the group, so what the second colour told is told by dashes and triangles. */
static AssayLayer
recolour (AssayLayer layer, guint colour)
{
  if (layer.colour == 1)
    {
      layer.dashed = TRUE;
      layer.shape = ASSAY_SHAPE_TRIANGLE;
    }
  layer.colour = colour;
  return layer;
}

/* The first panel's legend names the groups. */
static void
add_group_layers (AssayFigure *merged, const Series *series, guint g, guint panel)
{
  gboolean named = panel > 0;
  guint n;
  const AssayLayer *layers = assay_figure_get_layers (series->figures[g], panel, &n);

  for (guint i = 0; i < n; i++)
    {
      AssayLayer layer = recolour (layers[i], series->colours[g]);
      const gboolean names =
          !named && (layer.kind == ASSAY_LAYER_LINE || layer.kind == ASSAY_LAYER_POINTS);

      if (layer.kind == ASSAY_LAYER_MARK && is_common (series, panel, &layer))
        continue;
      layer.label = names ? series->groups[g] : NULL;
      named |= names;
      assay_figure_add_layer (merged, panel, &layer);
    }
}

/* The marks that all share, and an empty layer for the legend for each kind that all have. */
static void
add_common_layers (AssayFigure *merged, const Series *series, guint panel)
{
  g_autoptr (AssayColumn) nothing = assay_column_new_numbers ("", NULL, NULL, 0);
  guint n;
  const AssayLayer *layers = assay_figure_get_layers (series->figures[0], panel, &n);

  for (guint i = 0; i < n; i++)
    {
      const AssayLayer layer = recolour (layers[i], ASSAY_COLOUR_INK);
      const AssayLayer key = {
        layer.kind, layer.label, layer.colour, layer.dashed,       layer.shape,
        nothing,    nothing,     nothing,      .open = layer.open, .large = layer.large
      };

      if ((layer.kind == ASSAY_LAYER_MARK || layer.label != NULL)
          && is_common (series, panel, &layer))
        assay_figure_add_layer (merged, panel, layer.kind == ASSAY_LAYER_MARK ? &layer : &key);
    }
}

static void
overlay (AssayFigure *merged, const Series *series)
{
  guint n_axes, n_panels;
  const AssayPanel *panels = assay_figure_get_panels (series->figures[0], &n_panels);

  assay_figure_get_axes (series->figures[0], &n_axes);
  for (guint i = 0; i < n_axes; i++)
    {
      const AssayAxis axis = join_axes (series, i);

      assay_figure_add_axis (merged, &axis);
    }
  for (guint p = 0; p < n_panels; p++)
    {
      assay_figure_add_panel (merged, &panels[p]);
      for (guint g = 0; g < series->n; g++)
        add_group_layers (merged, series, g, p);
      add_common_layers (merged, series, p);
    }
}

typedef struct
{
  guint rows, columns, panels;
} Extent;

/* Strips beside a panel are left out, to leave it the room. So are their rows and columns. */
static guint
count_before (const AssayPanel *panels, guint n, guint end, gboolean of_rows)
{
  guint count = 0;

  for (guint line = 0; line < end; line++)
    for (guint p = 0; p < n; p++)
      if (!panels[p].marginal && (of_rows ? panels[p].row : panels[p].column) == line)
        {
          count++;
          break;
        }
  return count;
}

static Extent
measure (const Series *series)
{
  Extent most = { 1, 1, 1 };

  for (guint g = 0; g < series->n; g++)
    {
      guint n, count = 0;
      const AssayPanel *panels = assay_figure_get_panels (series->figures[g], &n);

      for (guint p = 0; p < n; p++)
        if (!panels[p].marginal)
          {
            count++;
            most =
                (Extent){ MAX (most.rows, count_before (panels, n, panels[p].row + 1, TRUE)),
                          MAX (most.columns, count_before (panels, n, panels[p].column + 1, FALSE)),
                          MAX (most.panels, count) };
          }
    }
  return most;
}

/* Dates up the side of a small square take more room than it has, and only repeat those below. */
static gboolean
repeats_dates (const AssayAxis *axes, const AssayPanel *panels, guint n_panels, guint axis)
{
  for (const AssayPanel *panel = panels; panel < panels + n_panels; panel++)
    if (panel->square && panel->y_axis == axis && panel->x_axis != axis)
      {
        const AssayAxis *x = &axes[panel->x_axis], *y = &axes[axis];

        return x->scale == ASSAY_SCALE_TIME && y->scale == x->scale && y->min == x->min
               && y->max == x->max && g_strcmp0 (y->title, x->title) == 0;
      }
  return FALSE;
}

static void
add_tile (AssayFigure *merged, const AssayFigure *figure, const char *group, guint row,
          guint column)
{
  guint n_axes, n_panels, n_layers;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);
  g_autofree guint *new_axes = g_new (guint, n_axes);

  for (guint i = 0; i < n_axes; i++)
    {
      AssayAxis axis = axes[i];

      axis.hidden |= repeats_dates (axes, panels, n_panels, i);
      new_axes[i] = assay_figure_add_axis (merged, &axis);
    }
  for (guint p = 0; p < n_panels; p++)
    {
      AssayPanel panel = panels[p];
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n_layers);
      g_autofree char *title = g_strjoin (" · ", group, panel.title, NULL);

      if (panel.marginal)
        continue;
      panel.row = row + count_before (panels, n_panels, panel.row, TRUE);
      panel.column = column + count_before (panels, n_panels, panel.column, FALSE);
      panel.x_axis = new_axes[panel.x_axis];
      panel.y_axis = new_axes[panel.y_axis];
      panel.title = title;

      const guint index = assay_figure_add_panel (merged, &panel);
      for (guint i = 0; i < n_layers; i++)
        assay_figure_add_layer (merged, index, &layers[i]);
    }
}

/* Gives how many groups it had room for. */
static guint
tile (AssayFigure *merged, const Series *series)
{
  const Extent each = measure (series);
  const guint n = MIN (series->n, MAX (MOST_PANELS / each.panels, 1));
  const guint square = (guint) ceil (sqrt ((double) n * each.rows / each.columns));
  const guint across = n * each.columns <= 3 ? n : CLAMP (square, 1, n);

  for (guint g = 0; g < n; g++)
    add_tile (merged, series->figures[g], series->groups[g], g / across * each.rows,
              g % across * each.columns);
  return n;
}

static Series
gather (const ShapingOutcome *outcomes, guint n, const char *name)
{
  Series series = { 0 };

  for (guint g = 0, made = 0; g < n && made < SHAPING_MAX_GROUPS_DRAWN; g++)
    if (outcomes[g].result != NULL)
      {
        series.groups[series.n] = outcomes[g].label;
        series.figures[series.n] = find_figure (outcomes[g].result, name);
        series.colours[series.n] = made++;
        series.n += series.figures[series.n] != NULL;
      }
  return series;
}

static void
merge_figure (const ShapingOutcome *outcomes, guint n, const AssayFigure *model,
              AssayResult *merged)
{
  const Series series = gather (outcomes, n, assay_figure_get_name (model));
  g_autoptr (AssayFigure) figure =
      assay_figure_new (assay_figure_get_name (model), assay_figure_get_title (model));
  gboolean alike = TRUE;
  guint drawn = series.n;

  for (guint g = 0; g < series.n; g++)
    alike &= have_same_frame (model, series.figures[g]);
  if (alike && series.n > 0)
    overlay (figure, &series);
  else
    drawn = tile (figure, &series);

  if (drawn < series.n)
    assay_result_note (merged, _ ("The figure “%s” has room for only the first %u of the groups."),
                       assay_figure_get_title (model), drawn);
  assay_result_add_figure (merged, figure);
}

void
shaping_merge_figures (const ShapingOutcome *outcomes, guint n, AssayResult *merged)
{
  guint made = 0;

  for (guint g = 0; g < n; g++)
    {
      const AssayResult *result = outcomes[g].result;

      if (result == NULL || made++ >= SHAPING_MAX_GROUPS_DRAWN)
        continue;
      for (guint f = 0; f < result->figures->len; f++)
        if (find_figure (merged, assay_figure_get_name (result->figures->pdata[f])) == NULL)
          merge_figure (outcomes, n, result->figures->pdata[f], merged);
    }
  if (made > SHAPING_MAX_GROUPS_DRAWN && merged->figures->len > 0)
    assay_result_note (merged,
                       _ ("The figures show the first %d groups. Pick others with --where."),
                       SHAPING_MAX_GROUPS_DRAWN);
}
