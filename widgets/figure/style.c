/* A style's options, and the lines in them. */
#include "figure/style.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/error.h"

static const AssayChoice legend_places[] = {
  [ASSAY_LEGEND_ABOVE] = { "above", N_ ("Above") },
  [ASSAY_LEGEND_TOP_LEFT] = { "top-left", N_ ("Top Left") },
  [ASSAY_LEGEND_TOP_RIGHT] = { "top-right", N_ ("Top Right") },
  [ASSAY_LEGEND_BOTTOM_LEFT] = { "bottom-left", N_ ("Bottom Left") },
  [ASSAY_LEGEND_BOTTOM_RIGHT] = { "bottom-right", N_ ("Bottom Right") },
  [ASSAY_LEGEND_HIDDEN] = { "hidden", N_ ("Hidden") },
  { NULL },
};

static const AssayChoice colour_maps[] = {
  [ASSAY_COLOUR_MAP_OWN] = { "auto", N_ ("Automatic") },
  [ASSAY_COLOUR_MAP_VIRIDIS] = { "viridis", N_ ("Viridis") },
  [ASSAY_COLOUR_MAP_MAGMA] = { "magma", N_ ("Magma") },
  [ASSAY_COLOUR_MAP_GREY] = { "grey", N_ ("Grey") },
  [ASSAY_COLOUR_MAP_BLUE_RED] = { "blue-red", N_ ("Blue to Red") },
  { NULL },
};

#define LINES(field) ASSAY_FIELD (TEXT, AssayStyle, field), .repeatable = TRUE

static const AssayOption options[] = {
  { "width", N_ ("Width"), N_ ("The width of the figure on paper."),
    ASSAY_FIELD (NUMBER, AssayStyle, width), .unset_label = N_ ("Automatic"),
    .min = ASSAY_SHORTEST_SIDE_MM, .max = ASSAY_LONGEST_SIDE_MM, .unit = "mm" },
  { "height", N_ ("Height"), N_ ("The height of the figure on paper."),
    ASSAY_FIELD (NUMBER, AssayStyle, height), .unset_label = N_ ("Automatic"),
    .min = ASSAY_SHORTEST_SIDE_MM, .max = ASSAY_LONGEST_SIDE_MM, .unit = "mm" },
  { "font-size", N_ ("Text size"), N_ ("The size of the axis labels. Lines and points follow it."),
    ASSAY_FIELD (NUMBER, AssayStyle, font_size), .unset_label = N_ ("Automatic"),
    .min = ASSAY_LEAST_FONT_SIZE, .max = ASSAY_MOST_FONT_SIZE, .unit = "pt" },
  { "dpi", N_ ("Resolution"), N_ ("Of a PNG, and of the dense layers in an SVG or a PDF."),
    ASSAY_FIELD (INTEGER, AssayStyle, dpi), .unset_label = N_ ("Automatic"), .min = ASSAY_LEAST_DPI,
    .max = ASSAY_MOST_DPI, .unit = "dpi" },
  { "title", N_ ("Title"), N_ ("Stands over the figure."), ASSAY_FIELD (TEXT, AssayStyle, title),
    .unset_label = N_ ("None") },
  { "legend", N_ ("Legend"), N_ ("Where the legend stands. If a corner is too small, it is above."),
    ASSAY_FIELD (CHOICE, AssayStyle, legend), .initial = "above", .choices = legend_places },
  { "colour-map", N_ ("Colour map"), N_ ("The colours of the colour bar."),
    ASSAY_FIELD (CHOICE, AssayStyle, colour_map), .initial = "auto", .choices = colour_maps },
  { "timings", N_ ("Timings"), N_ ("Shows under the figure how long each device took."),
    ASSAY_FIELD (FLAG, AssayStyle, timings) },
  { "x-labels", LINES (x.labels) },
  { "x-min", LINES (x.min) },
  { "x-max", LINES (x.max) },
  { "y-labels", LINES (y.labels) },
  { "y-min", LINES (y.min) },
  { "y-max", LINES (y.max) },
  { "labels", LINES (labels) },
  { "colours", LINES (colours) },
  { NULL },
};

const AssayOption *
assay_style_get_options (void)
{
  return options;
}

static GStrv
split_lines (const char *lines)
{
  return g_strsplit (lines != NULL ? lines : "", "\n", -1);
}

/* The key and the tab with which its line begins. */
static char *
dup_beginning (const char *key)
{
  char *beginning = g_strdelimit (g_strconcat (key, " ", NULL), "\t\n", ' ');

  beginning[strlen (key)] = '\t';
  return beginning;
}

