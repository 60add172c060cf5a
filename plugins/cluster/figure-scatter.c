/* The rows in their clusters' colours, on a plane: two columns, or two principal components. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "base/memory.h"
#include "figures.h"
#include "mining/pca/pca.h"
#include "sample.h"

/* With more rows and columns than this, the components would take longer than the clusters. */
#define MOST_COMPONENT_ORDER 1500

/* One axis of the plane, titled by the name and the unit of `rows`. */
typedef struct
{
  AssayColumn *rows, *centres;
} Coordinate;

static void
coordinate_clear (Coordinate *self)
{
  g_clear_pointer (&self->rows, assay_column_unref);
  g_clear_pointer (&self->centres, assay_column_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Coordinate, coordinate_clear)

/* The rows that are drawn, and their cells of the result's columns. */
typedef struct
{
  MiningSample *sample;
  AssayColumn *row_numbers, *cluster_numbers;
  AssayColumn *memberships, *weights; /* Only fuzzy. */
} Shown;

static void
shown_clear (Shown *self)
{
  g_clear_pointer (&self->sample, mining_sample_free);
  g_clear_pointer (&self->row_numbers, assay_column_unref);
  g_clear_pointer (&self->cluster_numbers, assay_column_unref);
  g_clear_pointer (&self->memberships, assay_column_unref);
  g_clear_pointer (&self->weights, assay_column_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Shown, shown_clear)

/* The kept rows of a column, in the input's units. */
static AssayColumn *
keep_rows (const MiningRows *rows, gsize j, GError **error)
{
  const AssayColumn *column = rows->columns[j].column;
  const char *name = assay_column_get_name (column);
  MiningRows unscaled = *rows;

  unscaled.scaled = FALSE;
  if (mining_rows_peek (&unscaled, j) != NULL)
    return assay_column_ref (column);

  g_autofree double *values = assay_new (double, unscaled.n, _ ("the scatter plot"), error);

  if (values == NULL || !mining_rows_read_column (&unscaled, j, 0, unscaled.n, values, error))
    return NULL;
  if (assay_column_get_type (column) == ASSAY_COLUMN_TIME)
    return assay_column_new_times (name, g_steal_pointer (&values), unscaled.n);
  return assay_column_new_numbers (name, assay_column_get_unit (column), g_steal_pointer (&values),
                                   unscaled.n);
}

static gboolean
take_column (const Study *self, const MiningRows *rows, gsize j, Coordinate *coordinate,
             GError **error)
{
  coordinate->centres = assay_column_ref (
      assay_table_get_column (assay_result_find_table (self->result, "centres"), j));
  coordinate->rows = keep_rows (rows, j, error);
  return coordinate->rows != NULL;
}

static void
take_component (const Study *self, Pca *pca, gsize n, gsize index, Coordinate *coordinate)
{
  const gsize k = self->fit->k, d = pca->d;
  g_autofree char *name = g_strdup_printf (_ ("PC%zu"), index + 1);
  char share[G_ASCII_DTOSTR_BUF_SIZE];
  double *centres = g_new0 (double, k);

  for (gsize i = 0; i < k * d; i++)
    centres[i / d] +=
        (self->fit->centres[i] - pca->centre[i % d]) * pca->loadings[index * d + i % d];

  g_ascii_formatd (share, sizeof share, "%.1f", 100 * pca->variances[index] / pca->total_variance);

  g_autofree char *percentage = g_strdup_printf (_ ("%s%%"), share);

  coordinate->rows =
      assay_column_new_numbers (name, percentage, g_steal_pointer (&pca->scores[index]), n);
  coordinate->centres = assay_column_new_numbers (name, NULL, centres, k);
}

/* The column, other than `taken`, in which the centres lie farthest apart. */
static gsize
find_telling_column (const Study *self, gsize taken)
{
  const gsize d = self->rows->d;
  double greatest = -INFINITY;
  gsize best = taken == 0;

  for (gsize j = 0; j < d; j++)
    {
      double between = self->rows->columns[j].constant ? -1 : 0;

      for (gsize c = 0; c < self->fit->k && between >= 0; c++)
        between += (double) self->fit->sizes[c]
                   * pow (self->fit->centres[c * d + j] - mining_rows_get_mean (self->rows, j), 2);
      if (j != taken && between > greatest)
        {
          greatest = between;
          best = j;
        }
    }
  return best;
}

static gboolean
has_components (const MiningRows *rows)
{
  gsize varying = 0;

  for (gsize j = 0; j < rows->d; j++)
    varying += mining_rows_get_ss (rows, j) > 0;
  return varying > 2 && rows->n > 2 && MIN (rows->n, rows->d) <= MOST_COMPONENT_ORDER;
}

static gboolean
choose_plane (const Study *self, const Shown *shown, Coordinate *x, Coordinate *y, GError **error)
{
  const MiningRows *rows = shown->sample->rows;
  const AssayColumns *plot = &self->params->plot;
  guint across = 0, up = 0;

  if (self->rows->d == 1)
    {
      y->rows = assay_column_ref (shown->row_numbers);
      return take_column (self, rows, 0, x, error);
    }
  if (plot->n == 0 && has_components (rows))
    {
      g_autoptr (Pca) pca = pca_fit (self->job, rows, 2, error);

      if (pca == NULL)
        return FALSE;
      take_component (self, pca, rows->n, 0, x);
      take_component (self, pca, rows->n, 1, y);
      return TRUE;
    }

  if (plot->n == 0)
    {
      const gsize first = find_telling_column (self, self->rows->d),
                  second = find_telling_column (self, first);

      across = MIN (first, second);
      up = MAX (first, second);
    }
  else
    {
      g_ptr_array_find (self->columns, plot->items[0], &across);
      g_ptr_array_find (self->columns, plot->items[1], &up);
    }
  return take_column (self, rows, across, x, error) && take_column (self, rows, up, y, error);
}

/* Each row's membership of its own cluster. */
static AssayColumn *
find_own_memberships (const Study *self, GError **error)
{
  double *values = assay_new (double, self->rows->n, _ ("the scatter plot"), error);

  if (values == NULL)
    return NULL;
  for (gsize i = 0; i < self->rows->n; i++)
    values[i] = assay_column_peek (assay_table_get_column (self->memberships, self->labels[i]))[i];
  return assay_column_new_numbers (_ ("Membership"), NULL, values, self->rows->n);
}

/* Spreads memberships from 0, for an even share among all clusters, to 1 for the greatest. */
static AssayColumn *
weigh_memberships (const Study *self, const AssayColumn *memberships, GError **error)
{
  const double *own = assay_column_peek (memberships), even = 1 / (double) self->fit->k;
  const gsize n = assay_column_get_rows (memberships);
  double *weights = assay_new (double, n, _ ("the scatter plot"), error);
  double greatest = 0;

  if (weights == NULL)
    return NULL;
  for (gsize i = 0; i < n; i++)
    greatest = MAX (greatest, own[i]);
  for (gsize i = 0; i < n; i++)
    weights[i] = greatest > even ? (own[i] - even) / (greatest - even) : 1;
  return assay_column_new_numbers ("weight", NULL, weights, n);
}

static gboolean
choose_shown (const Study *self, Shown *shown, GError **error)
{
  if (!(shown->sample = mining_sample_new (self->job, self->rows, error))
      || !(shown->row_numbers = mining_sample_take (shown->sample, self->row_numbers, error))
      || !(shown->cluster_numbers =
               mining_sample_take (shown->sample, self->cluster_numbers, error)))
    return FALSE;
  if (shown->sample->n < self->rows->total)
    assay_result_note (self->result, _ ("The scatter plot shows a sample of %s of the %s rows."),
                       assay_format_count (shown->sample->n).text,
                       assay_format_count (self->rows->total).text);
  if (self->memberships == NULL)
    return TRUE;

  g_autoptr (AssayColumn) own = find_own_memberships (self, error);

  return own != NULL && (shown->memberships = mining_sample_take (shown->sample, own, error))
         && (shown->weights = weigh_memberships (self, shown->memberships, error));
}

static AssayAxis
axis_of (const AssayColumn *column)
{
  const gboolean is_time = assay_column_get_type (column) == ASSAY_COLUMN_TIME;

  return (AssayAxis){ assay_column_get_name (column), assay_column_get_unit (column),
                      is_time ? ASSAY_SCALE_TIME : ASSAY_SCALE_LINEAR };
}

static void
add_centres (const Study *self, AssayFigure *figure, const Coordinate *x, const Coordinate *y,
             const AssayColumn *numbers)
{
  g_auto (Sheet) sheet = { 0 };

  /* Against the rows' numbers, centres stand halfway up. */
  for (gsize c = 0; c < self->fit->k; c++)
    sheet_add (&sheet, (double[SHEET_WIDTH]){
                           (double) self->fit->sizes[c],
                           ((double) (self->rows->total + self->rows->dropped) + 1) / 2 });

  assay_figure_add_layer (
      figure, 0,
      &(AssayLayer){ ASSAY_LAYER_POINTS, _ ("Centre of cluster"), .shape = ASSAY_SHAPE_DIAMOND,
                     .x = x->centres,
                     .y = y->centres != NULL ? y->centres : sheet_get (&sheet, 1, "row"),
                     .labels = numbers, .large = TRUE, .categories = numbers,
                     .notes = { sheet_get (&sheet, 0, _ ("Rows")) } });

  /* Only for the legend. */
  assay_figure_add_layer (figure, 0,
                          &(AssayLayer){ ASSAY_LAYER_POINTS, _ ("Centre"), ASSAY_COLOUR_MUTED,
                                         .shape = ASSAY_SHAPE_DIAMOND, .large = TRUE });
}

gboolean
figure_add_scatter (const Study *self, GError **error)
{
  g_auto (Coordinate) x = { 0 };
  g_auto (Coordinate) y = { 0 };
  g_auto (Shown) shown = { 0 };

  if (!choose_shown (self, &shown, error) || !choose_plane (self, &shown, &x, &y, error))
    return FALSE;

  g_autoptr (AssayFigure) figure = assay_figure_new ("clusters", _ ("Clusters"));
  g_autoptr (AssayColumn) numbers = assay_column_new_ordinals ("cluster", NULL, self->fit->k);
  const gboolean has_plane = y.centres != NULL;
  const AssayAxis across = axis_of (x.rows);
  const AssayAxis up = has_plane ? axis_of (y.rows) : (AssayAxis){ _ ("Row"), .whole = TRUE };

  assay_figure_add_layer (figure, assay_figure_add_plot (figure, &across, &up),
                          &(AssayLayer){ ASSAY_LAYER_POINTS, _ ("Cluster"), .x = x.rows,
                                         .y = y.rows, .rows = has_plane ? shown.row_numbers : NULL,
                                         .categories = shown.cluster_numbers,
                                         .category_names = numbers, .weights = shown.weights,
                                         .notes = { shown.memberships } });
  add_centres (self, figure, &x, &y, numbers);
  assay_result_add_figure (self->result, figure);
  return TRUE;
}
