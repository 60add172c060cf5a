/* The groups' figures of one name become one: a curve for each group if the figure is made of
 * curves, and otherwise as its analysis joins them, or else its panels side by side. */
#include <glib/gi18n-lib.h>

#include "engine/figure-join.h"
#include "engine/result-private.h"
#include "shaping/merge.h"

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
can_overlay (const AssayFigure *model, const AssayFigure *figure)
{
  guint n_axes, n_panels;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);

  assay_figure_get_panels (figure, &n_panels);
  for (guint i = 0; i < n_axes; i++)
    if (axes[i].names != NULL)
      return FALSE;
  for (guint p = 0; p < n_panels; p++)
    if (!is_of_curves (figure, p))
      return FALSE;
  return assay_figures_have_same_frame (model, figure);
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
  const guint n_panels = assay_figure_join_frames (merged, series->figures, series->n);

  for (guint p = 0; p < n_panels; p++)
    {
      for (guint g = 0; g < series->n; g++)
        add_group_layers (merged, series, g, p);
      add_common_layers (merged, series, p);
    }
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

/* Returns how many had room. */
static guint
set_together (AssayFigure *merged, const AssayFigure *model, const Series *series)
{
  const AssayFigureJoinFunc join = assay_figure_get_joiner (model)->join;
  const guint joined = join != NULL ? join (merged, series->figures, series->groups, series->n) : 0;

  return joined > 0 ? joined
                    : assay_figure_tile (merged, series->figures, series->groups, series->n);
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
    alike &= can_overlay (model, series.figures[g]);
  if (alike && series.n > 0)
    overlay (figure, &series);
  else
    drawn = set_together (figure, model, &series);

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
