/* From what a declared analysis reports to a result. Nothing that it passes is taken on trust. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "api/adapter-private.h"
#include "base/memory.h"

static gboolean
can_report (const AssayStudy *self, const char *name, const char *label)
{
  return self->result != NULL && api_is_name (name) && label != NULL;
}

/* NULL unless the value can be added. */
static char *
begin_value (AssayStudy *self, const char *function, const char *name, const char *label)
{
  /* Under --group the values become columns, beside one of that name. */
  const gboolean valid = can_report (self, name, label) && !g_str_equal (name, "group")
                         && assay_result_find_value (self->result, name) == NULL;

  return api_study_require (self, valid, function, name) ? api_study_translate (self, label) : NULL;
}

void
assay_study_add_number (AssayStudy *self, const char *name, const char *label, double number)
{
  g_autofree char *words = begin_value (self, __func__, name, label);

  if (words != NULL)
    assay_result_add_number (self->result, name, words, number);
}

void
assay_study_add_count (AssayStudy *self, const char *name, const char *label, uint64_t count)
{
  g_autofree char *words = begin_value (self, __func__, name, label);

  if (words != NULL)
    assay_result_add_count (self->result, name, words, count);
}

void
assay_study_add_text (AssayStudy *self, const char *name, const char *label, const char *text)
{
  g_autofree char *words = begin_value (self, __func__, name, label);
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  if (words != NULL)
    assay_result_add_text (self->result, name, words, valid);
}

void
assay_study_set_rows_dropped (AssayStudy *self, size_t rows)
{
  if (api_study_require (self, self->result != NULL && rows <= assay_study_count_rows (self),
                         __func__, NULL))
    assay_result_set_rows_dropped (self->result, 0, rows);
}

void
assay_study_note (AssayStudy *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = api_study_format (self, format, arguments);
  va_end (arguments);
  if (api_study_require (self, self->result != NULL, __func__, NULL))
    assay_result_note (self->result, "%s", message);
}

void
assay_study_warn (AssayStudy *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = api_study_format (self, format, arguments);
  va_end (arguments);
  if (api_study_require (self, self->result != NULL, __func__, NULL))
    assay_result_warn (self->result, "%s", message);
}

/* Room for `n` doubles or counts, or NULL and a failure. */
static gpointer
allocate_cells (AssayStudy *self, gsize n)
{
  GError *error = NULL;
  gpointer cells = assay_alloc_uncleared (n, sizeof (double), _ ("the result"), &error);

  if (cells == NULL)
    api_study_keep_failure (self, error);
  return cells;
}

/* As in an input, an infinite number is missing. */
static AssayColumn *
copy_numbers (AssayStudy *self, const char *header, const char *unit, const double *values, gsize n)
{
  double *copy = allocate_cells (self, n);

  if (copy == NULL)
    return NULL;
  for (gsize i = 0; i < n; i++)
    copy[i] = isfinite (values[i]) ? values[i] : NAN;
  return assay_column_new_numbers (header, unit, copy, n);
}

static AssayColumn *
make_row_numbers (AssayStudy *self)
{
  const gsize rows = assay_study_count_rows (self);
  guint64 *numbers = allocate_cells (self, rows);

  if (numbers == NULL)
    return NULL;
  for (gsize row = 0; row < rows; row++)
    numbers[row] = assay_study_get_row_number (self, row);
  return assay_column_new_counts ("row", numbers, rows);
}

static gboolean
add_table (AssayStudy *self, const char *function, const char *name, const char *title, gsize rows,
           gboolean per_row)
{
  /* Those that --with-input and --group add. */
  static const char *const reserved[] = { "annotated", "groups", NULL };
  const gboolean valid = can_report (self, name, title) && !g_strv_contains (reserved, name)
                         && assay_result_find_table (self->result, name) == NULL;

  self->table = NULL;
  if (!api_study_require (self, valid, function, name))
    return FALSE;

  g_autoptr (AssayTable) table = assay_table_new ();
  g_autofree char *words = api_study_translate (self, title);

  (per_row ? assay_result_add_row_table : assay_result_add_table) (self->result, name, words,
                                                                   table);
  self->table = table;
  self->table_rows = rows;
  return TRUE;
}

static void
add_column (AssayStudy *self, AssayColumn *column)
{
  if (column != NULL)
    assay_table_add (self->table, column);
}

void
assay_study_add_table (AssayStudy *self, const char *name, const char *title, size_t rows)
{
  add_table (self, __func__, name, title, rows, FALSE);
}

void
assay_study_add_row_table (AssayStudy *self, const char *name, const char *title)
{
  if (add_table (self, __func__, name, title, assay_study_count_rows (self), TRUE))
    add_column (self, make_row_numbers (self));
}

