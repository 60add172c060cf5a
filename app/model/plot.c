#include "plot.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "data/row-numbers.h"
#include "document-private.h"

#define BLOCK_ROWS 4096

static const AssayColumn *
find_column (const AssayTable *table, const AssaySettings *settings, const char *option)
{
  const char *name = assay_settings_get (settings, option);

  return name != NULL ? assay_table_find (table, name, NULL) : NULL;
}

static gboolean
is_worth_plotting (const AssayColumn *column, gboolean skips_counters)
{
  const gsize rows = assay_column_get_rows (column);

  return assay_column_get_type (column) != ASSAY_COLUMN_TEXT
         && !(skips_counters && rows > 0 && assay_column_get_number (column, 0) == 1
              && assay_column_get_number (column, rows - 1) == (double) rows);
}

/* The first two columns that are not text and, if there are enough, do not just count the rows. */
static AssaySettings *
guess_settings (const AssayTable *table)
{
  AssaySettings *settings = assay_settings_new ();
  const char *x = NULL, *y = NULL;

  for (int pass = 0; pass < 2 && x == NULL; pass++)
    {
      y = NULL;
      for (guint c = 0; c < assay_table_get_n_columns (table) && x == NULL; c++)
        if (is_worth_plotting (assay_table_get_column (table, c), pass == 0))
          {
            x = y;
            y = assay_column_get_name (assay_table_get_column (table, c));
          }
    }
  if (y == NULL && assay_table_get_n_columns (table) > 0)
    y = assay_column_get_name (assay_table_get_column (table, 0));
  assay_settings_set (settings, "x", x);
  assay_settings_set (settings, "y", y);
  return settings;
}

AssaySettings *
assay_source_dup_plot_settings (const AssaySource *self)
{
  const AssayTable *table = self->preview->columns[0];

  if (find_column (table, self->plot, "y") == NULL)
    return guess_settings (table);

  AssaySettings *settings = assay_settings_copy (self->plot);

  if (find_column (table, settings, "x") == NULL)
    assay_settings_set (settings, "x", NULL);
  return settings;
}

void
assay_document_set_plot_option (AssayDocument *self, const char *option, const char *text)
{
  g_return_if_fail (self->current != NULL && self->current->preview != NULL);

  g_autoptr (AssaySettings) settings = assay_source_dup_plot_settings (self->current);

  if (g_strcmp0 (text, assay_settings_get (settings, option)) == 0)
    return;
  assay_settings_set (settings, option, text);
  assay_settings_free (self->current->plot);
  self->current->plot = g_steal_pointer (&settings);
  assay_document_changed (self);
}

/* One axis, with a number for every row of the file. */
typedef struct
{
  AssayAxis axis;
  AssayColumn *values, *names;
} Side;

static void
side_clear (Side *self)
{
  g_clear_pointer (&self->values, assay_column_unref);
  g_clear_pointer (&self->names, assay_column_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Side, side_clear)

/* Texts stand at 1, 2, 3… in order of appearance. */
static AssayColumn *
number_texts (const AssayColumn *column, double *values)
{
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (gsize row = 0; row < assay_column_get_rows (column); row++)
    {
      char *text = (char *) assay_column_get_text (column, row);
      guint place = text != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (places, text)) : 0;

      if (text != NULL && place == 0)
        {
          g_ptr_array_add (names, text);
          place = names->len;
          g_hash_table_insert (places, text, GUINT_TO_POINTER (place));
        }
      values[row] = text != NULL ? (double) place : NAN;
    }
  return assay_column_new_texts (assay_column_get_name (column), (const char *const *) names->pdata,
                                 names->len);
}

static gboolean
side_init (Side *self, const AssayTable *table, const AssayColumn *column, gboolean is_log,
           GError **error)
{
  const gsize rows = assay_table_get_rows (table);

  self->axis = (AssayAxis){ _ ("Row"), .scale = is_log ? ASSAY_SCALE_LOG : ASSAY_SCALE_LINEAR };
  if (column == NULL)
    {
      self->axis.whole = TRUE;
      self->values = assay_table_new_row_numbers (table);
      return TRUE;
    }

  const AssayColumnType type = assay_column_get_type (column);

  self->axis.title = assay_column_get_name (column);
  self->axis.unit = assay_column_get_unit (column);
  if (type == ASSAY_COLUMN_TIME || type == ASSAY_COLUMN_TEXT)
    self->axis.scale = type == ASSAY_COLUMN_TIME ? ASSAY_SCALE_TIME : ASSAY_SCALE_LINEAR;
  if (assay_column_peek (column) != NULL)
    {
      self->values = assay_column_ref (column);
      return TRUE;
    }

  /* Every frame reads all rows, so they must not stay in their file. */
  double *values = assay_new (double, rows, _ ("the figure"), error);

  if (values == NULL)
    return FALSE;
  self->values = assay_column_new_numbers (self->axis.title, self->axis.unit, values, rows);
  if (type != ASSAY_COLUMN_TEXT)
    return assay_column_read (column, 0, rows, values, error);
  self->axis.names = self->names = number_texts (column, values);
  return TRUE;
}

