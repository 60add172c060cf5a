#include "data/text/shape.h"

#include <string.h>

#include "data/bounds.h"

AssayCensus
assay_take_census (const AssayDialect *dialect, const AssayTableShape *shape, AssaySpan text,
                   guint first)
{
  AssayCensus census = { .fields = first };

  /* Past the limit the exact count does not matter. */
  while (text.start != NULL && census.fields <= ASSAY_MAX_COLUMNS)
    {
      const guint column = census.fields++;
      const AssayCellKind kind = assay_field_read (dialect, assay_take_field (dialect, &text)).kind;
      const gboolean counts =
          shape != NULL && column < shape->width && shape->is_value_column[column];

      if (kind == ASSAY_CELL_EMPTY)
        continue;
      census.filled_to = column + 1;
      census.fullness += column > 0;
      census.values += assay_cell_is_value (kind);
      census.words += kind == ASSAY_CELL_WORD;
      census.column_values += counts && assay_cell_is_value (kind);
      census.column_words += counts && kind == ASSAY_CELL_WORD;
    }
  census.fits =
      dialect->origin != ASSAY_ORIGIN_TEXT
      || (shape != NULL && census.filled_to <= shape->width && census.fields >= shape->reach);
  return census;
}

/* The larger on a tie. */
static guint
find_commonest_width (const AssayCensus *probe, guint n)
{
  guint best = 1, best_count = 0;

  for (guint i = 0; i < n; i++)
    {
      guint count = 0;

      for (guint j = 0; j < n; j++)
        count += probe[j].fields == probe[i].fields;
      if (count > best_count || (count == best_count && probe[i].fields > best))
        {
          best = probe[i].fields;
          best_count = count;
        }
    }
  return best;
}

/* Adds 1 to a column's balance for a value, and takes 1 off for a word. */
static void
weigh_record (const AssayDialect *dialect, AssaySpan text, int *balance, guint width)
{
  for (guint column = 0; text.start != NULL && column < width; column++)
    {
      const AssayCellKind kind = assay_field_read (dialect, assay_take_field (dialect, &text)).kind;

      balance[column] += assay_cell_is_value (kind) - (kind == ASSAY_CELL_WORD);
    }
}

/* A last column of notes may be typed in so few rows that only the header shows it. */
static gboolean
widen_to_header (AssayTableShape *self, const AssayDialect *dialect, const AssayHead *head,
                 GError **error)
{
  if (dialect->delimiter == ASSAY_WHITESPACE || head->n < 2)
    return TRUE;

  const AssayCensus first = assay_take_census (dialect, NULL, head->records[0].line.text, 0);
  const AssayCensus second = assay_take_census (dialect, NULL, head->records[1].line.text, 0);

  return first.words == 0 || first.values > 0 || second.values == 0
         || assay_shape_widen (self, first.fields, error);
}

gboolean
assay_shape_init (AssayTableShape *self, const AssayDialect *dialect, const AssayHead *head,
                  guint width, GError **error)
{
  const gboolean is_grid = width > 0;
  AssayCensus probe[ASSAY_PROBE_RECORDS];

  for (guint i = 0; i < head->n_probe; i++)
    probe[i] = assay_take_census (dialect, NULL, head->probe[i].line.text, 0);
  if (!assay_shape_widen (self, is_grid ? width : find_commonest_width (probe, head->n_probe),
                          error))
    return FALSE;

  g_autofree int *balance = g_new0 (int, self->width);

  for (guint i = 0; i < head->n_probe; i++)
    if (is_grid || probe[i].fields == self->width)
      {
        weigh_record (dialect, head->probe[i].line.text, balance, self->width);
        self->reach = MAX (self->reach, probe[i].filled_to);
      }
  for (guint column = 0; column < self->width; column++)
    {
      self->is_value_column[column] = balance[column] > 0;
      self->n_value_columns += balance[column] > 0;
    }
  return is_grid || widen_to_header (self, dialect, head, error);
}

gboolean
assay_shape_widen (AssayTableShape *self, guint width, GError **error)
{
  if (width <= self->width)
    return TRUE;
  if (!assay_check_columns (width, error))
    return FALSE;
  self->is_value_column = g_realloc (self->is_value_column, width);
  memset (self->is_value_column + self->width, 0, width - self->width);
  self->width = width;
  return TRUE;
}

void
assay_shape_clear (AssayTableShape *self)
{
  g_clear_pointer (&self->is_value_column, g_free);
}
