#include "engine/figure-join.h"

#include <math.h>

static gboolean
have_same_names (const AssayColumn *a, const AssayColumn *b)
{
  if (a == NULL || b == NULL || assay_column_get_rows (a) != assay_column_get_rows (b))
    return a == b;
  for (gsize row = 0; row < assay_column_get_rows (a); row++)
    {
      g_autofree char *first = assay_column_format_cell (a, row);
      g_autofree char *second = assay_column_format_cell (b, row);

      if (!g_str_equal (first, second))
        return FALSE;
    }
  return TRUE;
}

static gboolean
mean_the_same (const AssayAxis *a, const AssayAxis *b)
{
  return a->scale == b->scale && g_strcmp0 (a->title, b->title) == 0
         && g_strcmp0 (a->unit, b->unit) == 0 && have_same_names (a->names, b->names);
}

gboolean
assay_figures_have_same_frame (const AssayFigure *a, const AssayFigure *b)
{
  guint n_axes[2], n_panels[2];
  const AssayAxis *axes[] = { assay_figure_get_axes (a, &n_axes[0]),
                              assay_figure_get_axes (b, &n_axes[1]) };
  const AssayPanel *panels[] = { assay_figure_get_panels (a, &n_panels[0]),
                                 assay_figure_get_panels (b, &n_panels[1]) };

  if (n_axes[0] != n_axes[1] || n_panels[0] != n_panels[1])
    return FALSE;
  for (guint i = 0; i < n_axes[0]; i++)
    if (!mean_the_same (&axes[0][i], &axes[1][i]))
      return FALSE;
  for (guint p = 0; p < n_panels[0]; p++)
    if (panels[0][p].x_axis != panels[1][p].x_axis || panels[0][p].y_axis != panels[1][p].y_axis
        || g_strcmp0 (panels[0][p].title, panels[1][p].title) != 0)
      return FALSE;
  return TRUE;
}

/* A fixed range grows to hold every figure's. */
static AssayAxis
join_axes (const AssayFigure *const *figures, guint n_figures, guint index)
{
  guint n;
  AssayAxis joined = assay_figure_get_axes (figures[0], &n)[index];

  for (guint g = 1; g < n_figures && joined.min != joined.max; g++)
    {
      const AssayAxis *axis = &assay_figure_get_axes (figures[g], &n)[index];

      joined.min = axis->min == axis->max ? 0 : MIN (joined.min, axis->min);
      joined.max = axis->min == axis->max ? 0 : MAX (joined.max, axis->max);
    }
  return joined;
}

guint
assay_figure_join_frames (AssayFigure *self, const AssayFigure *const *figures, guint n)
{
  guint n_axes, n_panels;
  const AssayPanel *panels = assay_figure_get_panels (figures[0], &n_panels);

  assay_figure_get_axes (figures[0], &n_axes);
  for (guint i = 0; i < n_axes; i++)
    {
      const AssayAxis axis = join_axes (figures, n, i);

      assay_figure_add_axis (self, &axis);
    }
  for (guint p = 0; p < n_panels; p++)
    assay_figure_add_panel (self, &panels[p]);
  return n_panels;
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
measure (const AssayFigure *const *figures, guint n_figures)
{
  Extent most = { 1, 1, 1 };

  for (guint g = 0; g < n_figures; g++)
    {
      guint n, count = 0;
      const AssayPanel *panels = assay_figure_get_panels (figures[g], &n);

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

/* Tiles share an axis of the same names, so that a row or a column of them has those only once. */
static guint
find_or_add_axis (AssayFigure *self, const AssayAxis *axis, guint n_earlier)
{
  guint n;
  const AssayAxis *axes = assay_figure_get_axes (self, &n);

  for (guint i = 0; axis->names != NULL && i < n_earlier; i++)
    if (mean_the_same (&axes[i], axis) && axes[i].reversed == axis->reversed
        && axes[i].min == axis->min && axes[i].max == axis->max)
      return i;
  return assay_figure_add_axis (self, axis);
}

static void
add_tile (AssayFigure *self, const AssayFigure *figure, const char *heading, guint row,
          guint column)
{
  guint n_axes, n_panels, n_layers, n_earlier;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);
  g_autofree guint *new_axes = g_new (guint, n_axes);

  assay_figure_get_axes (self, &n_earlier);
  for (guint i = 0; i < n_axes; i++)
    {
      AssayAxis axis = axes[i];

      axis.hidden |= repeats_dates (axes, panels, n_panels, i);
      new_axes[i] = find_or_add_axis (self, &axis, n_earlier);
    }
  for (guint p = 0; p < n_panels; p++)
    {
      AssayPanel panel = panels[p];
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n_layers);
      g_autofree char *title = g_strjoin (" · ", heading, panel.title, NULL);

      if (panel.marginal)
        continue;
      panel.row = row + count_before (panels, n_panels, panel.row, TRUE);
      panel.column = column + count_before (panels, n_panels, panel.column, FALSE);
      panel.x_axis = new_axes[panel.x_axis];
      panel.y_axis = new_axes[panel.y_axis];
      panel.title = title;

      const guint index = assay_figure_add_panel (self, &panel);
      for (guint i = 0; i < n_layers; i++)
        assay_figure_add_layer (self, index, &layers[i]);
    }
}

static gboolean
has_arrows (const AssayFigure *figure)
{
  guint n_panels, n_layers;

  assay_figure_get_panels (figure, &n_panels);
  for (guint p = 0; p < n_panels; p++)
    {
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n_layers);

      for (guint i = 0; i < n_layers; i++)
        if (layers[i].arrow)
          return TRUE;
    }
  return FALSE;
}

guint
assay_figure_tile (AssayFigure *self, const AssayFigure *const *figures, const char *const *titles,
                   guint n_figures)
{
  const Extent each = measure (figures, n_figures);
  const guint n = MIN (n_figures, MAX (ASSAY_MOST_JOINED_PANELS / each.panels, 1));
  const guint square = (guint) ceil (sqrt ((double) n * each.rows / each.columns));

  /* A few stand in one row, unless they need room inside for the names of arrows. */
  const guint most_in_row = n > 0 && has_arrows (figures[0]) ? 2 : 3;
  const guint across = n * each.columns <= most_in_row ? n : CLAMP (square, 1, n);

  for (guint g = 0; g < n; g++)
    add_tile (self, figures[g], titles[g], g / across * each.rows, g % across * each.columns);
  return n;
}
