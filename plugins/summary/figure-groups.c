/* The histograms of groups: those of one column stand above one another, on the same axes. */
#include <glib/gi18n-lib.h>

#include "figures.h"

/* More groups than this make two stacks. */
#define HIGHEST_STACK 6

/* A grid wider than this is also at least as high. */
#define FEW_ACROSS 4

/* A column of the data, with a range that holds all its groups. */
typedef struct
{
  AssayAxis values;
  double tallest;
} Subject;

/* The index of the column's histogram, or -1 if the group has no values in it. */
static int
find_panel (const AssayFigure *figure, const char *name)
{
  guint n_axes, n_panels;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);

  for (guint p = 0; p < n_panels; p++)
    if (!panels[p].marginal && g_str_equal (axes[panels[p].x_axis].title, name))
      return (int) p;
  return -1;
}

static void
take_in (GArray *subjects, const AssayAxis *values, const AssayAxis *counts)
{
  for (guint i = 0; i < subjects->len; i++)
    {
      Subject *subject = &g_array_index (subjects, Subject, i);

      if (!g_str_equal (subject->values.title, values->title))
        continue;
      subject->values.min = MIN (subject->values.min, values->min);
      subject->values.max = MAX (subject->values.max, values->max);
      subject->tallest = MAX (subject->tallest, counts->max);
      return;
    }
  g_array_append_vals (subjects, &(Subject){ *values, counts->max }, 1);
}

static GArray *
list_subjects (const AssayFigure *const *figures, guint n_groups)
{
  GArray *subjects = g_array_new (FALSE, FALSE, sizeof (Subject));

  for (guint g = 0; g < n_groups; g++)
    {
      guint n_axes, n_panels;
      const AssayAxis *axes = assay_figure_get_axes (figures[g], &n_axes);
      const AssayPanel *panels = assay_figure_get_panels (figures[g], &n_panels);

      for (const AssayPanel *panel = panels; panel < panels + n_panels; panel++)
        if (!panel->marginal)
          take_in (subjects, &axes[panel->x_axis], &axes[panel->y_axis]);
    }
  return subjects;
}

/* The grid is filled downwards, so that only its last column may be short. */
static guint
count_rows (guint n_groups, guint n_panels)
{
  const guint stack = n_groups <= HIGHEST_STACK ? n_groups : (n_groups + 1) / 2;
  guint rows = stack;

  while (n_panels > rows * MAX (rows, FEW_ACROSS))
    rows += stack;
  return rows;
}

static void
copy_bars (AssayFigure *self, guint panel, const AssayFigure *figure, const char *name)
{
  const int source = find_panel (figure, name);
  guint n = 0;
  const AssayLayer *layers = source >= 0 ? assay_figure_get_layers (figure, source, &n) : NULL;

  for (guint i = 0; i < n; i++)
    assay_figure_add_layer (self, panel, &layers[i]);
}

guint
figure_join_histograms (AssayFigure *self, const AssayFigure *const *figures,
                        const char *const *groups, guint n_groups)
{
  g_autoptr (GArray) subjects = list_subjects (figures, n_groups);
  const guint n = MIN (n_groups, ASSAY_MOST_JOINED_PANELS / MAX (subjects->len, 1));
  const guint rows = count_rows (n, n * subjects->len);

  for (guint i = 0; i < subjects->len; i++)
    {
      const Subject *subject = &g_array_index (subjects, Subject, i);
      const AssayAxis counts = { _ ("Count"), .whole = TRUE, .max = subject->tallest };
      const guint x = assay_figure_add_axis (self, &subject->values);
      const guint y = assay_figure_add_axis (self, &counts);

      for (guint g = 0; g < n; g++)
        {
          const guint place = i * n + g;
          const AssayPanel panel = { place % rows, place / rows, x, y, groups[g] };

          copy_bars (self, assay_figure_add_panel (self, &panel), figures[g],
                     subject->values.title);
        }
    }
  return n;
}
