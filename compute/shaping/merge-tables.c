/* The groups' tables of one name become one, led by the column `group`. They follow one another,
 * but rows of the input come in the file's order. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "data/column-builder.h"
#include "data/groups.h"
#include "data/names.h"
#include "shaping/merge.h"

typedef struct
{
  const ShapingOutcome *outcomes;
  guint n;
  const char *name;
  gsize *starts; /* Of each group among `places`, and their end. */
  gsize *places; /* Of each row in the merged table. */
} Stack;

/* Names are keys here, so letter case counts. `hint` is where it probably is. */
static const AssayColumn *
find_exactly (const AssayTable *table, const char *name, guint hint)
{
  const guint n = table != NULL ? assay_table_get_n_columns (table) : 0;

  for (guint c = 0; c < n; c++)
    if (g_str_equal (assay_column_get_name (assay_table_get_column (table, (c + hint) % n)), name))
      return assay_table_get_column (table, (c + hint) % n);
  return NULL;
}

const AssayColumn *
shaping_find_rows (const AssayResult *result, const char *table)
{
  const AssayColumn *rows = NULL;
  guint n;
  const AssayNamedTable *tables = assay_result_get_tables (result, &n);

  for (guint t = 0; t < n; t++)
    {
      const AssayColumn *own = tables[t].per_row ? find_exactly (tables[t].table, "row", 0) : NULL;

      rows = own != NULL ? own : rows;
      if (g_str_equal (tables[t].name, table))
        return tables[t].per_row && rows != NULL
                       && assay_column_get_rows (rows) == assay_table_get_rows (tables[t].table)
                   ? rows
                   : NULL;
    }
  return NULL;
}

static const AssayTable *
get_table (const Stack *self, guint group)
{
  const AssayResult *result = self->outcomes[group].result;

  return result != NULL ? assay_result_find_table (result, self->name) : NULL;
}

/* A row of the file is in one group at most, so its place is the count of those before it. */
static gboolean
order_by_row (Stack *self, GError **error)
{
  const gsize total = self->starts[self->n];
  gsize last = 0;

  for (guint g = 0; g < self->n; g++)
    if (get_table (self, g) != NULL
        && shaping_find_rows (self->outcomes[g].result, self->name) == NULL)
      return TRUE;
  for (guint g = 0; g < self->n; g++)
    {
      const AssayColumn *rows = get_table (self, g) != NULL
                                    ? shaping_find_rows (self->outcomes[g].result, self->name)
                                    : NULL;

      for (gsize i = self->starts[g]; i < self->starts[g + 1]; i++)
        {
          self->places[i] = (gsize) assay_column_get_number (rows, i - self->starts[g]);
          last = MAX (last, self->places[i]);
        }
    }

  g_autofree gsize *before = assay_new (gsize, last + 2, _ ("the result"), error);
  if (before == NULL)
    return FALSE;
  for (gsize i = 0; i < total; i++)
    before[self->places[i] + 1]++;
  for (gsize row = 0; row < last; row++)
    before[row + 1] += before[row];
  for (gsize i = 0; i < total; i++)
    self->places[i] = before[self->places[i]]++;
  return TRUE;
}

static gboolean
add_group_column (const Stack *self, AssayTable *table, GError **error)
{
  const gsize total = self->starts[self->n];
  g_autofree guint32 *groups = assay_new (guint32, total, _ ("the result"), error);
  g_autofree char **names = g_new (char *, self->n);

  if (groups == NULL)
    return FALSE;
  for (guint g = 0; g < self->n; g++)
    {
      names[g] = (char *) self->outcomes[g].name;
      for (gsize i = self->starts[g]; i < self->starts[g + 1]; i++)
        groups[self->places[i]] = g;
    }

  AssayColumn *column =
      assay_groups_make_column (&(AssayGroups){ self->n, names }, "group", groups, total, error);
  if (column != NULL)
    assay_table_add (table, column);
  return column != NULL;
}

static gboolean
add_column (const Stack *self, const AssayColumn *model, guint hint, AssayTable *table,
            GError **error)
{
  const char *name = assay_column_get_name (model);
  AssayColumnType type = assay_column_get_type (model);
  g_autofree const AssayColumn **columns = g_new (const AssayColumn *, self->n);
  g_auto (AssayColumnBuilder) builder = { 0 };

  for (guint g = 0; g < self->n; g++)
    if ((columns[g] = find_exactly (get_table (self, g), name, hint)) != NULL)
      type = assay_column_type_join (type, assay_column_get_type (columns[g]));
  if (!assay_column_builder_init (&builder, type, self->starts[self->n], error))
    return FALSE;
  for (guint g = 0; g < self->n; g++)
    if (columns[g] != NULL
        && !assay_column_builder_scatter (&builder, columns[g], self->places + self->starts[g],
                                          error))
      return FALSE;

  /* A column of the input may have passed on the name that the groups now have. */
  assay_table_add (
      table, assay_column_builder_finish (&builder, g_str_equal (name, "group") ? "group_2" : name,
                                          assay_column_get_unit (model)));
  return TRUE;
}

static gboolean
add_columns (const Stack *self, AssayTable *table, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint g = 0; g < self->n; g++)
    {
      const AssayTable *own = get_table (self, g);

      for (guint c = 0; own != NULL && c < assay_table_get_n_columns (own); c++)
        {
          const AssayColumn *column = assay_table_get_column (own, c);

          if (g_hash_table_add (seen, (char *) assay_column_get_name (column))
              && !add_column (self, column, c, table, error))
            return FALSE;
        }
    }
  return TRUE;
}

static gboolean
merge_table (const ShapingOutcome *outcomes, guint n, const AssayNamedTable *model,
             AssayResult *merged, GError **error)
{
  g_autofree gsize *starts = g_new0 (gsize, n + 1);
  g_autoptr (AssayTable) table = assay_table_new ();
  Stack self = { outcomes, n, model->name, starts };

  for (guint g = 0; g < n; g++)
    starts[g + 1] =
        starts[g] + (get_table (&self, g) ? assay_table_get_rows (get_table (&self, g)) : 0);

  g_autofree gsize *places = self.places = assay_new (gsize, starts[n], _ ("the result"), error);
  if (places == NULL)
    return FALSE;
  for (gsize i = 0; i < starts[n]; i++)
    places[i] = i;
  if (!order_by_row (&self, error) || !add_group_column (&self, table, error)
      || !add_columns (&self, table, error))
    return FALSE;

  (model->per_row ? assay_result_add_row_table : assay_result_add_table) (merged, model->name,
                                                                          model->title, table);
  return TRUE;
}

gboolean
shaping_merge_tables (const ShapingOutcome *outcomes, guint n, AssayResult *merged, GError **error)
{
  for (guint g = 0; g < n; g++)
    {
      guint count = 0;
      const AssayNamedTable *tables =
          outcomes[g].result != NULL ? assay_result_get_tables (outcomes[g].result, &count) : NULL;

      for (guint t = 0; t < count; t++)
        if (assay_result_find_table (merged, tables[t].name) == NULL
            && !merge_table (outcomes, n, &tables[t], merged, error))
          return FALSE;
    }
  return TRUE;
}
