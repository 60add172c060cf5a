/* The scores against k, and the silhouette of each row. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "base/shared.h"
#include "figures.h"

/* More bars than this would be thinner than a pixel, so each then stands for several rows. */
#define MOST_BARS 1200

/* Between the clusters' bars, all together, as a share of the rows. */
#define GAP_SHARE 0.12

static void
add_score_panel (const Study *self, AssayFigure *figure, guint k_axis, Score score)
{
  static const char *const titles[] = {
    [SCORE_SILHOUETTE] = N_ ("Silhouette: higher is better"),
    [SCORE_CALINSKI_HARABASZ] = N_ ("Calinski–Harabasz: higher is better"),
    [SCORE_DAVIES_BOULDIN] = N_ ("Davies–Bouldin: lower is better"),
    [SCORE_ELBOW] = N_ ("Inertia: look for the elbow"),
  };
  const guint place = (score + 1) % N_SCORES;
  const AssayAxis y_axis = { score == SCORE_ELBOW ? _ ("Inertia") : _ (study_scores[score].label) };
  const guint panel = assay_figure_add_panel (
      figure, &(AssayPanel){ place / 2, place % 2, k_axis, assay_figure_add_axis (figure, &y_axis),
                             _ (titles[score]) });
  g_autofree char *chosen = g_strdup_printf (_ ("Chosen: k = %zu"), self->fit->k);
  g_auto (Sheet) sheet = { 0 };

  for (gsize f = 0; f < self->fits->n_fits; f++)
    {
      const ClusterFit *fit = &self->fits->fits[f];
      const double value = score == SCORE_ELBOW ? fit->inertia : self->scores[score][f];

      sheet_add (&sheet, (double[SHEET_WIDTH]){ (double) fit->k, value,
                                                (gssize) f == self->best[score] ? value : NAN });
    }

  const AssayColumn *ks = sheet_get (&sheet, 0, "k"), *values = sheet_get (&sheet, 1, "score");
  const AssayLayer layers[] = {
    { ASSAY_LAYER_MARK, .colour = 1, .position = (double) self->fit->k },
    { ASSAY_LAYER_LINE, .x = ks, .y = values },
    { ASSAY_LAYER_POINTS, .x = ks, .y = values },
    { ASSAY_LAYER_POINTS, _ ("Best by this score"), .x = ks, .y = sheet_get (&sheet, 2, "best"),
      .large = TRUE },
    /* Only for the legend: a label on the mark would lie on the best point. */
    { ASSAY_LAYER_LINE, chosen, .colour = 1, .dashed = TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (layers); i++)
    assay_figure_add_layer (figure, panel, &layers[i]);
}

void
figure_add_choice (const Study *self)
{
  if (self->fits->n_fits < 2)
    return;

  g_autoptr (AssayFigure) figure = assay_figure_new ("choice", _ ("Choice of k"));
  const guint k_axis =
      assay_figure_add_axis (figure, &(AssayAxis){ _ ("Clusters (k)"), .whole = TRUE });

  for (Score score = 0; score < N_SCORES; score++)
    add_score_panel (self, figure, k_axis, score);
  assay_result_add_figure (self->result, figure);
}

typedef struct
{
  guint32 cluster;
  double width;
} Bar;

static int
compare_bars (gconstpointer first, gconstpointer second)
{
  const Bar *a = first, *b = second;

  if (a->cluster != b->cluster)
    return a->cluster < b->cluster ? -1 : 1;
  return (a->width < b->width) - (a->width > b->width);
}

/* Cluster after cluster, the widest first. */
static Bar *
sort_bars (const Study *self)
{
  const ScoresSilhouettes *sample = self->silhouettes;
  Bar *bars = g_new (Bar, sample->n);

  for (gsize i = 0; i < sample->n; i++)
    bars[i] = (Bar){ sample->labels[self->chosen * sample->n + i],
                     sample->widths[self->chosen * sample->n + i] };
  qsort (bars, sample->n, sizeof *bars, compare_bars);
  return bars;
}

static void
lay_out_bars (const Study *self, Sheet *boxes, Sheet *names)
{
  const gsize n = self->silhouettes->n, stride = assay_divide_up (n, MOST_BARS);
  g_autofree Bar *bars = sort_bars (self);

  for (gsize first = 0, end = 0; first < n; first = end)
    {
      const double cluster = bars[first].cluster + 1.0;
      const double shift = GAP_SHARE * (double) n * cluster / (double) self->fit->k;

      while (end < n && bars[end].cluster == bars[first].cluster)
        end++;
      for (gsize i = first; i < end; i += stride)
        {
          const gsize next = MIN (i + stride, end);

          sheet_add (boxes,
                     (double[SHEET_WIDTH]){ 0, bars[(i + next) / 2].width, shift + (double) i,
                                            shift + (double) next, cluster });
        }
      sheet_add (names, (double[SHEET_WIDTH]){ 0, shift + (double) (first + end) / 2, cluster });
    }
}

void
figure_add_silhouettes (const Study *self)
{
  const double mean = self->scores[SCORE_SILHOUETTE][self->chosen];
  g_auto (Sheet) boxes = { 0 };
  g_auto (Sheet) names = { 0 };

  if (isnan (mean))
    return;

  lay_out_bars (self, &boxes, &names);

  g_autoptr (AssayFigure) figure = assay_figure_new ("silhouettes", _ ("Silhouettes"));
  g_autoptr (AssayColumn) numbers = assay_column_new_ordinals ("cluster", NULL, self->fit->k);
  g_autofree char *mean_label =
      g_strdup_printf (_ ("Mean %s"), assay_format_rounded (mean, 3).text);
  const guint panel = assay_figure_add_plot (figure, &(AssayAxis){ _ ("Silhouette") },
                                             &(AssayAxis){ .reversed = TRUE, .hidden = TRUE });
  const AssayLayer layers[] = {
    { ASSAY_LAYER_BOXES, _ ("Cluster"), .x = sheet_get (&boxes, 0, "zero"),
      .x_high = sheet_get (&boxes, 1, "width"), .y = sheet_get (&boxes, 2, "top"),
      .y_high = sheet_get (&boxes, 3, "bottom"), .categories = sheet_get (&boxes, 4, "cluster"),
      .category_names = numbers },
    { ASSAY_LAYER_MARK, mean_label, ASSAY_COLOUR_INK, .position = mean },
    { ASSAY_LAYER_SEGMENTS, .x = sheet_get (&names, 0, "zero"),
      .y = sheet_get (&names, 1, "middle"), .labels = sheet_get (&names, 2, "cluster"),
      .inert = TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (layers); i++)
    assay_figure_add_layer (figure, panel, &layers[i]);
  assay_result_add_figure (self->result, figure);
}