/* Its values in the rows that `numbers` names. */
static AssayColumn *
side_dup_values (const Side *self, const AssayColumn *numbers, GError **error)
{
  const gsize n = assay_column_get_rows (numbers);
  const double *all = assay_column_peek (self->values);

  if (all == NULL)
    return assay_column_ref (numbers);
  if (n == assay_column_get_rows (self->values))
    return assay_column_ref (self->values);

  g_autofree double *values = assay_new (double, n, _ ("the figure"), error);

  if (values == NULL || !assay_column_read (numbers, 0, n, values, error))
    return NULL;
  for (gsize i = 0; i < n; i++)
    values[i] = all[(gsize) values[i] - 1];
  return assay_column_new_numbers (self->axis.title, self->axis.unit, g_steal_pointer (&values), n);
}

static gboolean
add_points (AssayFigure *figure, const Side *x, const Side *y, AssayLayer layer, GError **error)
{
  g_autoptr (AssayColumn) across = side_dup_values (x, layer.rows, error);
  g_autoptr (AssayColumn) up = across != NULL ? side_dup_values (y, layer.rows, error) : NULL;

  if (up == NULL)
    return FALSE;
  layer.x = across;
  layer.y = up;
  assay_figure_add_layer (figure, 0, &layer);
  return TRUE;
}

static gboolean
add_excluded (AssayFigure *figure, const Side *x, const Side *y, const AssayPreview *preview,
              GError **error)
{
  const gsize listed = assay_table_get_rows (preview->listed);
  const gsize n = listed - assay_table_get_rows (preview->kept);

  if (n == 0)
    return TRUE;

  guint64 *numbers = assay_new (guint64, n, _ ("the figure"), error);

  if (numbers == NULL)
    return FALSE;
  for (gsize i = 0, found = 0; i < listed && found < n; i++)
    {
      numbers[found] = assay_column_get_row_number (assay_table_get_column (preview->listed, 0), i);
      found += assay_row_set_contains (preview->excluded, numbers[found]) ? 1 : 0;
    }

  g_autoptr (AssayColumn) rows = assay_column_new_counts ("row", numbers, n);

  return add_points (figure, x, y,
                     (AssayLayer){ ASSAY_LAYER_POINTS, _ ("Excluded"), ASSAY_COLOUR_MUTED,
                                   .rows = rows, .open = TRUE },
                     error);
}

static gboolean
has_place (const Side *side, double value)
{
  return isfinite (value) && (side->axis.scale != ASSAY_SCALE_LOG || value > 0);
}

static gboolean
count_unplaced (const AssayLayer *layer, const Side *x, const Side *y, gsize *count, GError **error)
{
  const gsize rows = assay_column_get_rows (layer->x);
  double across[BLOCK_ROWS], up[BLOCK_ROWS];

  *count = 0;
  for (gsize first = 0; first < rows; first += BLOCK_ROWS)
    {
      const gsize n = MIN (BLOCK_ROWS, rows - first);

      if (!assay_column_read (layer->x, first, n, across, error)
          || !assay_column_read (layer->y, first, n, up, error))
        return FALSE;
      for (gsize i = 0; i < n; i++)
        *count += has_place (x, across[i]) && has_place (y, up[i]) ? 0 : 1;
    }
  return TRUE;
}

/* Another pair of axes is another figure, with a zoom and a style of its own. */
static char *
make_name (const Side *x, const Side *y, const AssaySettings *settings)
{
  const char *across = assay_settings_get (settings, "x");
  char *name = g_strdup_printf ("plot-%s%s-%s%s", x->axis.scale == ASSAY_SCALE_LOG ? "log-" : "",
                                across != NULL ? x->axis.title : "row",
                                y->axis.scale == ASSAY_SCALE_LOG ? "log-" : "", y->axis.title);

  return g_strdelimit (name, "/\\ \t\r\n", '-');
}

AssayFigure *
assay_plot_new (const AssayPreview *preview, const AssaySettings *settings, gsize *unplaced,
                GError **error)
{
  const AssayTable *table = preview->columns[0];
  g_auto (Side) x = { 0 };
  g_auto (Side) y = { 0 };

  if (!side_init (&x, table, find_column (table, settings, "x"),
                  assay_settings_get (settings, "log-x") != NULL, error)
      || !side_init (&y, table, find_column (table, settings, "y"),
                     assay_settings_get (settings, "log-y") != NULL, error))
    return NULL;

  g_autofree char *name = make_name (&x, &y, settings);
  /* Translators: the title of a plot, with the names of its two columns. */
  g_autofree char *title = g_strdup_printf (_ ("%s against %s"), y.axis.title, x.axis.title);
  g_autoptr (AssayFigure) figure = assay_figure_new (name, title);
  g_autoptr (AssayColumn) rows = assay_table_new_row_numbers (preview->kept);
  guint n_layers = 0;

  assay_figure_add_plot (figure, &x.axis, &y.axis);
  if (!add_excluded (figure, &x, &y, preview, error)
      || !add_points (figure, &x, &y, (AssayLayer){ ASSAY_LAYER_POINTS, .rows = rows }, error))
    return NULL;

  const AssayLayer *layers = assay_figure_get_layers (figure, 0, &n_layers);

  return count_unplaced (&layers[n_layers - 1], &x, &y, unplaced, error) ? g_steal_pointer (&figure)
                                                                         : NULL;
}
