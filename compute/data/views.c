#include "data/views.h"

#include <math.h>

#include "data/column-private.h"
#include "data/column-traits.h"

/* Rows of a column that is not in memory are fetched in stretches of at most this many. */
#define STRETCH 2048

typedef struct
{
  AssayColumn *base;
  GBytes *bytes;
} View;

static View *
view_new (const AssayColumn *base, GBytes *bytes)
{
  return g_memdup2 (&(View){ assay_column_ref (base), g_bytes_ref (bytes) }, sizeof (View));
}

static void
view_free (gpointer data)
{
  View *self = data;

  assay_column_unref (self->base);
  g_bytes_unref (self->bytes);
  g_free (self);
}

static gboolean
read_selected (gpointer source, guint index, gsize first, gsize n, double *values, GError **error)
{
  const View *self = source;
  const gsize *rows = (const gsize *) g_bytes_get_data (self->bytes, NULL) + first;
  const double *cells = assay_column_peek (self->base);
  double stretch[STRETCH];

  if (rows[n - 1] - rows[0] == n - 1)
    return assay_column_read (self->base, rows[0], n, values, error);
  for (gsize i = 0; cells != NULL && i < n; i++)
    values[i] = cells[rows[i]];

  for (gsize i = 0, end = 0; cells == NULL && i < n;)
    {
      const gsize start = rows[i];

      while (end < n && rows[end] - start < STRETCH)
        end++;
      if (!assay_column_read (self->base, start, rows[end - 1] - start + 1, stretch, error))
        return FALSE;
      for (; i < end; i++)
        values[i] = stretch[rows[i] - start];
    }
  return TRUE;
}

static gboolean
read_with_gaps (gpointer source, guint index, gsize first, gsize n, double *values, GError **error)
{
  const View *self = source;
  const guint8 *gaps = (const guint8 *) g_bytes_get_data (self->bytes, NULL) + first;

  if (!assay_column_read (self->base, first, n, values, error))
    return FALSE;
  for (gsize i = 0; i < n; i++)
    values[i] = gaps[i] ? NAN : values[i];
  return TRUE;
}

static AssayColumn *
make_view (const AssayColumn *base, gsize rows, AssayColumnReadFunc read, GBytes *bytes)
{
  AssayColumn *view = assay_column_new_streamed (
      assay_column_get_name (base), assay_column_get_unit (base), assay_column_get_type (base),
      rows, read, view_new (base, bytes), 0, view_free);

  assay_column_add_traits (view, assay_column_get_traits (base));
  return view;
}

AssayTable *
assay_table_new_selection (const AssayTable *table, GBytes *rows)
{
  AssayTable *selection = assay_table_new ();

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *base = assay_table_get_column (table, c);
      AssayColumn *view =
          make_view (base, g_bytes_get_size (rows) / sizeof (gsize), read_selected, rows);

      assay_column_set_origin (view, base, g_bytes_get_data (rows, NULL));
      assay_table_add (selection, view);
    }
  return selection;
}

AssayTable *
assay_table_new_with_gaps (const AssayTable *table, GBytes *gaps)
{
  AssayTable *gapped = assay_table_new ();

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *base = assay_table_get_column (table, c);

      assay_table_add (gapped,
                       assay_column_get_type (base) == ASSAY_COLUMN_NUMBER
                           ? make_view (base, assay_column_get_rows (base), read_with_gaps, gaps)
                           : assay_column_ref (base));
    }
  return gapped;
}
