/* The tables of coefficients, outliers and points. The last two are in the file's order. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "study.h"

/* Some of the rows in use, with a column for each list that is not NULL. */
typedef struct
{
  const Study *study;
  gboolean only_outliers;
  gsize *starts; /* For each block of the rows in use, where its own begin. */

  guint64 *rows, *flags;
  double *fitted, *residuals;
  guint32 *groups;
} Extract;

static gboolean
add_group_column (const Study *study, const guint32 *groups, gsize rows, AssayTable *table,
                  GError **error)
{
  if (study->groups == NULL)
    return TRUE;

  AssayColumn *column = assay_groups_make_column (study->groups, "group", groups, rows, error);
  if (column != NULL)
    assay_table_add (table, column);
  return column != NULL;
}

/* `offset` is that of a list of coefficients in an outcome. */
static gboolean
add_coefficient_column (const Study *study, const char *name, gsize offset, AssayTable *table,
                        GError **error)
{
  const gsize p = study->predictors + 1, rows = study->samples.n * p;
  double *cells = assay_new (double, rows, _ ("the coefficients"), error);

  if (cells == NULL)
    return FALSE;
  for (gsize g = 0; g < study->samples.n; g++)
    memcpy (cells + g * p, G_STRUCT_MEMBER (double *, &study->outcomes[g], offset),
            p * sizeof (double));
  assay_table_add (table, assay_column_new_numbers (name, NULL, cells, rows));
  return TRUE;
}

static gboolean
add_term_columns (const Study *study, AssayTable *table, GError **error)
{
  const gsize p = study->predictors + 1, rows = study->samples.n * p;
  g_autofree const char **terms = assay_new (const char *, rows, _ ("the coefficients"), error);

  if (terms == NULL)
    return FALSE;

  g_autofree guint32 *groups = g_new (guint32, rows);
  for (gsize i = 0; i < rows; i++)
    {
      groups[i] = i / p;
      terms[i] =
          i % p == 0 ? "intercept" : assay_column_get_name (study_get_variable (study, i % p - 1));
    }
  if (!add_group_column (study, groups, rows, table, error))
    return FALSE;
  assay_table_add (table, assay_column_new_texts ("term", terms, rows));
  return TRUE;
}

