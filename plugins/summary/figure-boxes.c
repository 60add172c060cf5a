/* Box plots, and the scale on which the columns are compared. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/select.h"
#include "figures.h"

/* Columns share a scale if three in four span this much of it. */
#define LEAST_SHARED_SPAN 0.1

/* The share of its place that a column's boxes take, and of that, what parts those of groups. */
#define BOX_WIDTH 0.6
#define GROUPS_WIDTH 0.8
#define GROUP_GAP 0.15

/* What a figure keeps of its columns, in their own units. */
typedef struct
{
  AssayColumn *names;
  gsize n;
  Box boxes[];
} Columns;

Box
figure_get_box (const SummaryColumn *column)
{
  return (Box){ column->min, column->quantiles[LOWER_QUARTILE], column->quantiles[MEDIAN],
                column->quantiles[UPPER_QUARTILE], column->max };
}

static AssayColumn *
gather (const char *name, const Box *boxes, gsize n, gsize offset)
{
  double *values = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    values[i] = G_STRUCT_MEMBER (double, &boxes[i], offset);
  return assay_column_new_numbers (name, NULL, values, n);
}

static AssayColumn *
make_places (gsize n, double shift)
{
  double *values = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    values[i] = (double) (i + 1) + shift;
  return assay_column_new_numbers ("", NULL, values, n);
}

