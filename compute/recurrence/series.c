#include "recurrence/series.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/error.h"
#include "base/format.h"
#include "base/memory.h"

RecurrenceStatistics
recurrence_statistics (const double *values, gsize rows, gsize stride)
{
  RecurrenceStatistics out = { .min = INFINITY, .max = -INFINITY };
  double sum = 0, squares = 0;

  for (gsize i = 0; i < rows; i++)
    if (!isnan (values[i * stride]))
      {
        out.count++;
        out.min = MIN (out.min, values[i * stride]);
        out.max = MAX (out.max, values[i * stride]);
        sum += values[i * stride];
      }
  out.mean = sum / (double) out.count;

  for (gsize i = 0; i < rows; i++)
    if (!isnan (values[i * stride]))
      squares += (values[i * stride] - out.mean) * (values[i * stride] - out.mean);
  out.deviation = sqrt (squares / ((double) out.count - 1));
  return out;
}

static gboolean
subtract_season (double *values, gsize rows, gsize season, GError **error)
{
  typedef struct
  {
    double sum, count;
  } Phase;
  g_autofree Phase *phases = assay_new (Phase, season, _ ("the seasonal cycle"), error);

  if (phases == NULL)
    return FALSE;
  for (gsize i = 0, p = 0; i < rows; i++, p = p + 1 < season ? p + 1 : 0)
    if (!isnan (values[i]))
      {
        phases[p].sum += values[i];
        phases[p].count++;
      }
  for (gsize i = 0, p = 0; i < rows; i++, p = p + 1 < season ? p + 1 : 0)
    values[i] -= phases[p].sum / phases[p].count;
  return TRUE;
}

static gboolean
refuse_overflow (const char *name, GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("The values of column “%s” are too large or too small to compute with. "
                        "Express them in another unit."),
                     name);
}

static gboolean
normalize (double *values, gsize rows, RecurrenceNormalization how, const char *name,
           GError **error)
{
  const RecurrenceStatistics all = recurrence_statistics (values, rows, 1);
  const double origin = how == RECURRENCE_ZSCORE ? all.mean : all.min;
  const double unit = how == RECURRENCE_ZSCORE ? all.deviation : all.max - all.min;

  if (all.count == 0)
    return TRUE;
  if (all.min == all.max)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Column “%s” is constant, so --normalize cannot scale it."), name);
  if (!isfinite (unit) || unit == 0)
    return refuse_overflow (name, error);

  for (gsize i = 0; i < rows; i++)
    values[i] = (values[i] - origin) / unit;
  return TRUE;
}

static gboolean
prepare_column (RecurrenceSeries *self, guint index, const AssayColumn *column,
                const RecurrencePreparation *preparation, GError **error)
{
  /* The cycle is that of the whole file, whatever rows are kept. */
  const gboolean whole = preparation->season > 0;
  const gsize rows = whole ? assay_column_get_rows (column) : self->rows;
  const char *name = assay_column_get_name (column);
  g_autofree double *values = assay_new (double, rows, _ ("the series"), error);
  gsize present = 0;

  if (values == NULL
      || !assay_column_read (column, whole ? 0 : self->first_row - 1, rows, values, error)
      || (whole && !subtract_season (values, rows, preparation->season, error)))
    return FALSE;

  double *kept = values + (whole ? self->first_row - 1 : 0);
  if (preparation->normalization != RECURRENCE_AS_IS
      && !normalize (kept, self->rows, preparation->normalization, name, error))
    return FALSE;

  for (gsize i = 0; i < self->rows; i++)
    {
      if (isinf (kept[i]))
        return refuse_overflow (name, error);
      present += !isnan (kept[i]);
      self->values[i * self->columns + index] = kept[i];
    }
  return present > 0
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("Column “%s” has no values in these rows: all are missing."), name);
}

static gboolean
check_extent (gsize in_file, AssayRange rows, gsize season, GError **error)
{
  if (rows.last > in_file)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--rows ends at %zu, but the file has only %zu rows."), rows.last,
                       in_file);
  if (season >= in_file)
    return assay_fail (
        error, ASSAY_ERROR_INPUT,
        _ ("--deseason is %zu rows, but the file has only %zu, so no cycle repeats."), season,
        in_file);
  if (rows.last - rows.first >= RECURRENCE_MAX_ROWS)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("A series can have at most %s rows. Choose a part with --rows."),
                       assay_format_count (RECURRENCE_MAX_ROWS).text);
  return TRUE;
}

RecurrenceSeries *
recurrence_series_prepare (const AssayColumns *columns, const RecurrencePreparation *preparation,
                           GError **error)
{
  const gsize in_file = assay_column_get_rows (columns->items[0]);
  const AssayRange rows =
      preparation->rows.first > 0 ? preparation->rows : (AssayRange){ 1, in_file };

  if (!check_extent (in_file, rows, preparation->season, error))
    return NULL;

  g_autoptr (RecurrenceSeries) self = g_atomic_rc_box_new (RecurrenceSeries);
  self->rows = rows.last - rows.first + 1;
  self->columns = columns->n;
  self->first_row = rows.first;
  self->values = assay_new (double, self->rows * self->columns, _ ("the series"), error);
  if (self->values == NULL)
    return NULL;

  for (guint i = 0; i < self->columns; i++)
    if (!prepare_column (self, i, columns->items[i], preparation, error))
      return NULL;
  return g_steal_pointer (&self);
}

RecurrenceSeries *
recurrence_series_ref (const RecurrenceSeries *self)
{
  return g_atomic_rc_box_acquire ((RecurrenceSeries *) self);
}

static void
clear (gpointer data)
{
  g_free (((RecurrenceSeries *) data)->values);
}

void
recurrence_series_unref (RecurrenceSeries *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

double *
recurrence_series_dup_column (const RecurrenceSeries *self, guint column, gsize rows,
                              GError **error)
{
  double *values = assay_new (double, rows, _ ("the series"), error);

  for (gsize i = 0; values != NULL && i < rows; i++)
    values[i] = self->values[i * self->columns + column];
  return values;
}
