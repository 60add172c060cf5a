#include "recurrence/series.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/error.h"
#include "base/format.h"
#include "base/memory.h"
#include "data/calendar.h"
#include "data/column-traits.h"

#define CALENDAR_PHASES ((gsize) 12 * 31 * 24)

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

/* The place in the cycle of each row. One with no time has a place of its own, after
 * the others. */
static guint32 *
find_phases (const RecurrencePreparation *preparation, gsize rows, GError **error)
{
  const AssayColumn *times = preparation->calendar;
  guint32 *phases = assay_new (guint32, rows, _ ("the seasonal cycle"), error);
  AssayDate date;

  for (gsize i = 0; phases != NULL && i < rows; i++)
    if (times == NULL)
      phases[i] = i % preparation->season;
    else if (assay_time_to_date (assay_column_get_number (times, i), &date))
      phases[i] = ((date.month - 1) * 31 + date.day - 1) * 24 + date.hour;
    else
      phases[i] = CALENDAR_PHASES;
  return phases;
}

static gboolean
subtract_season (double *values, gsize rows, const RecurrencePreparation *preparation,
                 GError **error)
{
  typedef struct
  {
    double sum, count;
  } Phase;
  const gsize length = preparation->calendar != NULL ? CALENDAR_PHASES : preparation->season;
  g_autofree guint32 *phase_of = find_phases (preparation, rows, error);
  g_autofree Phase *phases =
      phase_of != NULL ? assay_new (Phase, length + 1, _ ("the seasonal cycle"), error) : NULL;
  gboolean repeats = FALSE;

  if (phases == NULL)
    return FALSE;
  if (preparation->season >= rows)
    return assay_fail (
        error, ASSAY_ERROR_INPUT,
        _ ("--deseason is %zu rows, but the group has only %zu, so no cycle repeats."),
        preparation->season, rows);
  for (gsize i = 0; i < rows; i++)
    if (!isnan (values[i]) && phase_of[i] < length)
      {
        phases[phase_of[i]].sum += values[i];
        repeats |= ++phases[phase_of[i]].count > 1;
      }
  for (gsize i = 0; i < rows; i++)
    values[i] -= phases[phase_of[i]].sum / phases[phase_of[i]].count;
  return repeats || preparation->calendar == NULL
         || assay_fail (
             error, ASSAY_ERROR_INPUT,
             _ ("--deseason calendar needs more than a year, and in this series no day and "
                "hour comes twice."));
}

/* Rows whose time lies strictly between two others. */
static gsize
count_between (const AssayColumn *times, double first, double last)
{
  gsize count = 0;

  for (gsize i = 0; i < assay_column_get_rows (times); i++)
    {
      const double time = assay_column_get_number (times, i);

      count += time > first && time < last;
    }
  return count;
}

/* Whether the file has other rows for the same span of time, as it has for several stations. */
static gboolean
shares_its_time (const AssayColumn *times)
{
  double first = INFINITY, last = -INFINITY;

  if (assay_column_get_uncut (times) == times)
    return FALSE;
  for (gsize i = 0; i < assay_column_get_rows (times); i++)
    {
      first = fmin (first, assay_column_get_number (times, i));
      last = fmax (last, assay_column_get_number (times, i));
    }
  return count_between (assay_column_get_uncut (times), first, last)
         > count_between (times, first, last);
}

/* A stretch of one long series has the cycle of the whole file, but one of several series has its
 * own. With no dates to tell, a group is a stretch if it is unbroken and too short for a cycle. */
static gboolean
has_own_cycle (const AssayColumn *column, const RecurrencePreparation *preparation)
{
  const gsize rows = assay_column_get_rows (column);

  if (preparation->calendar != NULL)
    return shares_its_time (preparation->calendar);
  return (assay_column_get_traits (column) & ASSAY_TRAIT_OF_GROUP)
         && (rows / 2 >= preparation->season
             || assay_column_get_row_number (column, rows - 1)
                        - assay_column_get_row_number (column, 0)
                    >= rows);
}

