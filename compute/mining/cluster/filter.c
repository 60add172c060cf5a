/* Let x and c be a row and a centre, less the origin and scaled. Then D = |x|² + s, where
 * s = |c|² - 2 x·c. Rounding both to floats, adding the d products in any order, fused or not, and
 * the rounding of D itself move s by less than
 *
 *   e (|c|² + 2 |x| |c|) <= X + C,   X = e b |x|²,   C = e (1 + 1 / b) |c|²,
 *
 * where on the CPU e = (d + 8) 2^-24 to first order. Any balance b will do, and |c| / |x| is the
 * tightest.
 *
 * A centre's score is s computed with |c|² - C for its bias. So every s is above its score less X,
 * and below its score plus X + 2C. If the other scores exceed the best by more than 2X + 2C, the
 * row's slack and that centre's, it is the nearest by the definition. No other centre's size
 * matters, so an outlier widens only its own band. */
#include "mining/cluster/filter.h"

#include <math.h>

#define SAMPLE 33
#define SAMPLED_CENTRES 5

/* Keeps the rounding of D, which grows with |x|² alone, within X. */
#define LEAST_BALANCE 0x1p-6

#define GREATEST_SCALING 400

/* A centre beyond this has only a lower bound, which holds up to CLUSTER_GREATEST_NORM. */
#define FAR_NORM 0x1p100
#define FAR_BIAS 0x1p98f
#define ABSENT_BIAS 0x1p126f

/* A GPU splits each float into two float16s, and leaves out the product of the low ones. With the
 * other roundings that makes 20 units of 2^-24. Its tensor cores multiply exactly, but cut off what
 * they add, at least 4 products at a time: under 2 units for each of those, for the sum before and
 * for the sum after, which is 3 for a column of a chunk. The chunks are added as floats. */
static gsize
count_tensor_units (gsize d)
{
  return 20 + 3 * MIN (d + 3, CLUSTER_CHUNK) + 2 * d / CLUSTER_CHUNK;
}

double
cluster_filter_get_error (const AssayJob *job, gsize d)
{
  const gboolean on_gpu = assay_job_uses_gpu (job), on_cpu = !on_gpu || assay_job_is_hybrid (job);
  const gsize units = MAX (on_cpu ? d + 8 : 0, on_gpu ? count_tensor_units (d) : 0);
  const double first_order = (double) units * 0x1p-24;

  return first_order < 0.125 ? first_order * (1 + 4 * first_order) : INFINITY;
}

static double
get_median (double *values, gsize n)
{
  for (gsize i = 1; i < n; i++)
    {
      const double value = values[i];
      gsize at = i;

      for (; at > 0 && values[at - 1] > value; at--)
        values[at] = values[at - 1];
      values[at] = value;
    }
  return values[n / 2];
}

/* Medians, since an outlier would drag a mean away from all the other rows. */
gboolean
cluster_filter_init (ClusterFrame *frame, const MiningRows *rows, double *origin, GError **error)
{
  const gsize d = rows->d;
  g_autofree double *sample = g_new (double, SAMPLE *d);
  gsize indices[SAMPLE];
  double norms[SAMPLE] = { 0 }, size = 0;
  int exponent;

  for (gsize i = 0; i < SAMPLE; i++)
    indices[i] = (2 * i + 1) * rows->n / SAMPLE / 2;
  if (!mining_rows_gather (rows, indices, SAMPLE, sample, 1, SAMPLE, error))
    return FALSE;

  for (gsize j = 0; j < d; j++)
    {
      double column[SAMPLE];

      memcpy (column, sample + j * SAMPLE, sizeof column);
      origin[j] = get_median (column, SAMPLE);
      for (gsize i = 0; i < SAMPLE; i++)
        norms[i] += (sample[j * SAMPLE + i] - origin[j]) * (sample[j * SAMPLE + i] - origin[j]);
      size = MAX (size, column[SAMPLE * 3 / 4] - column[SAMPLE / 4]);
    }
  if (size == 0)
    size = sqrt (mining_rows_get_total_ss (rows) / (double) rows->total);
  frexp (size, &exponent);
  frame->scale = ldexp (1, CLAMP (-exponent, -GREATEST_SCALING, GREATEST_SCALING));
  frame->usual_norm = get_median (norms, SAMPLE);
  return TRUE;
}

double
cluster_filter_balance (const ClusterFrame *frame, const double *origin, const double *centres,
                        gsize k)
{
  const gsize d = frame->d;
  double norms[SAMPLED_CENTRES];

  for (gsize i = 0; i < SAMPLED_CENTRES; i++)
    norms[i] = cluster_distance (centres + i * k / SAMPLED_CENTRES * d, 1, origin, d);

  const double norm = get_median (norms, SAMPLED_CENTRES);
  const double tightest = norm < frame->usual_norm ? sqrt (norm / frame->usual_norm) : 1;

  /* Not below e either, or a bias could outgrow |c|². */
  return MAX (tightest, MAX (LEAST_BALANCE, frame->error));
}

void
cluster_filter_write (const ClusterFrame *frame, const double *origin, const double *centres,
                      double balance, gsize first, gsize end, const ClusterModel *model)
{
  const gsize d = frame->d, k = model->k;
  const double error = frame->error, share = error * (1 + 1 / balance);

  if (first == 0)
    *(float *) model->row_slack = (float) (2 * error * balance);
  memmove ((double *) model->centres + first * d, centres + first * d,
           (end - first) * d * sizeof *centres);
  for (gsize c = first; c < end || c % CLUSTER_PANEL != 0; c++)
    {
      float *weights = (float *) model->weights + (c - c % CLUSTER_PANEL) * d + c % CLUSTER_PANEL;
      double norm = 0;

      for (gsize j = 0; j < d && c < k; j++)
        {
          const double x = (centres[c * d + j] - origin[j]) * frame->scale;

          weights[j * CLUSTER_PANEL] = (float) (-2 * x);
          norm += x * x;
        }

      const gboolean usable = c < k && norm <= FAR_NORM && isfinite (error);

      for (gsize j = 0; j < d && !usable; j++)
        weights[j * CLUSTER_PANEL] = 0;
      ((float *) model->biases)[c] = usable  ? (float) ((1 - share) * norm)
                                     : c < k ? FAR_BIAS
                                             : ABSENT_BIAS;
      ((float *) model->slacks)[c] =
          usable ? (float) (2 * share * norm + CLUSTER_LEAST_SLACK) : INFINITY;
    }
}