static gboolean
add_coefficients (const Study *study, AssayResult *result, GError **error)
{
  static const struct
  {
    const char *name;
    gsize offset;
    gboolean from_bootstrap;
  } columns[] = {
    { "estimate", offsetof (Outcome, estimates) }, { "low", offsetof (Outcome, low), TRUE },
    { "high", offsetof (Outcome, high), TRUE },    { "rls", offsetof (Outcome, rls.estimates) },
    { "rls_se", offsetof (Outcome, rls.errors) },  { "rls_p", offsetof (Outcome, rls.p_values) },
    { "ols", offsetof (Outcome, ols.estimates) },  { "ols_se", offsetof (Outcome, ols.errors) },
    { "ols_p", offsetof (Outcome, ols.p_values) },
  };
  g_autoptr (AssayTable) table = assay_table_new ();

  if (!add_term_columns (study, table, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    if ((!columns[i].from_bootstrap || study->params->bootstrap > 0)
        && !add_coefficient_column (study, columns[i].name, columns[i].offset, table, error))
      return FALSE;
  assay_result_add_table (result, "coefficients", _ ("Coefficients"), table);
  return TRUE;
}

static inline gsize
get_place (const Study *study, gsize index)
{
  return study->places != NULL ? study->places[index] : index;
}

static inline gboolean
is_wanted (const Extract *self, gsize index)
{
  return !self->only_outliers || self->study->flags[get_place (self->study, index)] == 1;
}

static void
count_wanted (gpointer data, gsize first, gsize end, double *total)
{
  const Extract *self = data;
  gsize count = 0;

  for (gsize i = first; i < end; i++)
    count += is_wanted (self, i);
  self->starts[first / REGRESSION_BLOCK + 1] = count;
  *total = count;
}

/* Every row is written, and the next overwrites one that is not wanted: no branch to mispredict. */
static void
copy_wanted (gpointer data, gsize first, gsize end, double *unused)
{
  const Extract self = *(const Extract *) data;
  const Study *study = self.study;
  const gsize *start = &self.starts[first / REGRESSION_BLOCK];

  for (gsize i = first, to = start[0], stop = start[1]; to < stop; to += is_wanted (&self, i++))
    {
      const gsize place = get_place (study, i);

      self.rows[to] = study->rows[place];
      self.residuals[to] = study->residuals[place];
      if (self.groups != NULL)
        self.groups[to] = study->row_groups[i];
      if (!self.only_outliers)
        {
          self.fitted[to] = study->fitted[place];
          self.flags[to] = study->flags[place];
        }
    }
}

/* Adds an empty column like `model` to `columns`, and gives its cells. */
static gpointer
add_column_like (const AssayColumn *model, gsize rows, GPtrArray *columns, GError **error)
{
  const char *name = assay_column_get_name (model);
  gpointer cells = assay_alloc (rows, sizeof (double), _ ("the residuals"), error);

  if (cells != NULL && assay_column_get_type (model) == ASSAY_COLUMN_COUNT)
    g_ptr_array_add (columns, assay_column_new_counts (name, cells, rows));
  else if (cells != NULL)
    g_ptr_array_add (columns,
                     assay_column_new_numbers (name, assay_column_get_unit (model), cells, rows));
  return cells;
}

static gboolean
allocate (Extract *self, gsize rows, GPtrArray *columns, GError **error)
{
  const Study *study = self->study;

  self->rows = add_column_like (study->row_column, rows, columns, error);
  if (self->rows == NULL)
    return FALSE;
  if (!self->only_outliers)
    {
      self->fitted = add_column_like (study->fitted_column, rows, columns, error);
      if (self->fitted == NULL)
        return FALSE;
    }
  self->residuals = add_column_like (study->residual_column, rows, columns, error);
  if (self->residuals == NULL || self->only_outliers)
    return self->residuals != NULL;
  self->flags = add_column_like (study->flag_column, rows, columns, error);
  return self->flags != NULL;
}

static gboolean
extract_rows (const Study *study, gboolean only_outliers, AssayTable *table, GError **error)
{
  const gsize blocks = MAX (regression_count_blocks (study->n), 1);
  g_autofree gsize *starts = g_new0 (gsize, blocks + 1);
  g_autoptr (GPtrArray) columns =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  Extract self = { study, only_outliers, starts };
  double rows;

  if (!regression_team_pass (&study->team, &(RegressionPass){ study->n, count_wanted, &self, 1 },
                             &rows, error)
      || !allocate (&self, (gsize) rows, columns, error))
    return FALSE;
  for (gsize block = 0; block < blocks; block++)
    starts[block + 1] += starts[block];

  g_autofree guint32 *groups = study->groups != NULL ? g_new (guint32, (gsize) rows + 1) : NULL;
  self.groups = groups;
  if (!regression_team_pass (&study->team, &(RegressionPass){ study->n, copy_wanted, &self }, NULL,
                             error)
      || !add_group_column (study, groups, (gsize) rows, table, error))
    return FALSE;
  for (guint i = 0; i < columns->len; i++)
    assay_table_add (table, assay_column_ref (columns->pdata[i]));
  return TRUE;
}

static gboolean
fill_points (const Study *study, AssayTable *table, GError **error)
{
  if (study->places != NULL)
    return extract_rows (study, FALSE, table, error);

  if (!add_group_column (study, study->row_groups, study->n, table, error))
    return FALSE;
  assay_table_add (table, assay_column_ref (study->row_column));
  assay_table_add (table, assay_column_ref (study->fitted_column));
  assay_table_add (table, assay_column_ref (study->residual_column));
  assay_table_add (table, assay_column_ref (study->flag_column));
  return TRUE;
}

gboolean
tables_add (const Study *study, AssayResult *result, GError **error)
{
  g_autoptr (AssayTable) outliers = assay_table_new ();
  g_autoptr (AssayTable) points = assay_table_new ();

  if (!add_coefficients (study, result, error) || !extract_rows (study, TRUE, outliers, error)
      || !fill_points (study, points, error))
    return FALSE;
  assay_result_add_table (result, "outliers", _ ("Outliers"), outliers);
  assay_result_add_row_table (result, "points", _ ("Points"), points);
  return TRUE;
}
