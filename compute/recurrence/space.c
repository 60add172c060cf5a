#include "recurrence/space.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/select.h"

/* The filter's band widens with the reach, so one wild value must not set that. A value is wild
 * beyond this many times the usual deviation, which a sample gives. */
#define WILD_FACTOR 64
#define SAMPLE_ROWS 512

/* Gives the median of a sample of one column, and raises `usual` to its deviation from `centre`, or
 * from that median if `centre` is NaN. */
static double
sample_column (const RecurrenceSeries *series, guint column, double centre, double *usual)
{
  const gsize step = series->rows / SAMPLE_ROWS + 1;
  double sample[SAMPLE_ROWS];
  gsize n = 0;

  /* Even steps could fall in with the series' period. */
  for (gsize first = 0; first < series->rows; first += step)
    {
      const gsize row = first + assay_random (0, first) % MIN (step, series->rows - first);

      if (!isnan (series->values[row * series->columns + column]))
        sample[n++] = series->values[row * series->columns + column];
    }
  if (n == 0)
    return 0;

  assay_sort (sample, n);
  if (isnan (centre))
    centre = sample[n / 2];
  *usual = fmax (*usual, fmax (centre - sample[n / 100], sample[n - 1 - n / 100] - centre));
  return centre;
}

static gboolean
classify_vectors (RecurrenceSpace *self, RecurrenceAxis *axis, double wild_beyond, GError **error)
{
  const RecurrenceSeries *series = axis->series;
  g_autofree guint8 *rows = assay_new (guint8, series->rows, _ ("the series"), error);
  double reach = self->reach;
  gboolean whole = self->whole;

  if (rows == NULL)
    return FALSE;
  for (gsize row = 0; row < series->rows; row++)
    for (guint c = 0; c < self->embedding.columns; c++)
      {
        const double value = series->values[row * series->columns + c];
        const double deviation = fabs (value - self->centres[c]);

        if (isnan (value))
          rows[row] = RECURRENCE_VECTOR_MISSING;
        else if (deviation > wild_beyond)
          rows[row] = MAX (rows[row], RECURRENCE_VECTOR_WILD);
        else
          reach = MAX (reach, deviation);
        whole = whole && (isnan (value) || (fabs (value) < 0x1p31 && value == (gint32) value));
      }
  self->reach = reach;
  self->whole = whole;

  guint8 *kinds = axis->kinds = assay_new (guint8, axis->vectors, _ ("the series"), error);
  if (kinds == NULL)
    return FALSE;
  for (gsize m = 0, n = axis->vectors, delay = self->embedding.delay; m < self->embedding.dimension;
       m++)
    for (gsize i = 0; i < n; i++)
      kinds[i] = MAX (kinds[i], rows[i + m * delay]);
  for (gsize i = 0; i < axis->vectors; i++)
    axis->missing += kinds[i] == RECURRENCE_VECTOR_MISSING;
  return TRUE;
}

static gboolean
check_embedding (const RecurrenceSeries *series, gsize dimension, gsize delay, GError **error)
{
  if (dimension * series->columns > RECURRENCE_MAX_COMPONENTS)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("A state can have at most %d components, and --dimension %zu of %u "
                          "columns gives more."),
                       RECURRENCE_MAX_COMPONENTS, dimension, series->columns);
  if (series->rows < 2)
    return assay_fail (
        error, ASSAY_ERROR_INPUT,
        _ ("The series has one row, and any --dimension and --delay need at least two."));
  if (series->rows < (dimension - 1) * delay + 2)
    return assay_fail (
        error, ASSAY_ERROR_INPUT,
        _ ("The series is too short: --dimension %zu with --delay %zu needs at least "
           "%zu rows, and it has %zu. Lower either, or use more rows."),
        dimension, delay, (dimension - 1) * delay + 2, series->rows);
  return TRUE;
}

