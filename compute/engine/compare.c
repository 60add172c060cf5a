/* Two devices agree when counts, text and pixels are identical, and other doubles differ by at most
 * 1e-9 of the largest in their column. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "engine/result-private.h"

#define TOLERANCE 1e-9

static gboolean
numbers_agree (double a, double b, double largest)
{
  return a == b || (isnan (a) && isnan (b))
         || (isfinite (largest) && fabs (a - b) <= TOLERANCE * largest);
}

/* The text of a count is only its wording, which follows the language. */
gboolean
assay_values_agree (const AssayValue *a, const AssayValue *b)
{
  return a->kind == b->kind && a->count == b->count
         && (a->kind != ASSAY_VALUE_TEXT || g_strcmp0 (a->text, b->text) == 0)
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

/* The first pixel that differs, or the number of pixels. */
static gsize
find_different_pixel (const AssayImage *a, const AssayImage *b)
{
  const AssayImageShape *shape = assay_image_get_shape (a);
  const gsize bytes = assay_shape_row_bytes (shape) * shape->height;
  const guint8 *x = assay_image_peek (a), *y = assay_image_peek (b);
  gsize offset = 0;

  if (memcmp (shape, assay_image_get_shape (b), sizeof *shape) != 0)
    return 0;
  if (memcmp (x, y, bytes) == 0)
    return assay_shape_pixels (shape);
  while (x[offset] == y[offset])
    offset++;
  return offset / assay_shape_pixel_bytes (shape);
}

static char *
find_in_stack (const char *name, const AssayStack *gpu, const AssayStack *cpu)
{
  if (assay_stack_get_n_pages (gpu) != assay_stack_get_n_pages (cpu))
    return g_strdup_printf (_ ("the image “%s” has another number of pages"), name);

  for (guint page = 0; page < assay_stack_get_n_pages (gpu); page++)
    {
      const AssayImage *image = assay_stack_get_page (gpu, page);
      const AssayImageShape *shape = assay_image_get_shape (image);
      const gsize pixel = find_different_pixel (image, assay_stack_get_page (cpu, page));

      if (pixel < assay_shape_pixels (shape))
        return g_strdup_printf (_ ("the image “%s” first differs at x = %zu, y = %zu of page %u"),
                                name, pixel % shape->width, pixel / shape->width, page + 1);
    }
  return NULL;
}

char *
assay_result_find_difference (const AssayResult *gpu, const AssayResult *cpu)
{
  char *difference = NULL;

  if (gpu->values->len != cpu->values->len || gpu->tables->len != cpu->tables->len
      || gpu->images->len != cpu->images->len)
    return g_strdup (_ ("they give other values or tables"));

  for (guint i = 0; i < gpu->images->len && difference == NULL; i++)
    {
      const AssayNamedImage *named = &g_array_index (gpu->images, AssayNamedImage, i);

      difference = find_in_stack (named->name, named->stack,
                                  g_array_index (cpu->images, AssayNamedImage, i).stack);
    }

  for (guint i = 0; i < gpu->values->len && difference == NULL; i++)
    {
      const AssayValue *a = &g_array_index (gpu->values, AssayValue, i);
      const AssayValue *b = &g_array_index (cpu->values, AssayValue, i);

      if (!assay_values_agree (a, b))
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
