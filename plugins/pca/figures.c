/* The biplot, the scores, the scree plot and the map of the loadings. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/select.h"
#include "classes.h"
#include "columns.h"
#include "sample.h"
#include "study.h"

#define MOST_ARROWS 12
#define MOST_DRAWN_COMPONENTS 50

/* How far the longest arrow goes, in standard deviations of the scores. */
#define ARROW_REACH 1.9

/* The rows in the plane of two components. With only one, `y` is the number of the row. */
typedef struct
{
  gsize components[2];
  MiningSample *sample;
  AssayColumn *rows, *x, *y;
  char *titles[2];
  const AssayColumn *coloured_by;
  AssayColumn *classes, *class_names;
} Plane;

static void
plane_clear (Plane *self)
{
  g_clear_pointer (&self->sample, mining_sample_free);
  g_clear_pointer (&self->rows, assay_column_unref);
  g_clear_pointer (&self->x, assay_column_unref);
  g_clear_pointer (&self->y, assay_column_unref);
  g_free (self->titles[0]);
  g_free (self->titles[1]);
  g_clear_pointer (&self->classes, assay_column_unref);
  g_clear_pointer (&self->class_names, assay_column_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plane, plane_clear)

static double
get_percent (const Pca *pca, gsize c)
{
  return 100 * pca->variances[c] / pca->total_variance;
}

static char *
make_title (const Pca *pca, gsize c)
{
  char percent[G_ASCII_DTOSTR_BUF_SIZE];

  return g_strdup_printf (_ ("PC%zu (%s%%)"), c + 1,
                          g_ascii_formatd (percent, sizeof percent, "%.1f", get_percent (pca, c)));
}

static gboolean
colour_rows (Plane *self, const Study *study, const AssayColumn *column, GError **error)
{
  const gsize n = study->rows->n;
  g_autoptr (AssayGroups) groups = classes_find (study->job, column, error);

  if (groups == NULL)
    {
      g_prefix_error (error, "--colour: ");
      return FALSE;
    }
  if (groups->n > MOST_CLASSES || groups->n == 0)
    {
      assay_result_warn (study->result,
                         _ ("Column “%s” must have from 1 to %d different values for --colour, so "
                            "all rows are drawn alike."),
                         assay_column_get_name (column), MOST_CLASSES);
      return TRUE;
    }

  double *classes = assay_new (double, n, _ ("the figures"), error);
  if (classes == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    {
      const guint32 group = groups->of_row[mining_rows_get_file_row (study->rows, i)];

      classes[i] = group != ASSAY_NO_GROUP ? group + 1.0 : NAN;
    }

  const char *name = assay_column_get_name (column);
  g_autoptr (AssayColumn) own = assay_column_new_numbers (name, NULL, classes, n);

  self->coloured_by = column;
  self->class_names = assay_column_new_texts (name, (const char *const *) groups->names, groups->n);
  return (self->classes = mining_sample_take (self->sample, own, error)) != NULL;
}

static AssayColumn *
take_scores (const Plane *self, const Study *study, gsize index, GError **error)
{
  const AssayTable *scores = assay_result_find_table (study->result, "scores");

  return mining_sample_take (self->sample, assay_table_get_column (scores, index), error);
}

static gboolean
plane_init (Plane *self, const Study *study, GError **error)
{
  const Params *params = study->params;
  const gboolean flat = study->pca->k == 1;
  const AssayColumn *classes = params->colour.n > 0 ? params->colour.items[0] : NULL;

  for (gsize i = 0; i < 2; i++)
    self->components[i] = params->plot.n > 0 ? (gsize) params->plot.items[i] - 1 : i;
  self->sample = mining_sample_choose (study->job, study->rows);
  if (!(self->rows = take_scores (self, study, 0, error))
      || !(self->x = take_scores (self, study, self->components[0] + 1, error))
      || !(self->y = flat ? assay_column_ref (self->rows)
                          : take_scores (self, study, self->components[1] + 1, error)))
    return FALSE;
  if (self->sample->n < study->rows->total)
    assay_result_note (study->result, _ ("The figures show a sample of %s of the %s rows."),
                       assay_format_count (self->sample->n).text,
                       assay_format_count (study->rows->total).text);

  self->titles[0] = make_title (study->pca, self->components[0]);
  self->titles[1] = flat ? g_strdup (_ ("Row")) : make_title (study->pca, self->components[1]);
  if (params->colour.keyword != NULL)
    return TRUE;
  if (classes == NULL && !classes_guess (study->job, study->table, &classes, error))
    return FALSE;
  return classes == NULL || colour_rows (self, study, classes, error);
}

static AssayFigure *
draw_plane (const Plane *plane, const char *name, const char *title, gboolean square)
{
  AssayFigure *figure = assay_figure_new (name, title);
  const AssayPanel panel = {
    .x_axis = assay_figure_add_axis (figure, &(AssayAxis){ plane->titles[0] }),
    .y_axis = assay_figure_add_axis (
        figure, &(AssayAxis){ plane->titles[1], .whole = plane->y == plane->rows }),
    .square = square,
  };

  assay_figure_add_layer (
      figure, assay_figure_add_panel (figure, &panel),
      &(AssayLayer){ ASSAY_LAYER_POINTS,
                     plane->coloured_by != NULL ? assay_column_get_name (plane->coloured_by) : NULL,
                     .x = plane->x, .y = plane->y, .rows = plane->rows,
                     .categories = plane->classes, .category_names = plane->class_names });
  return figure;
}

/* A column's covariance with the standardised scores; for scaled columns, its correlation. */
static double
get_tip (const Pca *pca, gsize c, gsize j)
{
  return pca->loadings[c * pca->d + j] * sqrt (pca->variances[c]);
}

/* Labels are placed in this order, and the outer of two close arrows should have first choice. */
static int
compare_heights (gconstpointer a, gconstpointer b, gpointer loadings)
{
  const double first = fabs (((const double *) loadings)[*(const gsize *) a]);
  const double second = fabs (((const double *) loadings)[*(const gsize *) b]);

  return (first < second) - (first > second);
}

/* Gives the columns whose arrows are longest, and that of the longest. */
static GArray *
choose_arrows (const Pca *pca, const Plane *plane, double *longest)
{
  g_autofree double *lengths = g_new0 (double, pca->d);
  GArray *chosen = g_array_new (FALSE, FALSE, sizeof (gsize));

  for (gsize j = 0; j < pca->d; j++)
    lengths[j] =
        hypot (get_tip (pca, plane->components[0], j), get_tip (pca, plane->components[1], j));

  g_autofree double *ranked = g_memdup2 (lengths, pca->d * sizeof *lengths);
  const double least = assay_select (ranked, pca->d, pca->d - MIN (pca->d, MOST_ARROWS));

  *longest = assay_select (ranked, pca->d, pca->d - 1);
  for (int ties = FALSE; ties <= TRUE; ties++)
    for (gsize j = 0; j < pca->d && chosen->len < MOST_ARROWS; j++)
      if (lengths[j] > 0 && (ties ? lengths[j] == least : lengths[j] > least))
        g_array_append_val (chosen, j);
  g_array_sort_with_data (chosen, compare_heights, pca->loadings + plane->components[1] * pca->d);
  return chosen;
}

static void
add_biplot (const Study *study, const Plane *plane)
{
  const Pca *pca = study->pca;
  double longest;
  g_autoptr (GArray) chosen = choose_arrows (pca, plane, &longest);
  const gsize n = chosen->len;
  const double widest = pca->variances[MIN (plane->components[0], plane->components[1])];
  const double stretch = ARROW_REACH * sqrt (widest) / longest;
  double *x = g_new (double, n), *y = g_new (double, n);
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();

  for (gsize i = 0; i < n; i++)
    {
      const gsize j = g_array_index (chosen, gsize, i);

      x[i] = stretch * get_tip (pca, plane->components[0], j);
      y[i] = stretch * get_tip (pca, plane->components[1], j);
      g_ptr_array_add (columns, study->columns->pdata[j]);
    }

  g_autoptr (AssayFigure) figure = draw_plane (plane, "biplot", _ ("Biplot"), TRUE);
  g_autoptr (AssayColumn) origin = assay_column_new_numbers ("", NULL, g_new0 (double, n), n);
  g_autoptr (AssayColumn) tips_x = assay_column_new_numbers (plane->titles[0], NULL, x, n);
  g_autoptr (AssayColumn) tips_y = assay_column_new_numbers (plane->titles[1], NULL, y, n);
  g_autoptr (AssayColumn) names = mining_make_names_column (_ ("Column"), columns);
  g_autofree char *label = pca->d > MOST_ARROWS
                               ? g_strdup_printf (_ ("The %zu longest of %zu arrows"), n, pca->d)
                               : NULL;

  assay_figure_add_layer (figure, 0,
                          &(AssayLayer){ ASSAY_LAYER_SEGMENTS, label, ASSAY_COLOUR_INK, .x = origin,
                                         .y = origin, .x_high = tips_x, .y_high = tips_y,
                                         .labels = names, .arrow = TRUE, .outlined = TRUE });
  assay_result_add_figure (study->result, figure);
}

static void
add_scree (const Pca *pca, AssayResult *result)
{
  const gsize n = MIN (pca->k, MOST_DRAWN_COMPONENTS);
  double *numbers = g_new (double, n), *shares = g_new (double, n), *sums = g_new (double, n);

  for (gsize c = 0; c < n; c++)
    {
      numbers[c] = (double) c + 1;
      shares[c] = get_percent (pca, c);
      sums[c] = shares[c] + (c > 0 ? sums[c - 1] : 0);
    }

  g_autoptr (AssayFigure) figure = assay_figure_new ("scree", _ ("Scree"));
  g_autoptr (AssayColumn) x = assay_column_new_numbers (_ ("Component"), NULL, numbers, n);
  g_autoptr (AssayColumn) own = assay_column_new_numbers (_ ("Each component"), "%", shares, n);
  g_autoptr (AssayColumn) cumulative = assay_column_new_numbers (_ ("Cumulative"), "%", sums, n);
  g_autofree char *title = n < pca->k
                               ? g_strdup_printf (_ ("Component (the first %zu of %zu)"), n, pca->k)
                               : g_strdup (_ ("Component"));
  const guint panel = assay_figure_add_plot (
      figure, &(AssayAxis){ title, .whole = TRUE, .min = 0.4, .max = (double) n + 0.6 },
      &(AssayAxis){ _ ("Share of the variance"), "%", .min = 0, .max = 104 });

  assay_figure_add_layer (figure, panel,
                          &(AssayLayer){ ASSAY_LAYER_BARS, _ ("Each component"), 0, .x = x,
                                         .y = own, .bar_width = 0.7 });
  assay_figure_add_layer (
      figure, panel,
      &(AssayLayer){ ASSAY_LAYER_LINE, _ ("Cumulative"), 1, .x = x, .y = cumulative });
  assay_figure_add_layer (figure, panel,
                          &(AssayLayer){ ASSAY_LAYER_POINTS, NULL, 1, .x = x, .y = cumulative });
  assay_result_add_figure (result, figure);
}

static gboolean
add_loadings (const Study *study, GError **error)
{
  const gsize d = study->pca->d, k = MIN (study->pca->k, MOST_DRAWN_COMPONENTS);
  g_autofree double *cells = assay_new (double, d *k, _ ("the figures"), error);

  if (cells == NULL)
    return FALSE;
  for (gsize j = 0; j < d; j++)
    for (gsize c = 0; c < k; c++)
      cells[j * k + c] = study->pca->loadings[c * d + j];

  const AssayRasterInfo info = {
    k,
    d,
    0.5,
    (double) k + 0.5,
    0.5,
    (double) d + 0.5,
    1,
    1,
    _ ("Loading"),
    .palette = ASSAY_PALETTE_DIVERGING,
  };
  g_autoptr (AssayRaster) raster = assay_raster_new_matrix (&info, study->job, cells);
  g_autoptr (AssayFigure) figure = assay_figure_new ("loadings", _ ("Loadings"));
  g_autoptr (AssayColumn) names = mining_make_names_column (_ ("Column"), study->columns);
  const guint panel =
      assay_figure_add_plot (figure, &(AssayAxis){ _ ("Component"), .whole = TRUE },
                             &(AssayAxis){ _ ("Column"), .reversed = TRUE, .names = names });

  assay_figure_add_layer (figure, panel, &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });
  assay_result_add_figure (study->result, figure);
  return TRUE;
}

gboolean
figures_add (const Study *study, GError **error)
{
  g_auto (Plane) plane = { 0 };

  if (!plane_init (&plane, study, error))
    return FALSE;
  if (study->pca->k > 1)
    add_biplot (study, &plane);

  g_autoptr (AssayFigure) scores =
      draw_plane (&plane, "scores", C_ ("principal components", "Scores"), FALSE);

  assay_result_add_figure (study->result, scores);
  add_scree (study->pca, study->result);
  return add_loadings (study, error);
}