static gboolean
is_valid (const char *text)
{
  return text == NULL || g_utf8_validate (text, -1, NULL);
}

static gboolean
can_add_column (const AssayStudy *self, const char *header, gconstpointer cells)
{
  if (self->table == NULL || header == NULL || !is_valid (header)
      || (cells == NULL && self->table_rows > 0))
    return FALSE;
  for (guint c = 0; c < assay_table_get_n_columns (self->table); c++)
    if (g_str_equal (assay_column_get_name (assay_table_get_column (self->table, c)), header))
      return FALSE;
  return TRUE;
}

void
assay_study_add_numbers (AssayStudy *self, const char *header, const char *unit,
                         const double *values)
{
  if (api_study_require (self, can_add_column (self, header, values) && is_valid (unit), __func__,
                         header))
    add_column (self, copy_numbers (self, header, unit, values, self->table_rows));
}

void
assay_study_add_texts (AssayStudy *self, const char *header, const char *const *texts)
{
  gboolean valid = can_add_column (self, header, texts);

  for (gsize row = 0; valid && row < self->table_rows; row++)
    valid = is_valid (texts[row]);
  if (api_study_require (self, valid, __func__, header))
    add_column (self, assay_column_new_texts (header, texts, self->table_rows));
}

static gboolean
has_figure (const AssayResult *result, const char *name)
{
  guint n;
  const AssayFigure *const *figures = assay_result_get_figures (result, &n);

  for (guint i = 0; i < n; i++)
    if (g_str_equal (assay_figure_get_name (figures[i]), name))
      return TRUE;
  return FALSE;
}

void
assay_study_add_figure (AssayStudy *self, const char *name, const char *title, const char *x_title,
                        const char *y_title)
{
  const gboolean valid = can_report (self, name, title) && x_title != NULL && y_title != NULL
                         && !has_figure (self->result, name);

  if (!api_study_require (self, valid, __func__, name) || !assay_job_wants_figures (self->job))
    return;

  g_autofree char *words = api_study_translate (self, title);
  g_autofree char *across = api_study_translate (self, x_title);
  g_autofree char *up = api_study_translate (self, y_title);
  g_autoptr (AssayFigure) figure = assay_figure_new (name, words);

  assay_figure_add_plot (figure, &(AssayAxis){ across }, &(AssayAxis){ up });
  assay_result_add_figure (self->result, figure);
  self->figure = figure;
}

static double
find_least_step (const double *x, gsize n)
{
  double least = INFINITY;

  for (gsize i = 1; i < n; i++)
    if (x[i] != x[i - 1])
      least = fmin (least, fabs (x[i] - x[i - 1]));
  return isfinite (least) ? least : 1;
}

void
assay_study_draw (AssayStudy *self, AssayDrawing drawing, const char *label, const double *x,
                  const double *y, size_t n)
{
  static const AssayLayerKind kinds[] = {
    [ASSAY_DRAW_POINTS] = ASSAY_LAYER_POINTS,
    [ASSAY_DRAW_LINE] = ASSAY_LAYER_LINE,
    [ASSAY_DRAW_BARS] = ASSAY_LAYER_BARS,
    [ASSAY_DRAW_ROWS] = ASSAY_LAYER_POINTS,
  };
  const gboolean of_rows = drawing == ASSAY_DRAW_ROWS;

  if (!assay_job_wants_figures (self->job))
    return;
  if (self->figure == NULL || (guint) drawing >= G_N_ELEMENTS (kinds)
      || (n > 0 && (x == NULL || y == NULL)) || (of_rows && n != assay_study_count_rows (self)))
    {
      api_study_require (self, FALSE, __func__, label);
      return;
    }

  guint n_axes, n_layers;
  const AssayAxis *axes = assay_figure_get_axes (self->figure, &n_axes);
  g_autofree char *words = api_study_translate (self, label);
  g_autoptr (AssayColumn) across = copy_numbers (self, axes[0].title, NULL, x, n);
  g_autoptr (AssayColumn) up = copy_numbers (self, axes[1].title, NULL, y, n);
  g_autoptr (AssayColumn) rows = of_rows ? make_row_numbers (self) : NULL;

  assay_figure_get_layers (self->figure, 0, &n_layers);
  if (across != NULL && up != NULL)
    assay_figure_add_layer (
        self->figure, 0,
        &(AssayLayer){ kinds[drawing], words, n_layers, .x = across, .y = up, .rows = rows,
                       .bar_width = drawing == ASSAY_DRAW_BARS ? find_least_step (x, n) : 0 });
}
