#include "table-grid.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/format.h"

#define MIN_CHARACTERS 6
#define MAX_CHARACTERS 36
#define MAX_EXACT_LENGTH 12
#define SAMPLED_CELLS 20000

char *
assay_table_grid_format_header (const AssayTableGrid *self, guint column)
{
  const AssayColumn *cells = assay_table_get_column (self->table, column);
  const char *name = assay_column_get_name (cells), *unit = assay_column_get_unit (cells);

  if (unit == NULL || strstr (name, unit) != NULL)
    return g_strdup (name);
  return g_strdup_printf (_ ("%s (%s)"), name, unit);
}

char *
assay_table_grid_format_cell (const AssayTableGrid *self, gsize row, guint column)
{
  const AssayColumn *cells = assay_table_get_column (self->table, column);
  const AssayColumnType type = assay_column_get_type (cells);
  g_autofree char *full = assay_column_format_cell (cells, row);

  if (*full == '\0')
    return g_strdup ("–");
  if (type == ASSAY_COLUMN_COUNT)
    return g_strdup (assay_format_count (assay_column_get_count (cells, row)).text);
  if (type == ASSAY_COLUMN_NUMBER && strlen (full) > MAX_EXACT_LENGTH)
    return g_strdup (assay_format_rounded (assay_column_get_number (cells, row), 7).text);
  return g_steal_pointer (&full);
}

gsize
assay_table_grid_get_row_number (const AssayTableGrid *self, gsize row)
{
  return self->columns > 0
             ? assay_column_get_row_number (assay_table_get_column (self->table, 0), row)
             : row + 1;
}

/* In widths of a digit, without laying it out: there may be thousands. Bold letters are wider. */
static glong
measure_header (const char *header)
{
  glong eighths = 0;

  for (const char *at = header; *at != '\0'; at = g_utf8_next_char (at))
    if (strchr ("mwMW%@", *at) != NULL || g_unichar_iswide (g_utf8_get_char (at)))
      eighths += 14;
    else
      eighths += g_ascii_isupper (*at) ? 11 : 9;
  return eighths / 8 + 1;
}

static glong
count_characters (const AssayTableGrid *self, guint column)
{
  g_autofree char *header = assay_table_grid_format_header (self, column);
  const gsize samples = MIN (self->rows, CLAMP (SAMPLED_CELLS / self->columns, 2, 64));
  glong most = measure_header (header);

  for (gsize i = 0; i < samples; i++)
    {
      const gsize row = (self->rows - 1) * i / MAX (samples - 1, 1);
      g_autofree char *cell = assay_table_grid_format_cell (self, row, column);

      most = MAX (most, g_utf8_strlen (cell, -1) + 1);
    }
  return CLAMP (most, MIN_CHARACTERS, MAX_CHARACTERS);
}

AssayTableGrid *
assay_table_grid_new (const AssayTable *table, PangoContext *context)
{
  AssayTableGrid *self = g_new0 (AssayTableGrid, 1);
  PangoFontMetrics *metrics = pango_context_get_metrics (context, NULL, NULL);
  const int digit = PANGO_PIXELS_CEIL (pango_font_metrics_get_approximate_digit_width (metrics));

  self->table = assay_table_ref (table);
  self->rows = assay_table_get_rows (table);
  self->columns = assay_table_get_n_columns (table);
  self->row_height = PANGO_PIXELS (pango_font_metrics_get_height (metrics)) + 8;

  const gsize last = self->rows > 0 ? assay_table_grid_get_row_number (self, self->rows - 1) : 0;

  self->gutter = (int) strlen (assay_format_count (last).text) * digit + 2 * ASSAY_CELL_PADDING;
  self->edges = g_new0 (double, (gsize) self->columns + 1);
  for (guint i = 0; i < self->columns; i++)
    self->edges[i + 1] =
        self->edges[i] + (double) count_characters (self, i) * digit + 2 * ASSAY_CELL_PADDING;
  pango_font_metrics_unref (metrics);
  return self;
}

void
assay_table_grid_free (AssayTableGrid *self)
{
  assay_table_unref (self->table);
  g_free (self->edges);
  g_free (self);
}

guint
assay_table_grid_find_column (const AssayTableGrid *self, double x)
{
  guint column = 0;

  while (column + 1 < self->columns && self->edges[column + 1] <= x)
    column++;
  return column;
}
