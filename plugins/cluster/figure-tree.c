/* The splits of bisecting. Each cluster stands at the height of its inertia. */
#include <glib/gi18n-lib.h>

#include "figures.h"

typedef struct
{
  gsize leaves; /* Under it; 0 for a leaf itself until they are counted. */
  gsize first;  /* How many leaves stand to the left of those. */
  gboolean is_split;
  double x;
} Place;

/* A node's children come after it, and next to each other. */
static Place *
place_nodes (const ClusterNode *nodes, gsize n)
{
  Place *places = g_new0 (Place, n);

  for (gsize i = n - 1; i > 0; i--)
    {
      places[i].leaves += !places[i].is_split;
      places[nodes[i].parent].leaves += places[i].leaves;
      places[nodes[i].parent].is_split = TRUE;
    }
  for (gsize i = 1; i < n; i++)
    places[i].first = places[nodes[i].parent].first + (i % 2 == 0 ? places[i - 1].leaves : 0);
  for (gsize i = n - 1; i > 0; i--)
    {
      if (!places[i].is_split)
        places[i].x = (double) places[i].first + 1;
      places[nodes[i].parent].x += places[i].x / 2;
    }
  return places;
}

static void
add_layers (const Study *self, AssayFigure *figure, const Place *places, const gsize *labels,
            gsize n)
{
  const ClusterNode *nodes = self->fits->nodes;
  g_auto (Sheet) branches = { 0 };
  g_auto (Sheet) splits = { 0 };
  g_auto (Sheet) leaves = { 0 };

  for (gsize i = 0; i < n; i++)
    {
      const ClusterNode *node = &nodes[i];
      const double x = places[i].x, top = nodes[node->parent].inertia;

      sheet_add (&branches, (double[SHEET_WIDTH]){ places[node->parent].x, top, x, top });
      sheet_add (&branches, (double[SHEET_WIDTH]){ x, top, x, node->inertia });
      sheet_add (
          places[i].is_split ? &splits : &leaves,
          (double[SHEET_WIDTH]){ x, node->inertia, (double) node->size, (double) labels[i] + 1 });
    }

  const AssayColumn *clusters = sheet_get (&leaves, 3, _ ("Cluster"));
  const AssayLayer layers[] = {
    { ASSAY_LAYER_SEGMENTS, .colour = ASSAY_COLOUR_INK, .x = sheet_get (&branches, 0, "x"),
      .y = sheet_get (&branches, 1, "y"), .x_high = sheet_get (&branches, 2, "x"),
      .y_high = sheet_get (&branches, 3, "y"), .inert = TRUE },
    { ASSAY_LAYER_POINTS, _ ("Split"), ASSAY_COLOUR_INK, .x = sheet_get (&splits, 0, "x"),
      .y = sheet_get (&splits, 1, "y"), .notes = { sheet_get (&splits, 2, _ ("Rows")) },
      .open = TRUE },
    { ASSAY_LAYER_POINTS, .x = sheet_get (&leaves, 0, "x"), .y = sheet_get (&leaves, 1, "y"),
      .notes = { sheet_get (&leaves, 2, _ ("Rows")) }, .categories = clusters, .labels = clusters,
      .large = TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (layers); i++)
    assay_figure_add_layer (figure, 0, &layers[i]);
}

gboolean
figure_add_tree (const Study *self, GError **error)
{
  const gsize k = self->fit->k, n = 2 * k - 1;
  AssayAxis height = { _ ("Inertia of the cluster"), .scale = ASSAY_SCALE_LOG };

  if (self->fits->n_nodes < n || k < 2)
    return TRUE;

  g_autofree gsize *firsts = g_new (gsize, n);
  g_autofree gsize *labels = g_new (gsize, n);

  for (gsize i = 0; i < n; i++)
    firsts[i] = self->fits->nodes[i].first_row;
  if (!cluster_collect_labels (self->job, self->rows, self->labels, firsts, n, labels, error))
    return FALSE;

  g_autoptr (AssayFigure) figure = assay_figure_new ("tree", _ ("Split Tree"));
  g_autofree Place *places = place_nodes (self->fits->nodes, n);

  for (gsize i = 0; i < n; i++)
    if (self->fits->nodes[i].inertia == 0)
      height.scale = ASSAY_SCALE_LINEAR;

  assay_figure_add_plot (figure, &(AssayAxis){ .min = 0.5, .max = (double) k + 1, .hidden = TRUE },
                         &height);
  add_layers (self, figure, places, labels, n);
  assay_result_add_figure (self->result, figure);
  return TRUE;
}
