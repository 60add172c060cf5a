#include "recurrence/reference.h"

#include "base/select.h"

/* NaN if either vector is missing. */
static double
get_distance (const RecurrenceSpace *space, gsize i, gsize j)
{
  const RecurrenceEmbedding *embedding = &space->embedding;
  double squares = 0, sum = 0, greatest = 0;

  for (gsize m = 0; m < embedding->dimension; m++)
    for (gsize c = 0; c < embedding->columns; c++)
      {
        const double e =
            space->x.series->values[(i + m * embedding->delay) * embedding->columns + c]
            - space->y.series->values[(j + m * embedding->delay) * embedding->columns + c];

        if (isnan (e))
          return NAN;
        squares += e * e;
        sum += fabs (e);
        greatest = fmax (greatest, fabs (e));
      }

  if (embedding->norm == RECURRENCE_EUCLIDEAN)
    return sqrt (squares);
  return embedding->norm == RECURRENCE_MAXIMUM ? greatest : sum;
}

static RecurrenceColour
get_cell (const RecurrenceShape *shape, gsize i, gsize j, const double *thresholds, gboolean strict)
{
  const RecurrenceSpace *spaces[] = { shape->space, shape->joint };
  gboolean recurs = TRUE;

  for (int s = 0; s < 2 && spaces[s] != NULL; s++)
    {
      const double distance = get_distance (spaces[s], i, j);

      if (isnan (distance))
        return RECURRENCE_GAP;
      recurs = recurs && (strict ? distance < thresholds[s] : distance <= thresholds[s]);
    }
  return recurs ? RECURRENCE_BLACK : RECURRENCE_WHITE;
}

static gboolean
in_band (const RecurrenceShape *shape, const RecurrencePlot *plot, gsize i, gsize j)
{
  return (gsize) labs ((long) (plot->x_first + i) - (long) (plot->y_first + j)) < shape->theiler;
}

/* Counts the maximal runs of one colour in a line of cells. */
static void
count_runs (const guint8 *line, gsize n, RecurrenceColour colour, gboolean inner,
            guint64 *histogram)
{
  for (gsize start = 0, end = 0; start < n; start = end)
    {
      while (end < n && line[end] == line[start])
        end++;

      const gboolean enclosed = start > 0 && line[start - 1] == RECURRENCE_BLACK && end < n
                                && line[end] == RECURRENCE_BLACK;
      if (line[start] == colour && (!inner || enclosed))
        histogram[end - start]++;
    }
}

void
recurrence_count_reference (const RecurrenceShape *shape, const RecurrenceWanted *wanted,
                            const RecurrencePlot *plot, const double *thresholds, gboolean strict,
                            RecurrenceCounts *counts)
{
  g_autofree guint8 *line = g_malloc (shape->height);

  for (gsize i = 0; i < shape->width; i++)
    {
      for (gsize j = 0; j < shape->height; j++)
        {
          const gboolean left_out = shape->band_everywhere && in_band (shape, plot, i, j);

          line[j] = get_cell (shape, plot->x_first + i, plot->y_first + j, thresholds, strict);
          if (left_out && line[j] == RECURRENCE_BLACK)
            line[j] = RECURRENCE_WHITE;

          counts->cells += !left_out && line[j] != RECURRENCE_GAP;
          counts->points += line[j] == RECURRENCE_BLACK;
          if (wanted->picture)
            counts->picture[(j >> wanted->shift_y) * counts->picture_width
                            + (i >> wanted->shift_x)] += line[j] == RECURRENCE_BLACK;
        }
      count_runs (line, shape->height, RECURRENCE_BLACK, FALSE,
                  counts->lines[RECURRENCE_VERTICAL_LINES]);
      count_runs (line, shape->height, RECURRENCE_WHITE, shape->inner_white,
                  counts->lines[RECURRENCE_WHITE_LINES]);
    }

  for (gssize lag = 1 - (gssize) shape->width; lag < (gssize) shape->height; lag++)
    {
      const gsize i = MAX (-lag, 0), j = MAX (lag, 0);
      const gsize n = MIN (shape->width - i, shape->height - j);

      for (gsize t = 0; t < n; t++)
        line[t] =
            get_cell (shape, plot->x_first + i + t, plot->y_first + j + t, thresholds, strict);
      if (!in_band (shape, plot, i, j))
        count_runs (line, n, RECURRENCE_BLACK, FALSE, counts->lines[RECURRENCE_DIAGONAL_LINES]);

      for (gsize t = 0; t < n && lag >= counts->first_lag; t++)
        {
          counts->lag_points[lag - counts->first_lag] += line[t] == RECURRENCE_BLACK;
          counts->lag_cells[lag - counts->first_lag] += line[t] != RECURRENCE_GAP;
        }
    }
}

double
recurrence_select_reference (const RecurrenceShape *shape, const RecurrencePlot *plot, double rate)
{
  g_autofree double *distances = g_new (double, shape->width * shape->height);
  gsize n = 0;

  for (gsize i = 0; i < shape->width; i++)
    for (gsize j = 0; j < shape->height; j++)
      {
        const double distance = get_distance (shape->space, plot->x_first + i, plot->y_first + j);

        if (!isnan (distance) && !(shape->band_everywhere && in_band (shape, plot, i, j)))
          distances[n++] = distance;
      }
  return n > 0 ? assay_select (distances, n, (gsize) ceil (rate * (double) n) - 1) : NAN;
}
