#include "numbering.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/ranks.h"

#define BLOCK_ROWS ((gsize) 1 << 16)

typedef struct
{
  const MiningRows *rows;
  guint64 *numbers;
} Numbering;

static gboolean
number_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Numbering *self = data;
  const MiningRows *rows = self->rows;

  for (gsize i = block * BLOCK_ROWS; i < MIN ((block + 1) * BLOCK_ROWS, rows->n); i++)
    self->numbers[i] =
        assay_column_get_row_number (rows->columns->column, mining_rows_get_file_row (rows, i));
  return TRUE;
}

AssayColumn *
mining_number_rows (const MiningRows *rows, AssayJob *job, GError **error)
{
  const AssayColumn *column = rows->columns->column;

  if (!assay_job_has_share (job)
      && rows->n == assay_column_get_rows (assay_column_get_uncut (column)))
    return assay_column_new_ordinals ("row", NULL, rows->n);

  g_autofree guint64 *numbers = assay_new (guint64, rows->n, _ ("the row numbers"), error);

  if (numbers == NULL
      || !assay_job_for_each (job, assay_divide_up (rows->n, BLOCK_ROWS), 0, number_block,
                              &(Numbering){ rows, numbers }, error))
    return NULL;
  return assay_column_new_counts ("row", g_steal_pointer (&numbers), rows->n);
}
