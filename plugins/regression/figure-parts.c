#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/memory.h"
#include "figures.h"

#define MOST_PANELS 12
#define MOST_LABELS 8

typedef struct
{
  const Cloud *cloud;
  const guint64 *flags;
  double *inliers, *outliers;
} Splitting;

/* Of those before `end`, up to the most that are shown. */
static guint
count_fitted_groups (const Study *study, gsize end)
{
  guint count = 0;

  for (gsize g = 0; g < end && count < MOST_PANELS; g++)
    count += study->samples.items[g].refusal == NOT_REFUSED;
  return count;
}

gboolean
figure_shows_group (const Study *study, gsize group)
{
  return study->samples.items[group].refusal == NOT_REFUSED
         && count_fitted_groups (study, group) < MOST_PANELS;
}

guint
figure_count_panels (const Study *study)
{
  return count_fitted_groups (study, study->samples.n);
}

/* The result's values are only totals, so the panel says what its group's slope is. */
static char *
make_title (const Study *study, gsize group)
{
  const char *name = study->groups->names[group];

  if (study->predictors > 1)
    return g_strdup (name);
  /* Translators: the name of a group, and a number. */
  return g_strdup_printf (_ ("%s: slope %s"), name,
                          assay_format_rounded (study->outcomes[group].estimates[1], 5).text);
}

guint
figure_add_group_panel (AssayFigure *figure, const Study *study, gsize group, const AssayAxis *x,
                        const AssayAxis *y)
{
  const guint across = (guint) ceil (sqrt (figure_count_panels (study)));
  const guint index = count_fitted_groups (study, group);
  g_autofree char *title = study->groups != NULL ? make_title (study, group) : NULL;

  AssayPanel panel = { index / across, index % across, .title = title };
  panel.x_axis = assay_figure_add_axis (figure, x);
  panel.y_axis = assay_figure_add_axis (figure, y);
  return assay_figure_add_panel (figure, &panel);
}

static AssayColumn *
copy_to_column (const double *values, gsize n)
{
  return assay_column_new_numbers ("", NULL, g_memdup2 (values, n * sizeof (double)), n);
}

void
figure_add_curve (AssayFigure *figure, guint panel, AssayLayer layer, const double *x,
                  const double *y, const double *y_high, gsize n)
{
  g_autoptr (AssayColumn) x_column = copy_to_column (x, n);
  g_autoptr (AssayColumn) y_column = copy_to_column (y, n);
  g_autoptr (AssayColumn) high_column = y_high != NULL ? copy_to_column (y_high, n) : NULL;

  layer.kind = y_high != NULL ? ASSAY_LAYER_BAND : ASSAY_LAYER_LINE;
  layer.x = x_column;
  layer.y = y_column;
  layer.y_high = high_column;
  assay_figure_add_layer (figure, panel, &layer);
}

AssayColumn *
figure_column_new (gsize rows, double **cells, GError **error)
{
  *cells = assay_new (double, rows, _ ("the figures"), error);
  return *cells != NULL ? assay_column_new_numbers ("", NULL, *cells, rows) : NULL;
}

AssayLayer
figure_get_point_style (gboolean outliers)
{
  if (outliers)
    return (AssayLayer){ ASSAY_LAYER_POINTS, _ ("Outliers"), COLOUR_OUTLIER,
                         .shape = ASSAY_SHAPE_TRIANGLE };
  return (AssayLayer){ ASSAY_LAYER_POINTS, _ ("Inliers"), COLOUR_INLIER };
}

/* Keeps `worst` in falling order of badness. */
static guint
find_worst (const Cloud *cloud, const guint64 *flags, gsize *worst)
{
  double least = 0;
  guint n = 0;

  for (gsize i = 0; i < cloud->n; i++)
    {
      const double badness = fabs (cloud->badness[i]);

      if (!(badness > least) || flags[i] != 1)
        continue;

      guint place = n < MOST_LABELS ? n++ : n - 1;
      for (; place > 0 && fabs (cloud->badness[worst[place - 1]]) < badness; place--)
        worst[place] = worst[place - 1];
      worst[place] = i;
      if (n == MOST_LABELS)
        least = fabs (cloud->badness[worst[n - 1]]);
    }
  return n;
}

static void
add_labels (AssayFigure *figure, guint panel, const Study *study, const Cloud *cloud)
{
  gsize worst[MOST_LABELS];
  double x[MOST_LABELS], y[MOST_LABELS];
  guint64 rows[MOST_LABELS];
  const guint n = find_worst (cloud, study->flags + cloud->first, worst);

  if (n == 0)
    return;
  for (guint i = 0; i < n; i++)
    {
      x[i] = assay_column_get_number (cloud->x, worst[i]);
      y[i] = cloud->y[worst[i]];
      rows[i] = study->rows[cloud->first + worst[i]];
    }

  g_autoptr (AssayColumn) x_column = copy_to_column (x, n);
  g_autoptr (AssayColumn) y_column = copy_to_column (y, n);
  g_autoptr (AssayColumn) labels =
      assay_column_new_counts ("row", g_memdup2 (rows, n * sizeof *rows), n);
  const AssayLayer layer = { ASSAY_LAYER_POINTS,
                             .colour = COLOUR_OUTLIER,
                             .shape = ASSAY_SHAPE_TRIANGLE,
                             .x = x_column,
                             .y = y_column,
                             .rows = labels,
                             .labels = labels };

  assay_figure_add_layer (figure, panel, &layer);
}

static void
split (gpointer data, gsize first, gsize end, double *unused)
{
  const Splitting *self = data;

  for (gsize i = first; i < end; i++)
    {
      const double choices[] = { self->cloud->y[i], NAN };
      const gboolean flagged = self->flags[i] == 1;

      self->inliers[i] = choices[flagged];
      self->outliers[i] = choices[!flagged];
    }
}

static AssayColumn *
get_rows (const Study *study, const Cloud *cloud)
{
  if (cloud->n == study->n)
    return assay_column_ref (study->row_column);
  return assay_column_new_counts (
      "row", g_memdup2 (study->rows + cloud->first, cloud->n * sizeof (guint64)), cloud->n);
}

/* The two layers share x and the row numbers; each has gaps in y where the other has its points. */
gboolean
figure_add_cloud (AssayFigure *figure, guint panel, const Study *study, const Cloud *cloud,
                  GError **error)
{
  Splitting splitting = { cloud, study->flags + cloud->first };
  g_autoptr (AssayColumn) inliers = figure_column_new (cloud->n, &splitting.inliers, error);
  g_autoptr (AssayColumn) outliers =
      inliers != NULL ? figure_column_new (cloud->n, &splitting.outliers, error) : NULL;

  if (outliers == NULL
      || !regression_team_pass (&study->team, &(RegressionPass){ cloud->n, split, &splitting },
                                NULL, error))
    return FALSE;

  g_autoptr (AssayColumn) rows = get_rows (study, cloud);
  for (int flagged = 1; flagged >= 0; flagged--)
    {
      AssayLayer layer = figure_get_point_style (flagged);

      layer.x = cloud->x;
      layer.y = flagged ? outliers : inliers;
      layer.rows = rows;
      assay_figure_add_layer (figure, panel, &layer);
    }
  if (cloud->badness != NULL)
    add_labels (figure, panel, study, cloud);
  return TRUE;
}
