/* Two devices agree when counts and text are identical, and other doubles differ by at most 1e-9 of
 * the largest in their column. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "engine/result-private.h"

#define TOLERANCE 1e-9

static gboolean
numbers_agree (double a, double b, double largest)
{
  return a == b || (isnan (a) && isnan (b))
         || (isfinite (largest) && fabs (a - b) <= TOLERANCE * largest);
}

static gboolean
values_agree (const AssayValue *a, const AssayValue *b)
{
  return a->kind == b->kind && a->count == b->count && g_strcmp0 (a->text, b->text) == 0
         && numbers_agree (a->number, b->number, fabs (a->number));
}

/* The first row that differs, or the number of rows. */
static gsize
find_different_row (const AssayColumn *a, const AssayColumn *b)
{
  const gsize rows = assay_column_get_rows (a);
  const double *x = assay_column_peek (a), *y = assay_column_peek (b);
  double largest = 0;
  gsize row = 0;

  if (assay_column_get_type (a) == ASSAY_COLUMN_TEXT)
    while (row < rows
           && g_strcmp0 (assay_column_get_text (a, row), assay_column_get_text (b, row)) == 0)
      row++;
  else if (assay_column_get_type (a) == ASSAY_COLUMN_COUNT)
    while (row < rows && assay_column_get_count (a, row) == assay_column_get_count (b, row))
      row++;
  else
    {
      for (gsize i = 0; i < rows; i++)
        largest = fmax (largest, fabs (x[i]));
      while (row < rows && numbers_agree (x[row], y[row], largest))
        row++;
    }
  return row;
}

static gboolean
have_same_shape (const AssayTable *a, const AssayTable *b)
{
  if (b == NULL || assay_table_get_rows (a) != assay_table_get_rows (b)
      || assay_table_get_n_columns (a) != assay_table_get_n_columns (b))
    return FALSE;
  for (guint i = 0; i < assay_table_get_n_columns (a); i++)
    if (assay_column_get_type (assay_table_get_column (a, i))
        != assay_column_get_type (assay_table_get_column (b, i)))
      return FALSE;
  return TRUE;
}

static char *
find_in_table (const char *name, const AssayTable *gpu, const AssayTable *cpu)
{
  if (!have_same_shape (gpu, cpu))
    return g_strdup_printf (_ ("the table “%s” has another shape"), name);

  for (guint i = 0; i < assay_table_get_n_columns (gpu); i++)
    {
      const AssayColumn *a = assay_table_get_column (gpu, i), *b = assay_table_get_column (cpu, i);
      const gsize row = find_different_row (a, b);

      if (row < assay_table_get_rows (gpu))
        {
          g_autofree char *on_gpu = assay_column_format_cell (a, row);
          g_autofree char *on_cpu = assay_column_format_cell (b, row);

          return g_strdup_printf (_ ("row %zu of %s.%s is “%s” on the GPU and “%s” on the CPU"),
                                  row + 1, name, assay_column_get_name (a), on_gpu, on_cpu);
        }
    }
  return NULL;
}

char *
assay_result_find_difference (const AssayResult *gpu, const AssayResult *cpu)
{
  char *difference = NULL;

  if (gpu->values->len != cpu->values->len || gpu->tables->len != cpu->tables->len)
    return g_strdup (_ ("they give other values or tables"));

  for (guint i = 0; i < gpu->values->len; i++)
    {
      const AssayValue *a = &g_array_index (gpu->values, AssayValue, i);
      const AssayValue *b = &g_array_index (cpu->values, AssayValue, i);

      if (!values_agree (a, b))
        {
          g_autofree char *on_gpu = assay_value_format (a, TRUE);
          g_autofree char *on_cpu = assay_value_format (b, TRUE);

          return g_strdup_printf (_ ("%s is “%s” on the GPU and “%s” on the CPU"), a->name, on_gpu,
                                  on_cpu);
        }
    }

  for (guint i = 0; i < gpu->tables->len && difference == NULL; i++)
    {
      const AssayNamedTable *named = &g_array_index (gpu->tables, AssayNamedTable, i);

      difference =
          find_in_table (named->name, named->table, assay_result_find_table (cpu, named->name));
    }
  return difference;
}
