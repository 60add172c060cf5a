#include "preparation.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "columns.h"
#include "engine/ranks.h"

#define DOMINANT_SHARE 0.95

/* Beyond these, sums of squares overflow or lose digits. */
#define LEAST_SD 1e-140
#define GREATEST_SD 1e140

/* Among fewer rows, one may hold most of the variance by chance. */
#define FEWEST_ROWS_WITH_STRAY 20
#define STRAY_SHARE 0.9

/* Below this, a lone value among zeros is more likely a rare count than a fill value. */
#define LEAST_FILL 99

static const char *
get_name (const MiningColumn *column)
{
  return assay_column_get_name (column->column);
}

static gboolean
check_not_empty (AssayJob *job, const GPtrArray *columns, GError **error)
{
  g_autoptr (GPtrArray) empty = g_ptr_array_new ();
  g_autofree guint64 *filled = g_new (guint64, columns->len);

  for (guint c = 0; c < columns->len; c++)
    filled[c] = !mining_is_empty (columns->pdata[c]);
  if (assay_job_has_share (job) && !assay_job_add_up (job, filled, columns->len, error))
    return FALSE;
  for (guint c = 0; c < columns->len; c++)
    if (filled[c] == 0)
      g_ptr_array_add (empty, columns->pdata[c]);

  g_autofree char *names = mining_join_names (empty);

  return empty->len == 0
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("No row is left, since there are no values in %s. List the other "
                           "columns in --columns."),
                        names);
}

static MiningRows *
read_rows (AssayJob *job, const GPtrArray *columns, gboolean scale, AssayResult *result,
           GError **error)
{
  assay_job_set_stage (job, _ ("Measuring the columns"), 0);
  if (!check_not_empty (job, columns, error))
    return NULL;

  MiningRows *rows = mining_rows_new (job, (const AssayColumn *const *) columns->pdata,
                                      columns->len, scale, error);

  if (rows != NULL)
    assay_result_set_rows_dropped (result, 0, rows->dropped);
  return rows;
}

static const MiningColumn *
find_widest (const MiningRows *rows)
{
  const MiningColumn *widest = rows->columns;

  for (const MiningColumn *c = rows->columns; c < rows->columns + rows->d; c++)
    widest = c->sd > widest->sd ? c : widest;
  return widest;
}

static double
get_farthest_value (const MiningColumn *column)
{
  return column->max - column->mean > column->mean - column->min ? column->max : column->min;
}

static gboolean
check_magnitudes (const MiningRows *rows, GError **error)
{
  const MiningColumn *widest = find_widest (rows);

  if (widest->sd > GREATEST_SD)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Column “%s” has values such as %s, too large to be squared. Use --scale "
                          "or, if they stand for gaps, list them in --missing."),
                       get_name (widest), assay_format_exact (get_farthest_value (widest)).text);
  return widest->constant || widest->sd >= LEAST_SD
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("The rows differ too little for their differences to be squared. Use "
                           "--scale, or a smaller unit."));
}

static void
warn_of_constant (const MiningRows *rows, AssayResult *result)
{
  g_autoptr (GPtrArray) constant = g_ptr_array_new ();

  for (gsize j = 0; j < rows->d; j++)
    if (rows->columns[j].constant)
      g_ptr_array_add (constant, rows->columns[j].column);

  g_autofree char *names = mining_join_names (constant);

  if (constant->len > 0)
    assay_result_warn (
        result,
        g_dngettext (GETTEXT_PACKAGE, "Column %s is constant, so --scale makes it all 0.",
                     "Columns %s are constant, so --scale makes them all 0.", constant->len),
        names);
}

static void
warn_of_dominance (const MiningRows *rows, AssayResult *result)
{
  const MiningColumn *widest = find_widest (rows);
  double total = 0; /* In variances of the widest, which cannot overflow. */

  if (rows->d - rows->n_constant < 2)
    return;
  for (gsize j = 0; j < rows->d; j++)
    total += pow (rows->columns[j].sd / widest->sd, 2);

  if (1 / total >= DOMINANT_SHARE)
    assay_result_warn (result,
                       _ ("Column “%s” holds %s%% of the variance, so the others hardly count. "
                          "With --scale all columns weigh the same."),
                       get_name (widest), assay_format_rounded (MIN (100 / total, 99.9), 3).text);
}

/* Scaling is no cure for a fill value: it squeezes all the column's other values into one. */
static void
warn_of_stray (const MiningRows *rows, AssayResult *result)
{
  const MiningColumn *widest = find_widest (rows), *worst = NULL;
  double greatest = STRAY_SHARE * (double) (rows->total - 1);

  for (const MiningColumn *c = rows->columns; c < rows->columns + rows->d; c++)
    {
      if (c->constant || (c->min == 0 && c->max < LEAST_FILL))
        continue;

      const double square = pow ((get_farthest_value (c) - c->mean) / c->sd, 2);

      if (square > greatest && (rows->scaled || c == widest))
        {
          greatest = square;
          worst = c;
        }
    }
  if (worst != NULL && rows->total >= FEWEST_ROWS_WITH_STRAY)
    assay_result_warn (result,
                       _ ("One value of column “%s”, %s, makes nearly all of its variance. If it "
                          "stands for a gap, list it in --missing."),
                       get_name (worst), assay_format_exact (get_farthest_value (worst)).text);
}

MiningRows *
mining_prepare_fit (AssayJob *job, const GPtrArray *columns, gboolean scale, AssayResult *result,
                    GError **error)
{
  g_autoptr (MiningRows) rows = read_rows (job, columns, scale, result, error);

  if (rows == NULL || (!scale && !check_magnitudes (rows, error)))
    return NULL;

  warn_of_stray (rows, result);
  (scale ? warn_of_constant : warn_of_dominance) (rows, result);
  return g_steal_pointer (&rows);
}

MiningRows *
mining_prepare_apply (AssayJob *job, const GPtrArray *columns, const double *means,
                      const double *sds, gboolean scale, AssayResult *result, GError **error)
{
  MiningRows *rows = read_rows (job, columns, FALSE, result, error);

  if (rows != NULL && means != NULL)
    mining_rows_set_scaling (rows, means, sds);
  if (scale && means == NULL)
    assay_result_warn (result,
                       _ ("--scale has no effect, since the result in --apply was not scaled."));
  assay_result_set_parameter (result, "scale", means != NULL);
  return rows;
}

void
mining_add_sizes (AssayResult *result, const MiningRows *rows)
{
  if (rows->dropped > 0)
    assay_result_note (result, _ ("Rows left out for a missing cell: %s."),
                       assay_format_count (rows->dropped).text);
  assay_result_add_count (result, "n", _ ("Rows used"), rows->total);
  assay_result_add_count (result, "d", _ ("Columns"), rows->d);
  assay_result_add_count (result, "constant_columns",
                          rows->n_constant > 0 ? _ ("Constant columns") : NULL, rows->n_constant);
}

void
mining_add_scaling (AssayResult *result, const GPtrArray *columns, const MiningRows *rows)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  double *means = g_new (double, rows->d), *sds = g_new (double, rows->d);

  for (gsize j = 0; j < rows->d; j++)
    {
      means[j] = rows->columns[j].shift;
      sds[j] = rows->columns[j].unit;
    }
  assay_table_add (table, mining_make_names_column ("column", columns));
  assay_table_add (table, assay_column_new_numbers ("mean", NULL, means, rows->d));
  assay_table_add (table, assay_column_new_numbers ("sd", NULL, sds, rows->d));
  assay_result_add_table (result, "scaling", _ ("Scaling"), table);
}
