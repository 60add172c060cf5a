#include "figure/describe.h"

#include <glib/gi18n-lib.h>

#include "figure/text.h"

/* Takes over `text`. Panels of groups repeat each other, and one of each is enough to hear. */
static void
add_once (GPtrArray *texts, char *text)
{
  if (g_ptr_array_find_with_equal_func (texts, text, g_str_equal, NULL))
    g_free (text);
  else
    g_ptr_array_add (texts, text);
}

static void
describe_panel (const AssayFigure *figure, guint index, GPtrArray *sentences, GPtrArray *names)
{
  guint n_axes, n_panels, n_layers;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);
  const AssayPanel *panel = &assay_figure_get_panels (figure, &n_panels)[index];
  const AssayLayer *layers = assay_figure_get_layers (figure, index, &n_layers);
  g_autofree char *x = assay_axis_dup_caption (&axes[panel->x_axis]);
  g_autofree char *y = assay_axis_dup_caption (&axes[panel->y_axis]);

  if (!panel->marginal && *x != '\0' && *y != '\0')
    /* Translators: the labels of the y axis and the x axis of a plot. */
    add_once (sentences, g_strdup_printf (_ ("%s is plotted against %s."), y, x));
  for (guint i = 0; i < n_layers; i++)
    {
      const char *name = layers[i].raster != NULL ? assay_raster_get_info (layers[i].raster)->label
                                                  : layers[i].label;

      if (name != NULL && *name != '\0')
        add_once (names, g_strdup (name));
    }
}

char *
assay_figure_describe (const AssayFigure *figure)
{
  g_autoptr (GPtrArray) sentences = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  guint n_panels;

  assay_figure_get_panels (figure, &n_panels);
  for (guint i = 0; i < n_panels; i++)
    describe_panel (figure, i, sentences, names);

  g_autofree char *list = g_strjoinv (", ", (char **) names->pdata);

  if (names->len > 0)
    /* Translators: the entries of a figure's legend. */
    g_ptr_array_add (sentences, g_strdup_printf (_ ("It shows: %s."), list));

  g_autofree char *text = g_strjoinv (" ", (char **) sentences->pdata);

  return g_utf8_make_valid (text, -1);
}
