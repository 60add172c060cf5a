/* Which rows each call of the analysis gets. Independent rows are just the kept ones. A series runs
 * from its first kept row to its last, with gaps for those between that were cut, since dropping
 * them would shift time. Rows of other groups belong to other series, and leave no gap. */
#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "base/memory.h"
#include "data/column-traits.h"
#include "data/views.h"
#include "shaping/shaping-private.h"

/* The first and last kept rows of a group. */
typedef struct
{
  gsize first, end;
} Span;

typedef struct
{
  AssayTable *base; /* All rows, and for a series with the gaps. */
  GBytes *all;      /* The rows of all groups, in file order; NULL for every row. */
  GBytes *by_group; /* The same, group after group; NULL if the engine does not group this input. */
  gsize *starts;    /* Of each group among those, and their end. */
  GHashTable *group_of_name;
  gsize ungrouped;
  guint key; /* The index of the column that the groups were made by. */
} Layout;

struct ShapingParts
{
  Layout layouts[ASSAY_MAX_INPUTS];
  GPtrArray *names;
};

/* The rows of one input, while they are being laid out. */
typedef struct
{
  const ShapedInput *input;
  const guint8 *kept;
  gsize rows;
  Span *spans; /* For each group, then for the rows with none. NULL unless it is a series. */
} Rows;

static guint32
count_groups (const Rows *self)
{
  return self->input->groups != NULL ? self->input->groups->n : 0;
}

/* count_groups() for a row with none. */
static guint32
get_group (const Rows *self, gsize row)
{
  return self->input->groups != NULL ? MIN (self->input->groups->of_row[row], count_groups (self))
                                     : 0;
}

static gboolean
is_kept (const Rows *self, gsize row)
{
  return self->kept == NULL || self->kept[row];
}

static gboolean
is_given (const Rows *self, gsize row)
{
  if (self->spans == NULL)
    return is_kept (self, row);

  const Span *span = &self->spans[get_group (self, row)];
  return row >= span->first && row < span->end;
}

static Span *
find_spans (const Rows *self)
{
  Span *spans = g_new0 (Span, count_groups (self) + 1);

  for (gsize row = 0; row < self->rows; row++)
    if (self->kept[row])
      {
        Span *span = &spans[get_group (self, row)];

        *span = (Span){ span->end > 0 ? span->first : row, row + 1 };
      }
  return spans;
}

static gboolean
open_gaps (Layout *layout, const Rows *self, AssayRowOrder order, GError **error)
{
  g_autofree guint8 *gaps = assay_new (guint8, self->rows, _ ("the cut"), error);
  gboolean any = FALSE;

  if (gaps == NULL)
    return FALSE;
  for (gsize row = 0; row < self->rows; row++)
    {
      gaps[row] = !self->kept[row] && is_given (self, row);
      any |= gaps[row];
      if (any && order == ASSAY_ROWS_UNBROKEN_SERIES)
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("--where or --exclude-rows leaves out row %zu between rows that it "
                              "keeps, and dropping it would shift time. Cut only at the ends."),
                           row + 1);
    }
  if (any)
    {
      g_autoptr (GBytes) flags = g_bytes_new_take (g_steal_pointer (&gaps), self->rows);
      g_autoptr (AssayTable) whole = layout->base;

      layout->base = assay_table_new_with_gaps (whole, flags);
    }
  return TRUE;
}

static gboolean
list_all (Layout *layout, const Rows *self, GError **error)
{
  gsize n = 0;

  for (gsize row = 0; row < self->rows; row++)
    n += is_given (self, row);

  gsize *rows = assay_new (gsize, n, _ ("the cut"), error);
  if (rows == NULL)
    return FALSE;
  for (gsize row = 0, listed = 0; listed < n; listed += is_given (self, row++))
    rows[listed] = row;
  layout->all = g_bytes_new_take (rows, n * sizeof *rows);
  return TRUE;
}

/* `names` gets the groups that have rows, in order of appearance. It may be NULL. */
static gboolean
list_by_group (Layout *layout, const Rows *self, GPtrArray *names, GError **error)
{
  const AssayGroups *groups = self->input->groups;
  g_autofree gsize *next = g_new0 (gsize, groups->n + 1);

  while (assay_table_get_column (self->input->uncut, layout->key) != self->input->key)
    layout->key++;
  layout->group_of_name = g_hash_table_new (g_str_hash, g_str_equal);
  for (gsize row = 0; row < self->rows; row++)
    {
      const guint32 group = get_group (self, row);

      if (group == groups->n)
        layout->ungrouped += is_kept (self, row);
      else if (is_given (self, row) && next[group]++ == 0)
        {
          g_hash_table_insert (layout->group_of_name, groups->names[group],
                               GUINT_TO_POINTER (group + 1));
          if (names != NULL)
            g_ptr_array_add (names, groups->names[group]);
        }
    }

  layout->starts = g_new0 (gsize, groups->n + 1);
  for (guint32 group = 0; group < groups->n; group++)
    {
      layout->starts[group + 1] = layout->starts[group] + next[group];
      next[group] = layout->starts[group];
    }

  gsize *rows = assay_new (gsize, layout->starts[groups->n], _ ("the groups"), error);
  if (rows == NULL)
    return FALSE;
  for (gsize row = 0; row < self->rows; row++)
    if (get_group (self, row) < groups->n && is_given (self, row))
      rows[next[get_group (self, row)]++] = row;
  layout->by_group = g_bytes_new_take (rows, layout->starts[groups->n] * sizeof *rows);
  return TRUE;
}

