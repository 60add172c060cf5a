#include "figures.h"

static void
prepare (Sheet *self)
{
  if (self->rows != NULL)
    return;
  self->rows = g_array_new (FALSE, FALSE, SHEET_WIDTH * sizeof (double));
  self->columns = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
}

void
sheet_clear (Sheet *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->columns, g_ptr_array_unref);
}

void
sheet_add (Sheet *self, const double row[SHEET_WIDTH])
{
  prepare (self);
  g_array_append_vals (self->rows, row, 1);
}

const AssayColumn *
sheet_get (Sheet *self, guint index, const char *name)
{
  prepare (self);

  double *values = g_new (double, self->rows->len);
  AssayColumn *column = NULL;

  for (gsize row = 0; row < self->rows->len; row++)
    values[row] = ((const double *) self->rows->data)[row * SHEET_WIDTH + index];
  column = assay_column_new_numbers (name, NULL, values, self->rows->len);
  g_ptr_array_add (self->columns, column);
  return column;
}