char *
assay_style_dup_line (const char *lines, const char *key)
{
  g_autofree char *beginning = dup_beginning (key);
  g_auto (GStrv) all = split_lines (lines);

  for (char **line = all; *line != NULL; line++)
    if (g_str_has_prefix (*line, beginning))
      return g_strdup (*line + strlen (beginning));
  return NULL;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

void
assay_style_set_line (AssaySettings *settings, const char *option, const char *key,
                      const char *value)
{
  g_autofree char *beginning = dup_beginning (key);
  g_auto (GStrv) all = split_lines (assay_settings_get (settings, option));
  g_autoptr (GPtrArray) kept = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (char **line = all; *line != NULL; line++)
    if (!g_str_has_prefix (*line, beginning))
      g_ptr_array_add (kept, g_strdup (*line));
  if (value != NULL)
    g_ptr_array_add (kept, g_strdelimit (g_strconcat (beginning, value, NULL), "\n", ' '));

  /* So that styles which look alike are equal, in whatever order they were edited. */
  g_ptr_array_sort (kept, compare_lines);

  g_autofree char *lines = kept->len > 0 ? g_strjoinv ("\n", (char **) kept->pdata) : NULL;

  assay_settings_set (settings, option, lines);
}

char *
assay_style_dup_label (const AssayStyle *self, const char *text)
{
  char *label = text != NULL ? assay_style_dup_line (self->labels, text) : NULL;

  return label != NULL ? label : g_strdup (text);
}

gboolean
assay_style_read_end (const char *text, double *value, GError **error)
{
  char *end;

  *value = g_ascii_strtod (text, &end);
  if (end != text && *end == '\0' && isfinite (*value))
    return TRUE;

  g_autofree char *stamp = g_strconcat (text, strpbrk (text, "T ") ? NULL : "T00:00:00", NULL);
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (stamp, utc);

  *value = NAN;
  if (time == NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("An axis ends at a number such as 1.5, or a date such as 2024-03-31, "
                          "not at “%s”."),
                       text);
  *value = (double) g_date_time_to_unix (time) + g_date_time_get_microsecond (time) * 1e-6;
  return TRUE;
}

static gboolean
read_colour (const char *text, AssayColour *colour, GError **error)
{
  guint64 number;

  if (strlen (text) != strlen ("#rrggbb") || *text != '#'
      || !g_ascii_string_to_unsigned (text + 1, 16, 0, 0xffffff, &number, NULL))
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("A colour is written like #0072b2, not “%s”."),
                       text);
  *colour = (AssayColour) number;
  return TRUE;
}

static gboolean
check_line (const AssayOption *option, const char *line, GError **error)
{
  const char *tab = strchr (line, '\t');

  if (tab == NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("The line “%s” of a figure's %s lacks the tab before its value."), line,
                       option->name);
  if (g_str_has_suffix (option->name, "labels"))
    return TRUE;
  return g_str_equal (option->name, "colours")
             ? read_colour (tab + 1, &(AssayColour){ 0 }, error)
             : assay_style_read_end (tab + 1, &(double){ 0 }, error);
}

gboolean
assay_style_check (const AssaySettings *settings, GError **error)
{
  for (const AssayOption *option = options; option->name != NULL; option++)
    {
      const char *text = assay_settings_get (settings, option->name);
      g_auto (GStrv) lines = split_lines (option->repeatable ? text : NULL);

      if (!assay_option_check (option, text, NULL, error))
        return FALSE;
      for (char **line = lines; *line != NULL; line++)
        if (!check_line (option, *line, error))
          return FALSE;
    }
  return TRUE;
}

static char *
dup_good_lines (const AssayOption *option, const char *text)
{
  g_auto (GStrv) lines = split_lines (text);
  g_autoptr (GPtrArray) good = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (char **line = lines; *line != NULL; line++)
    if (check_line (option, *line, NULL))
      g_ptr_array_add (good, *line);
  return good->len > 0 ? g_strjoinv ("\n", (char **) good->pdata) : NULL;
}

AssaySettings *
assay_style_dup_good (const AssaySettings *settings)
{
  AssaySettings *good = assay_settings_new ();

  for (const AssayOption *option = options; option->name != NULL; option++)
    {
      const char *text = assay_settings_get (settings, option->name);
      g_autofree char *lines = option->repeatable ? dup_good_lines (option, text) : NULL;

      if (assay_option_check (option, text, NULL, NULL))
        assay_settings_set (good, option->name, option->repeatable ? lines : text);
    }
  return good;
}

char *
assay_style_dup_colour_key (guint colour)
{
  if (colour == ASSAY_COLOUR_INK || colour == ASSAY_COLOUR_MUTED)
    return g_strdup (colour == ASSAY_COLOUR_INK ? "ink" : "muted");
  return g_strdup_printf ("%u", colour % ASSAY_N_SERIES_COLOURS + 1);
}

static void
adapt_colour (const AssayStyle *self, guint index, AssayColour *colour)
{
  g_autofree char *key = assay_style_dup_colour_key (index);
  g_autofree char *text = assay_style_dup_line (self->colours, key);

  if (text != NULL)
    read_colour (text, colour, NULL);
}

const AssayTheme *
assay_style_adapt_theme (const AssayStyle *self, const AssayTheme *theme)
{
  AssayTheme adapted = *theme;

  if (self->colours == NULL && self->colour_map == ASSAY_COLOUR_MAP_OWN)
    return theme;

  adapted.colour_map = self->colour_map;
  adapt_colour (self, ASSAY_COLOUR_INK, &adapted.ink);
  adapt_colour (self, ASSAY_COLOUR_MUTED, &adapted.muted);
  for (guint i = 0; i < ASSAY_N_SERIES_COLOURS; i++)
    adapt_colour (self, i, &adapted.series[i]);
  return assay_theme_intern (&adapted);
}