static gboolean
refuse_empty (const AssayShaping *shaping, const ShapedInput *input, GError **error)
{
  const ShapingParams *params = shaping->params;
  const gboolean excludes = params->exclude_rows != NULL && input == shaping->inputs;
  g_autofree char *name = g_filename_display_name (assay_input_get_path (input->input));

  return assay_fail (error, ASSAY_ERROR_INPUT,
                     !excludes ? _ ("--where leaves no rows of the %s in %s.")
                     : params->where == NULL
                         ? _ ("--exclude-rows leaves no rows of the %s in %s.")
                         : _ ("--where and --exclude-rows leave no rows of the %s in %s."),
                     assay_format_count (input->whole_rows).text, name);
}

static gboolean
lay_out (ShapingParts *self, const AssayShaping *shaping, guint index, GError **error)
{
  const ShapedInput *input = &shaping->inputs[index];
  const AssayRowOrder order = shaping->plugin->row_order;
  Layout *layout = &self->layouts[index];
  Rows rows = { input, input->kept != NULL ? g_bytes_get_data (input->kept, NULL) : NULL,
                assay_table_get_rows (input->uncut) };
  g_autofree Span *spans =
      rows.kept != NULL && order != ASSAY_ROWS_INDEPENDENT ? find_spans (&rows) : NULL;

  rows.spans = spans;
  layout->base = assay_table_ref (input->uncut);
  if (input->whole_rows > 0 && input->whole_kept == 0)
    return refuse_empty (shaping, input, error);
  return (spans == NULL || open_gaps (layout, &rows, order, error))
         && (rows.kept == NULL || list_all (layout, &rows, error))
         && (shaping->params->group == NULL || input->groups == NULL
             || list_by_group (layout, &rows, index == 0 ? self->names : NULL, error));
}

ShapingParts *
shaping_parts_new (const AssayShaping *shaping, GError **error)
{
  g_autoptr (ShapingParts) self = g_new0 (ShapingParts, 1);
  const char *group = shaping->params->group;

  self->names = g_ptr_array_new ();
  for (guint i = 0; i < shaping->n_inputs; i++)
    if (!lay_out (self, shaping, i, error))
      return NULL;

  if (group != NULL && self->names->len == 0)
    g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("--group leaves no rows, since column “%s” is missing in all."), group);
  else if (self->names->len > SHAPING_MAX_GROUPS)
    g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("--group makes %s groups of column “%s”, and at most %s can be run. Define a "
                    "coarser column, for instance with floor()."),
                 assay_format_count (self->names->len).text, group,
                 assay_format_count (SHAPING_MAX_GROUPS).text);
  else
    return g_steal_pointer (&self);
  return NULL;
}

void
shaping_parts_free (ShapingParts *self)
{
  for (Layout *layout = self->layouts; layout < self->layouts + ASSAY_MAX_INPUTS; layout++)
    {
      g_clear_pointer (&layout->base, assay_table_unref);
      g_clear_pointer (&layout->all, g_bytes_unref);
      g_clear_pointer (&layout->by_group, g_bytes_unref);
      g_clear_pointer (&layout->group_of_name, g_hash_table_unref);
      g_free (layout->starts);
    }
  g_ptr_array_unref (self->names);
  g_free (self);
}

guint
shaping_parts_count_groups (const ShapingParts *self)
{
  return self->names->len;
}

const char *
shaping_parts_get_name (const ShapingParts *self, guint group)
{
  return self->names->pdata[group];
}

gsize
shaping_parts_count_ungrouped (const ShapingParts *self, guint input)
{
  return self->layouts[input].ungrouped;
}

AssayTable *
shaping_parts_dup_table (const ShapingParts *self, guint group, guint input)
{
  const Layout *layout = &self->layouts[input];

  if (group == SHAPING_ALL_GROUPS || layout->by_group == NULL)
    return layout->all != NULL ? assay_table_new_selection (layout->base, layout->all)
                               : assay_table_ref (layout->base);

  const guint next =
      GPOINTER_TO_UINT (g_hash_table_lookup (layout->group_of_name, self->names->pdata[group]));
  const gsize start = next > 0 ? layout->starts[next - 1] : 0, end = layout->starts[next];
  g_autoptr (GBytes) rows = g_bytes_new_from_bytes (layout->by_group, start * sizeof (gsize),
                                                    (end - start) * sizeof (gsize));
  AssayTable *table = assay_table_new_selection (layout->base, rows);

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    assay_column_add_traits (assay_table_get_column (table, c),
                             ASSAY_TRAIT_OF_GROUP | (c == layout->key ? ASSAY_TRAIT_GROUP_KEY : 0));
  return table;
}
