/* Between columns that hold the numbers of a file's rows, and sets of those rows. */
#pragma once

#include "data/row-set.h"
#include "data/table.h"

/* The number in the file of each of the table's rows. It takes no memory. */
AssayColumn *assay_table_new_row_numbers (const AssayTable *table);

/* The row that a cell of such a column names, or 0 if it names none. */
static inline gsize
assay_row_from_cell (double cell)
{
  return cell >= 1 && cell <= G_MAXUINT32 ? (guint32) cell : 0;
}

/* Gathers rows in any order. It starts zeroed. */
typedef struct
{
  guint64 *words;
  gsize n_words;
} AssayRowCollector;

void assay_row_collector_add (AssayRowCollector *self, double cell);

/* Leaves it empty. */
AssayRowSet *assay_row_collector_finish (AssayRowCollector *self);

/* The rows that the cells from `first` to `last` name. */
AssayRowSet *assay_row_numbers_collect (const AssayColumn *numbers, gsize first, gsize last);

/* Moves `index` to the next cell that names one of `rows`, or the previous one, going round at the
 * ends. FALSE if there is none. */
gboolean assay_row_numbers_find (const AssayColumn *numbers, const AssayRowSet *rows,
                                 gboolean forwards, gsize *index);