static double *
read_less_season (const RecurrenceSeries *self, const AssayColumn *column,
                  const RecurrencePreparation *preparation, GError **error)
{
  const gboolean own = has_own_cycle (column, preparation);
  const AssayColumn *basis = own ? column : assay_column_get_uncut (column);
  const gsize rows = assay_column_get_rows (basis);
  g_autofree double *values = assay_new (double, rows, _ ("the series"), error);
  RecurrencePreparation of_basis = *preparation;

  if (!own && preparation->calendar != NULL)
    of_basis.calendar = assay_column_get_uncut (preparation->calendar);
  if (values == NULL || !assay_column_read (basis, 0, rows, values, error)
      || !subtract_season (values, rows, &of_basis, error))
    return NULL;
  for (gsize i = 0, row = self->start; i < self->rows; i++, row++)
    values[i] = values[own ? row : assay_column_get_row_number (column, row) - 1];
  return g_steal_pointer (&values);
}

static double *
read_values (const RecurrenceSeries *self, const AssayColumn *column, GError **error)
{
  g_autofree double *values = assay_new (double, self->rows, _ ("the series"), error);

  if (values == NULL || !assay_column_read (column, self->start, self->rows, values, error))
    return NULL;
  return g_steal_pointer (&values);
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
  const char *name = assay_column_get_name (column);
  g_autofree double *kept = preparation->season > 0 || preparation->calendar != NULL
                                ? read_less_season (self, column, preparation, error)
                                : read_values (self, column, error);
  gsize present = 0;

  if (kept == NULL)
    return FALSE;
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
  return TRUE;
}

/* How many of the column's rows come before this one of the file. */
static gsize
count_before (const AssayColumn *column, gsize row_number)
{
  gsize low = 0, high = assay_column_get_rows (column);

  while (low < high)
    {
      const gsize middle = (low + high) / 2;

      if (assay_column_get_row_number (column, middle) < row_number)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static gboolean
check_length (gsize rows, GError **error)
{
  if (rows == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("--rows holds no rows of the cut or group."));
  return rows <= RECURRENCE_MAX_ROWS
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("A series can have at most %s rows. Choose a part with --rows."),
                        assay_format_count (RECURRENCE_MAX_ROWS).text);
}

RecurrenceSeries *
recurrence_series_prepare (const AssayColumns *columns, const RecurrencePreparation *preparation,
                           GError **error)
{
  const AssayColumn *first = columns->items[0];
  const gsize in_file = assay_column_get_rows (assay_column_get_uncut (first));
  const AssayRange rows =
      preparation->rows.first > 0 ? preparation->rows : (AssayRange){ 1, in_file };
  const gsize start = count_before (first, rows.first), end = count_before (first, rows.last + 1);

  if (!check_extent (in_file, rows, preparation->season, error)
      || !check_length (end - start, error))
    return NULL;

  g_autoptr (RecurrenceSeries) self = g_atomic_rc_box_new (RecurrenceSeries);
  self->rows = end - start;
  self->columns = columns->n;
  self->start = start;
  self->first_row = assay_column_get_row_number (first, start);
  self->values = assay_new (double, self->rows * self->columns, _ ("the series"), error);
  if (self->values == NULL)
    return NULL;

  for (guint i = 0; i < self->columns; i++)
    if (!prepare_column (self, i, columns->items[i], preparation, error))
      return NULL;
  return g_steal_pointer (&self);
}

RecurrenceSeries *
recurrence_series_new_like (const RecurrenceSeries *other, GError **error)
{
  g_autoptr (RecurrenceSeries) self = g_atomic_rc_box_new (RecurrenceSeries);

  *self = *other;
  self->values = assay_new (double, (self->rows * self->columns), _ ("the series"), error);
  return self->values != NULL ? g_steal_pointer (&self) : NULL;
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
