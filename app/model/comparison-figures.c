/* Which figures of the runs belong together. */
#include <glib/gi18n-lib.h>

#include "comparison.h"
#include "engine/figure-join.h"
#include "overlay.h"
#include "run-words.h"

/* What the worker needs of a run, which may be gone before it is done. */
typedef struct
{
  const AssayPlugin *plugin;
  AssayResult *result;
  char *label;
  guint number, colour;
} Entrant;

/* The runs' figures of one name, as tiles. */
typedef struct
{
  GPtrArray *figures, *titles;
} Tiles;

static void
clear_entrant (gpointer data)
{
  Entrant *self = data;

  assay_result_unref (self->result);
  g_free (self->label);
}

static const AssayFigure *
find_figure (const Entrant *entrant, const AssayPlugin *plugin, const char *name)
{
  guint n = 0;
  const AssayFigure *const *figures = assay_result_get_figures (entrant->result, &n);

  for (guint i = 0; i < n && entrant->plugin == plugin; i++)
    if (g_str_equal (assay_figure_get_name (figures[i]), name))
      return figures[i];
  return NULL;
}

static AssayFigure *
figure_new_like (const AssayFigure *model)
{
  g_autofree char *name = g_strconcat ("compare-", assay_figure_get_name (model), NULL);

  return assay_figure_new (name, assay_figure_get_title (model));
}

/* Makes a tile of figures[first] and all that can be drawn over it, and takes them out. */
static void
add_tile (Tiles *tiles, const GArray *entrants, const AssayFigure **figures, guint first)
{
  const AssayFigure *model = figures[first];
  const gboolean takes_more = assay_figure_can_be_overlaid (model);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (AssayOverlayPart));
  g_autoptr (GString) numbers = g_string_new (NULL);

  for (guint i = first; i < entrants->len; i++)
    {
      const Entrant *entrant = &g_array_index (entrants, Entrant, i);
      const AssayOverlayPart part = { figures[i], entrant->label, entrant->colour };

      if (i > first
          && !(takes_more && figures[i] != NULL && assay_figure_can_be_overlaid (figures[i])
               && assay_figures_have_same_frame (model, figures[i])))
        continue;
      g_string_append_printf (numbers, "%s#%u", parts->len > 0 ? ", " : "", entrant->number);
      g_array_append_val (parts, part);
      figures[i] = NULL;
    }

  if (parts->len == 1)
    {
      g_ptr_array_add (tiles->figures, assay_figure_ref (model));
      g_ptr_array_add (tiles->titles, g_strdup (g_array_index (entrants, Entrant, first).label));
      return;
    }

  AssayFigure *overlay = figure_new_like (model);

  assay_figure_overlay (overlay, &g_array_index (parts, AssayOverlayPart, 0), parts->len);
  g_ptr_array_add (tiles->figures, overlay);
  g_ptr_array_add (tiles->titles, g_strdup (numbers->str));
}

static void
add_tiled (AssayResult *result, const AssayFigure *model, const Tiles *tiles)
{
  g_autoptr (AssayFigure) figure = figure_new_like (model);
  const guint drawn =
      assay_figure_tile (figure, (const AssayFigure *const *) tiles->figures->pdata,
                         (const char *const *) tiles->titles->pdata, tiles->figures->len);

  if (drawn < tiles->figures->len)
    assay_result_note (result, _ ("The figure “%s” has no room for all of the runs."),
                       assay_figure_get_title (model));
  assay_result_add_figure (result, figure);
}

/* Does nothing unless `owner` is the first of several to have a figure of this name. */
static void
add_figure (AssayResult *result, const GArray *entrants, guint owner, const AssayFigure *model)
{
  const AssayPlugin *plugin = g_array_index (entrants, Entrant, owner).plugin;
  g_autofree const AssayFigure **figures = g_new0 (const AssayFigure *, entrants->len);
  guint n = 0;

  for (guint i = 0; i < entrants->len; i++)
    {
      figures[i] = find_figure (&g_array_index (entrants, Entrant, i), plugin,
                                assay_figure_get_name (model));
      if (figures[i] != NULL && i < owner)
        return;
      n += figures[i] != NULL;
    }
  if (n < 2)
    return;

  g_autoptr (GPtrArray) made = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_figure_unref);
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  Tiles tiles = { made, titles };

  for (guint i = owner; i < entrants->len; i++)
    if (figures[i] != NULL)
      add_tile (&tiles, entrants, figures, i);
  if (made->len == 1)
    assay_result_add_figure (result, made->pdata[0]);
  else
    add_tiled (result, model, &tiles);
}

static void
overlay_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const GArray *entrants = data;
  AssayResult *result = assay_result_new ();

  for (guint i = 0; i < entrants->len; i++)
    {
      guint n = 0;
      const AssayFigure *const *figures =
          assay_result_get_figures (g_array_index (entrants, Entrant, i).result, &n);

      for (guint k = 0; k < n && !g_cancellable_is_cancelled (cancellable); k++)
        add_figure (result, entrants, i, figures[k]);
    }
  g_task_return_pointer (task, result, (GDestroyNotify) assay_result_unref);
}

void
assay_runs_overlay_async (const AssayRun *const *runs, guint n, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);
  g_auto (GStrv) labels = assay_runs_make_labels (runs, n);
  GArray *entrants = g_array_new (FALSE, FALSE, sizeof (Entrant));

  g_array_set_clear_func (entrants, clear_entrant);
  for (guint i = 0; i < n; i++)
    if (runs[i]->result != NULL)
      {
        const Entrant entrant = { runs[i]->recipe->plugin, assay_result_ref (runs[i]->result),
                                  g_strdup (labels[i]), runs[i]->number, .colour = i };

        g_array_append_val (entrants, entrant);
      }
  g_task_set_task_data (task, entrants, (GDestroyNotify) g_array_unref);
  g_task_run_in_thread (task, overlay_thread);
}

AssayResult *
assay_runs_overlay_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