RecurrenceSpace *
recurrence_space_new (const RecurrenceSeries *x, const RecurrenceSeries *y, gsize dimension,
                      gsize delay, RecurrenceNorm norm, GError **error)
{
  if (!check_embedding (x, dimension, delay, error)
      || !check_embedding (y, dimension, delay, error))
    return NULL;

  g_autoptr (RecurrenceSpace) self = g_atomic_rc_box_new0 (RecurrenceSpace);
  const gsize span = (dimension - 1) * delay;
  double usual = 0;

  self->embedding = (RecurrenceEmbedding){ x->columns, dimension, delay, norm };
  self->x = (RecurrenceAxis){ recurrence_series_ref (x), x->rows - span };
  self->y = (RecurrenceAxis){ recurrence_series_ref (y), y->rows - span };
  self->whole = TRUE;
  self->levels = recurrence_levels_new (x, y);
  if (self->levels != NULL)
    self->least_measure = recurrence_levels_get_least_measure (self->levels, norm);
  self->centres = g_new0 (double, x->columns);
  for (guint c = 0; c < x->columns; c++)
    {
      self->centres[c] = sample_column (x, c, NAN, &usual);
      sample_column (y, c, self->centres[c], &usual);
    }

  const double wild_beyond = usual > 0 ? usual * WILD_FACTOR : INFINITY;
  if (!classify_vectors (self, &self->x, wild_beyond, error))
    return NULL;
  if (y == x)
    self->y = self->x;
  else if (!classify_vectors (self, &self->y, wild_beyond, error))
    return NULL;
  return g_steal_pointer (&self);
}

/* For a space with the same vectors on both sides. */
static void
add_gaps_of (RecurrenceSpace *self, const RecurrenceSpace *other)
{
  for (gsize i = 0; i < self->x.vectors; i++)
    if (other->x.kinds[i] == RECURRENCE_VECTOR_MISSING
        && self->x.kinds[i] != RECURRENCE_VECTOR_MISSING)
      {
        self->x.kinds[i] = RECURRENCE_VECTOR_MISSING;
        self->y.missing = ++self->x.missing;
      }
}

/* With the embedding of `self`, and the gaps of `gaps` as well as its own. */
static RecurrenceSpace *
derive (const RecurrenceSpace *self, const RecurrenceSeries *x, const RecurrenceSeries *y,
        const RecurrenceSpace *gaps, GError **error)
{
  const RecurrenceEmbedding *embedding = &self->embedding;
  RecurrenceSpace *copy =
      recurrence_space_new (x, y, embedding->dimension, embedding->delay, embedding->norm, error);

  if (copy != NULL && y == x)
    add_gaps_of (copy, gaps);
  return copy;
}

RecurrenceSpace *
recurrence_space_with_gaps_of (const RecurrenceSpace *self, const RecurrenceSpace *other,
                               GError **error)
{
  return derive (self, self->x.series, self->x.series, other, error);
}

RecurrenceSpace *
recurrence_space_untie (const RecurrenceSpace *self, double *limit, GError **error)
{
  const RecurrenceNorm norm = self->embedding.norm;
  const gboolean apart =
      norm == RECURRENCE_MAXIMUM || recurrence_components (&self->embedding) == 1;
  double radius = 0;
  g_autofree double *places = apart && self->levels != NULL && !self->whole
                                  ? recurrence_levels_untie (self->levels, norm, *limit, &radius)
                                  : NULL;

  if (places == NULL)
    return recurrence_space_ref (self);

  g_autoptr (RecurrenceSeries) x =
      recurrence_levels_move (self->levels, places, self->x.series, error);
  if (x == NULL)
    return NULL;

  g_autoptr (RecurrenceSeries) y =
      self->y.series == self->x.series
          ? recurrence_series_ref (x)
          : recurrence_levels_move (self->levels, places, self->y.series, error);

  *limit = recurrence_add_component (norm, 0, radius);
  return y != NULL ? derive (self, x, y, self, error) : NULL;
}

RecurrenceSpace *
recurrence_space_ref (const RecurrenceSpace *self)
{
  return g_atomic_rc_box_acquire ((RecurrenceSpace *) self);
}

