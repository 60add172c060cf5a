/* A copy of a figure with the user's words in it, which carries the rest of its style along. */
#include "engine/figure-attachment.h"
#include "figure/style.h"
#include "figure/text.h"

typedef struct
{
  AssayArguments *arguments;
  AssayInterval ranges[]; /* For each axis. */
} Attachment;

static void
attachment_free (gpointer data)
{
  Attachment *attachment = data;

  assay_arguments_free (attachment->arguments);
  g_free (attachment);
}

gboolean
assay_figure_axis_is_y (const AssayFigure *figure, guint axis)
{
  guint n;
  const AssayPanel *panels = assay_figure_get_panels (figure, &n);

  for (guint i = 0; i < n; i++)
    if (panels[i].y_axis == axis)
      return TRUE;
  return FALSE;
}

static double
find_end (const char *lines, const char *caption)
{
  g_autofree char *text = assay_style_dup_line (lines, caption);
  double value = NAN;

  if (text != NULL)
    assay_style_read_end (text, &value, NULL);
  return value;
}

/* Gives the range that is set for it. */
static AssayInterval
copy_axis (AssayFigure *copy, AssayAxis axis, const AssayAxisStyle *style)
{
  g_autofree char *caption = assay_axis_dup_caption (&axis);
  g_autofree char *label = assay_style_dup_line (style->labels, caption);

  if (label != NULL)
    {
      axis.title = label;
      axis.unit = NULL;
    }
  assay_figure_add_axis (copy, &axis);
  return (AssayInterval){ find_end (style->min, caption), find_end (style->max, caption) };
}

/* A text that the user has emptied is left out. */
static const char *
unless_empty (const char *text)
{
  return text != NULL && *text != '\0' ? text : NULL;
}

static void
copy_panel (AssayFigure *copy, const AssayFigure *figure, guint index, const AssayStyle *style)
{
  guint n_panels, n_layers;
  AssayPanel panel = assay_figure_get_panels (figure, &n_panels)[index];
  const AssayLayer *layers = assay_figure_get_layers (figure, index, &n_layers);
  g_autofree char *title = assay_style_dup_label (style, panel.title);

  panel.title = unless_empty (title);
  assay_figure_add_panel (copy, &panel);
  for (guint i = 0; i < n_layers; i++)
    {
      AssayLayer layer = layers[i];
      g_autofree char *label = assay_style_dup_label (style, layer.label);

      /* Categories stay in the legend without their heading. */
      layer.label = layer.category_names != NULL ? label : unless_empty (label);
      assay_figure_add_layer (copy, index, &layer);
    }
}

AssayFigure *
assay_figure_restyle (const AssayFigure *figure, const AssaySettings *settings)
{
  if (settings == NULL)
    return assay_figure_ref (figure);

  guint n_axes, n_panels;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);
  g_autoptr (AssaySettings) good = assay_style_dup_good (settings);
  Attachment *attachment = g_malloc (sizeof (Attachment) + n_axes * sizeof (AssayInterval));
  AssayFigure *copy =
      assay_figure_new (assay_figure_get_name (figure), assay_figure_get_title (figure));

  attachment->arguments =
      assay_arguments_new (assay_style_get_options (), sizeof (AssayStyle), good, NULL, 0, NULL);

  const AssayStyle *style = assay_arguments_get (attachment->arguments);

  for (guint i = 0; i < n_axes; i++)
    attachment->ranges[i] =
        copy_axis (copy, axes[i], assay_figure_axis_is_y (figure, i) ? &style->y : &style->x);
  assay_figure_get_panels (figure, &n_panels);
  for (guint i = 0; i < n_panels; i++)
    copy_panel (copy, figure, i, style);
  assay_figure_attach (copy, attachment, attachment_free);
  return copy;
}

const AssayStyle *
assay_figure_get_style (const AssayFigure *figure)
{
  static const AssayStyle plain = { NAN, NAN, NAN, ASSAY_UNSET };
  const Attachment *attachment = assay_figure_get_attachment (figure);

  return attachment != NULL ? assay_arguments_get (attachment->arguments) : &plain;
}

void
assay_figure_get_style_range (const AssayFigure *figure, guint axis, double *min, double *max)
{
  const Attachment *attachment = assay_figure_get_attachment (figure);

  *min = attachment != NULL ? attachment->ranges[axis].min : NAN;
  *max = attachment != NULL ? attachment->ranges[axis].max : NAN;
}
