/* How the user wants a figure to look, on the screen and on paper. It is stored as settings of one
 * table of options.
 *
 * Some options have a line for each part of the figure: a key, a tab and a value. The key of a
 * text or an axis is the text that the analysis gave it, so a label never outlives the column that
 * it was written for. */
#pragma once

#include "engine/option.h"
#include "figure/theme.h"

typedef enum
{
  ASSAY_LEGEND_ABOVE,
  ASSAY_LEGEND_TOP_LEFT,
  ASSAY_LEGEND_TOP_RIGHT,
  ASSAY_LEGEND_BOTTOM_LEFT,
  ASSAY_LEGEND_BOTTOM_RIGHT,
  ASSAY_LEGEND_HIDDEN,
} AssayLegendPlace;

#define ASSAY_SHORTEST_SIDE_MM 20
#define ASSAY_LONGEST_SIDE_MM 1200
#define ASSAY_LEAST_DPI 50
#define ASSAY_MOST_DPI 2400
#define ASSAY_LEAST_FONT_SIZE 4
#define ASSAY_MOST_FONT_SIZE 72

/* The lines for the x axes, or those for the y axes. */
typedef struct
{
  const char *labels, *min, *max;
} AssayAxisStyle;

typedef struct
{
  double width, height; /* In mm. These three are NaN to have them chosen. */
  double font_size;     /* In points. */
  gint64 dpi;           /* Or ASSAY_UNSET. */
  const char *title;
  int legend;     /* An AssayLegendPlace. */
  int colour_map; /* An AssayColourMap. */
  gboolean timings;

  AssayAxisStyle x, y;
  const char *labels; /* Of everything but axes. */
  const char *colours;
} AssayStyle;

/* Those with lines come last, and are `repeatable`. */
const AssayOption *assay_style_get_options (void);

/* Fails at the first bad value, lines included. `settings` may be NULL. */
gboolean assay_style_check (const AssaySettings *settings, GError **error);

/* The settings that pass that check. */
AssaySettings *assay_style_dup_good (const AssaySettings *settings);

/* The figure in this style, sharing its data. Bad values are passed over. The size and the ranges
 * only act on exports. `figure` must have no style yet; `settings` may be NULL. */
AssayFigure *assay_figure_restyle (const AssayFigure *figure, const AssaySettings *settings);

/* That of a figure which was never restyled has the defaults. */
const AssayStyle *assay_figure_get_style (const AssayFigure *figure);

/* The value for `key`, or NULL. `lines` may be NULL. */
char *assay_style_dup_line (const char *lines, const char *key);

/* NULL removes the line. */
void assay_style_set_line (AssaySettings *settings, const char *option, const char *key,
                           const char *value);

/* What stands in the place of one of the figure's texts, other than an axis's. */
char *assay_style_dup_label (const AssayStyle *self, const char *text);

/* The range that is set for an axis of the restyled figure, as values. An open end is NaN. */
void assay_figure_get_style_range (const AssayFigure *figure, guint axis, double *min, double *max);

/* Reads an end of a range: a number, or a date or time in ISO 8601. */
gboolean assay_style_read_end (const char *text, double *value, GError **error);

/* The key for a colour of the palette in "colours", whose values are #rrggbb. */
char *assay_style_dup_colour_key (guint colour);

/* The theme with the style's colours. Themes are never freed, and equal ones are the same. */
const AssayTheme *assay_style_adapt_theme (const AssayStyle *self, const AssayTheme *theme);

/* Whether some panel has the axis running upwards. */
gboolean assay_figure_axis_is_y (const AssayFigure *figure, guint axis);