void
figure_add_boxes (AssayFigure *figure, guint panel, const BoxSet *set)
{
  const Box *boxes = set->boxes;
  const gsize n = set->n;
  const gboolean is_alone = set->n_groups == 1;
  const double step = GROUPS_WIDTH / set->n_groups;
  const double width = is_alone ? BOX_WIDTH : step * (1 - GROUP_GAP);
  const double shift = step * (set->group - (set->n_groups - 1) / 2.0);
  g_autoptr (AssayColumn) min = gather (_ ("Least"), boxes, n, offsetof (Box, min));
  g_autoptr (AssayColumn) lower = gather (_ ("Lower quartile"), boxes, n, offsetof (Box, lower));
  g_autoptr (AssayColumn) median = gather (_ ("Median"), boxes, n, offsetof (Box, median));
  g_autoptr (AssayColumn) upper = gather (_ ("Upper quartile"), boxes, n, offsetof (Box, upper));
  g_autoptr (AssayColumn) max = gather (_ ("Greatest"), boxes, n, offsetof (Box, max));
  g_autoptr (AssayColumn) middles = make_places (n, shift);
  g_autoptr (AssayColumn) bottoms = make_places (n, shift - width / 2);
  g_autoptr (AssayColumn) tops = make_places (n, shift + width / 2);
  const AssayLayer layers[] = {
    { ASSAY_LAYER_SEGMENTS, .colour = is_alone && n > MOST_PANELS ? ASSAY_COLOUR_MUTED : set->group,
      .x = min, .x_high = max, .y = middles, .y_high = middles, .inert = TRUE },
    { ASSAY_LAYER_BOXES, set->label, set->group, .x = lower, .x_high = upper, .y = bottoms,
      .y_high = tops, .notes = { min, median, max } },
    { ASSAY_LAYER_SEGMENTS, .colour = ASSAY_COLOUR_INK, .x = median, .x_high = median, .y = bottoms,
      .y_high = tops, .inert = TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (layers); i++)
    assay_figure_add_layer (figure, panel, &layers[i]);
}

Scale
figure_choose_scale (const Box *ranges, gsize n)
{
  Scale scale = { n, TRUE, INFINITY, -INFINITY };
  g_autofree double *spans = g_new (double, n);
  gsize varying = 0;

  for (const Box *range = ranges; range < ranges + n; range++)
    {
      scale.low = fmin (scale.low, range->min);
      scale.high = fmax (scale.high, range->max);
      if (range->min < range->max)
        spans[varying++] = range->max - range->min;
    }
  if (varying > 0 && isfinite (scale.high - scale.low)
      && assay_select (spans, varying, (varying - 1) / 4)
             >= LEAST_SHARED_SPAN * (scale.high - scale.low))
    return scale;
  return (Scale){ scale.n, FALSE, 0, 100 };
}

double
figure_put_on_scale (const Scale *scale, const Box *range, double x)
{
  if (scale->shared || isnan (x))
    return x;
  return range->min == range->max
             ? 50
             : (x / 2 - range->min / 2) / (range->max / 2 - range->min / 2) * 100;
}

void
figure_add_columns_panel (AssayFigure *figure, const Scale *scale, const AssayColumn *names)
{
  const AssayAxis across =
      scale->shared ? (AssayAxis){ _ ("Value") }
                    : (AssayAxis){ _ ("Place between the column's least and greatest value"), "%" };

  assay_figure_add_plot (figure, &across,
                         &(AssayAxis){ _ ("Column"), .min = 0.5, .max = (double) scale->n + 0.5,
                                       .reversed = TRUE, .names = names });
}

/* A column's range is that of all its groups, so that their boxes can be compared. */
static void
draw (AssayFigure *figure, const Columns *const *groups, const char *const *labels, guint n_groups)
{
  const gsize n = groups[0]->n;
  g_autofree Box *ranges = g_memdup2 (groups[0]->boxes, n * sizeof (Box));
  g_autofree Box *placed = g_new (Box, n);

  for (guint g = 1; g < n_groups; g++)
    for (gsize j = 0; j < n; j++)
      {
        ranges[j].min = fmin (ranges[j].min, groups[g]->boxes[j].min);
        ranges[j].max = fmax (ranges[j].max, groups[g]->boxes[j].max);
      }

  const Scale scale = figure_choose_scale (ranges, n);

  figure_add_columns_panel (figure, &scale, groups[0]->names);
  for (guint g = 0; g < n_groups; g++)
    {
      for (gsize j = 0; j < n; j++)
        {
          const Box *box = &groups[g]->boxes[j];

          placed[j] = (Box){ figure_put_on_scale (&scale, &ranges[j], box->min),
                             figure_put_on_scale (&scale, &ranges[j], box->lower),
                             figure_put_on_scale (&scale, &ranges[j], box->median),
                             figure_put_on_scale (&scale, &ranges[j], box->upper),
                             figure_put_on_scale (&scale, &ranges[j], box->max) };
        }
      figure_add_boxes (figure, 0, &(BoxSet){ placed, n, g, n_groups, labels[g] });
    }
}

static gboolean
are_the_same (const Columns *a, const Columns *b)
{
  gboolean same = a->n == b->n;

  for (gsize j = 0; same && j < a->n; j++)
    same =
        g_strcmp0 (assay_column_get_text (a->names, j), assay_column_get_text (b->names, j)) == 0;
  return same;
}

static guint
join (AssayFigure *self, const AssayFigure *const *figures, const char *const *labels, guint n)
{
  g_autofree const Columns **groups = g_new (const Columns *, n);

  for (guint g = 0; g < n; g++)
    {
      groups[g] = assay_figure_get_joiner (figures[g])->data;
      if (!are_the_same (groups[0], groups[g]))
        return 0;
    }
  if (n > 0)
    draw (self, groups, labels, n);
  return n;
}

static void
columns_free (gpointer data)
{
  Columns *self = data;

  assay_column_unref (self->names);
  g_free (self);
}

void
figure_add_all_boxes (const Study *study, const AssayColumn *names, const Box *boxes, gsize n)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("boxes", _ ("Box Plots"));
  Columns *columns = g_malloc (sizeof *columns + n * sizeof *boxes);

  columns->names = assay_column_ref (names);
  columns->n = n;
  memcpy (columns->boxes, boxes, n * sizeof *boxes);
  assay_figure_set_joiner (figure, &(AssayFigureJoiner){ join, columns, columns_free });
  draw (figure, (const Columns *[]){ columns }, (const char *[]){ NULL }, 1);
  assay_result_add_figure (study->result, figure);
}