static void
clear (gpointer data)
{
  RecurrenceSpace *self = data;

  if (self->y.kinds != self->x.kinds)
    g_free (self->y.kinds);
  g_free (self->x.kinds);
  recurrence_series_unref (self->x.series);
  recurrence_series_unref (self->y.series);
  g_free (self->centres);
  g_free (self->levels);
}

void
recurrence_space_unref (RecurrenceSpace *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

double
recurrence_space_get_distance (const RecurrenceSpace *self, double measure)
{
  return self->embedding.norm == RECURRENCE_EUCLIDEAN ? sqrt (measure) : measure;
}

double
recurrence_space_get_limit (const RecurrenceSpace *self, double threshold, gboolean strict)
{
  const double within = strict ? nextafter (threshold, -1) : threshold;
  double limit = within;

  if (within < 0 || isinf (within))
    return within;

  /* Several sums share one root, so the limit is not simply the square. */
  if (self->embedding.norm == RECURRENCE_EUCLIDEAN)
    {
      limit = MIN (within * within, DBL_MAX);
      while (sqrt (limit) > within)
        limit = nextafter (limit, 0);
      while (sqrt (nextafter (limit, INFINITY)) <= within)
        limit = nextafter (limit, INFINITY);
    }

  /* Halfway between two measures, the filter need not recheck the many that tie. */
  if (limit < self->least_measure)
    return self->least_measure / 2;
  return self->whole && limit < 0x1p51 ? floor (limit) + 0.5 : limit;
}

/* Why the filter is exact. Let u = 2^-24, A be the reach and K the number of components.
 *
 * Rounding a component to float moves it by at most uA, so it moves a distance by at most 2guA,
 * where g is the norm of K ones. The interval is widened by twice that, as distances.
 *
 * The float measure of those rounded vectors, started from -offset, then errs by at most
 * (2K + 4)u times the larger of itself and the offset, in any order and with or without fused
 * operations. The interval is widened by (2K + 8)u times its upper end, as measures, which also
 * covers the rounding of the definition's doubles.
 *
 * The scale maps the widened interval onto (-2, 2). It keeps every float far from overflow, and
 * underflow is nothing against that width. Where the doubles themselves could overflow or
 * underflow, the scale is 0 and every cell is left to the definition. */
static void
set_filter (const RecurrenceSpace *self, RecurrenceTest *test)
{
  const RecurrenceNorm norm = self->embedding.norm;
  const gboolean squares = norm == RECURRENCE_EUCLIDEAN;
  const double k = recurrence_components (&self->embedding);
  const double g = squares ? sqrt (k) : norm == RECURRENCE_MANHATTAN ? k : 1;
  /* A constant series has no reach, and any larger one is as true. */
  const double reach = self->reach > 0 ? self->reach : 1;
  /* No two plain vectors are this far apart, so a longer distance need not be told from it. */
  const double farthest = 3 * g * reach;
  const double rounding = 0x1p-22 * g * reach;

  double low = MIN (recurrence_space_get_distance (self, MAX (test->low, 0)), farthest);
  double high = MIN (recurrence_space_get_distance (self, MAX (test->high, 0)), farthest);

  if (!(reach > 1e-120 && reach < 1e120))
    return;

  low = MAX (low - rounding, 0);
  high += rounding;
  if (squares)
    {
      low *= low;
      high *= high;
    }

  const double middle = (low + high) / 2;
  const double half = (high - low) / 2 + 0x1p-23 * (k + 4) * high;

  test->scale = squares ? sqrt (2 / half) : 2 / half;
  test->offset = (float) (middle * 2 / half);
  test->unit = 1 / (g * reach);
}

static RecurrenceSide
get_side (const RecurrenceAxis *axis, gsize first)
{
  return (RecurrenceSide){ axis->series->values + first * axis->series->columns,
                           axis->kinds + first };
}

RecurrenceTest
recurrence_space_make_test (const RecurrenceSpace *self, gsize i, gsize j, double low, double high)
{
  RecurrenceTest test = { get_side (&self->x, i), get_side (&self->y, j), self->centres, .low = low,
                          .high = high };

  set_filter (self, &test);
  return test;
}
