/* Runs a program on blocks of rows, one step at a time, so that each step is a simple loop. */
#include <math.h>
#include <string.h>

#include "base/shared.h"
#include "base/simd.h"
#include "data/calendar.h"
#include "engine/devices.h"
#include "engine/round.h"
#include "shaping/program.h"

#define BLOCK ((gsize) 512)
#define BLOCKS_PER_PIECE 128

typedef struct
{
  const AssayExpression *program;
  gsize rows;
  double *values; /* Or NULL. */
  guint8 *kept;   /* Or NULL. */
} Evaluation;

#define EACH(value)                                                                                \
  for (gsize i = 0; i < n; i++)                                                                    \
    {                                                                                              \
      const double x = a[i];                                                                       \
      const double result = (value);                                                               \
      a[i] = fabs (result) < INFINITY ? result : NAN;                                              \
    }                                                                                              \
  break

ASSAY_BODY double
truth (double x, gboolean holds)
{
  return isnan (x) ? NAN : holds ? 1.0 : 0.0;
}

static double
get_date_part (StepKind kind, double seconds)
{
  AssayDate date;

  if (!assay_time_to_date (seconds, &date))
    return NAN;
  return kind == STEP_YEAR    ? date.year
         : kind == STEP_MONTH ? date.month
         : kind == STEP_DAY   ? date.day
                              : date.hour;
}

ASSAY_BODY void
apply_unary (StepKind kind, double *restrict a, gsize n)
{
  switch (kind)
    {
    case STEP_NEGATE:
      EACH (0 - x);
    case STEP_NOT:
      EACH (truth (x, x == 0));
    case STEP_MISSING:
      EACH (isnan (x) ? 1.0 : 0.0);
    case STEP_ABS:
      EACH (fabs (x));
    case STEP_SQRT:
      EACH (sqrt (x));
    case STEP_EXP:
      EACH (exp (x));
    case STEP_LOG:
      EACH (log (x));
    case STEP_LOG10:
      EACH (log10 (x));
    case STEP_SIN:
      EACH (sin (x));
    case STEP_COS:
      EACH (cos (x));
    case STEP_TAN:
      EACH (tan (x));
    case STEP_FLOOR:
      EACH (floor (x));
    case STEP_CEIL:
      EACH (ceil (x) + 0.0);
    case STEP_ROUND:
      EACH (rint (x) + 0.0);
    default:
      EACH (get_date_part (kind, x));
    }
}

/* With the sign of the divisor, as in R and Python. */
static double
modulo (double x, double y)
{
  const double rest = fmod (x, y);

  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest + 0.0;
}

static double
round_to (double x, double digits)
{
  const double scale = pow (10, fabs (rint (digits)));

  if (digits >= 0 && fabs (x * scale) >= 0x1p52)
    return x;
  return (digits >= 0 ? rint (x * scale) / scale : rint (x / scale) * scale) + 0.0;
}

ASSAY_BODY void
compare (guint outcomes, gboolean in_single, double *restrict a, const double *restrict b, gsize n)
{
  const double less = (outcomes & IF_LESS) != 0, equal = (outcomes & IF_EQUAL) != 0;
  const double greater = (outcomes & IF_GREATER) != 0;

  for (gsize i = 0; i < n; i++)
    {
      const double x = in_single ? (float) a[i] : a[i], y = in_single ? (float) b[i] : b[i];
      double result = x == y ? equal : NAN;

      result = isless (x, y) ? less : result;
      a[i] = isgreater (x, y) ? greater : result;
    }
}

/* A missing side does not matter where the other decides. */
ASSAY_BODY double
both (double x, double y)
{
  return (x == 0) | (y == 0) ? 0.0 : isunordered (x, y) ? NAN : 1.0;
}

ASSAY_BODY double
either (double x, double y)
{
  return islessgreater (x, 0) | islessgreater (y, 0) ? 1.0 : isunordered (x, y) ? NAN : 0.0;
}

ASSAY_BODY void
apply_binary (const Step *step, double *restrict a, const double *restrict b, gsize n)
{
  switch (step->kind)
    {
    case STEP_ADD:
      EACH (x + b[i]);
    case STEP_SUBTRACT:
      EACH (x - b[i]);
    case STEP_MULTIPLY:
      EACH (x * b[i]);
    case STEP_DIVIDE:
      EACH (x / b[i]);
    case STEP_MODULO:
      EACH (modulo (x, b[i]));
    case STEP_POWER:
      EACH (b[i] == 2 ? x * x : isunordered (x, b[i]) ? NAN : pow (x, b[i]));
    case STEP_MIN:
      EACH (isnan (x) || isless (x, b[i]) ? x : b[i]);
    case STEP_MAX:
      EACH (isnan (x) || isgreater (x, b[i]) ? x : b[i]);
    case STEP_ROUND_TO:
      EACH (round_to (x, b[i]));
    case STEP_AND:
      EACH (both (x, b[i]));
    case STEP_OR:
      EACH (either (x, b[i]));
    default:
      /* Twice, so that neither loop has a branch. */
      if (step->in_single)
        compare (step->outcomes, TRUE, a, b, n);
      else
        compare (step->outcomes, FALSE, a, b, n);
    }
}

static const char *
get_text (StepText text, gsize row)
{
  return text.column != NULL ? assay_column_get_text (text.column, row) : text.constant;
}

static void
apply_to_texts (const Step *step, double *a, gsize first, gsize n)
{
  for (gsize i = 0; i < n; i++)
    {
      const char *left = get_text (step->texts[0], first + i);
      const char *right = get_text (step->texts[1], first + i);
      const int order = left != NULL && right != NULL ? strcmp (left, right) : 0;

      if (step->kind == STEP_MISSING_TEXT)
        a[i] = left == NULL;
      else if (left == NULL || right == NULL)
        a[i] = NAN;
      else
        a[i] = (step->outcomes & (order < 0 ? IF_LESS : order > 0 ? IF_GREATER : IF_EQUAL)) != 0;
    }
}

/* Leaves the values at the bottom of the stack. */
ASSAY_BODY gboolean
run_portable (const GArray *steps, double *stack, gsize first, gsize n, GError **error)
{
  double *next = stack;

  for (guint s = 0; s < steps->len; s++)
    {
      const Step *step = &g_array_index (steps, Step, s);

      if (step->kind == STEP_COLUMN && !assay_column_read (step->column, first, n, next, error))
        return FALSE;
      for (gsize i = 0; step->kind == STEP_CONSTANT && i < n; i++)
        next[i] = step->constant;

      if (step->kind <= STEP_COLUMN)
        next += BLOCK;
      else if (step->kind == STEP_MISSING_TEXT)
        apply_to_texts (step, next - BLOCK, first, n);
      else if (step->kind < STEP_ADD)
        apply_unary (step->kind, next - BLOCK, n);
      else if (step->kind == STEP_COMPARE_TEXTS)
        apply_to_texts (step, next - 2 * BLOCK, first, n);
      else
        apply_binary (step, next - 2 * BLOCK, next - BLOCK, n);

      if (step->kind >= STEP_ADD && !step->keeps_right)
        next -= BLOCK;
    }
  return TRUE;
}

ASSAY_AVX2 static gboolean
run_avx2 (const GArray *steps, double *stack, gsize first, gsize n, GError **error)
{
  return run_portable (steps, stack, first, n, error);
}

static gboolean
do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Evaluation *self = data;
  const GArray *steps = self->program->steps;
  const gboolean avx2 = assay_devices_get_simd () == ASSAY_SIMD_AVX2;
  double *stack =
      assay_worker_get_scratch (worker, self->program->depth * BLOCK * sizeof (double), error);

  if (stack == NULL)
    return FALSE;
  for (gsize block = piece->first; block < piece->first + piece->count; block++)
    {
      const gsize first = block * BLOCK, n = MIN (BLOCK, self->rows - first);
      guint8 *restrict kept = self->kept;

      if (!assay_worker_check (worker, error)
          || !(avx2 ? run_avx2 (steps, stack, first, n, error)
                    : run_portable (steps, stack, first, n, error)))
        return FALSE;
      if (self->values != NULL)
        memcpy (self->values + first, stack, n * sizeof (double));
      for (gsize i = 0; kept != NULL && i < n; i++)
        kept[first + i] &= islessgreater (stack[i], 0);
    }
  return TRUE;
}

static gboolean
evaluate (Evaluation self, AssayJob *job, GError **error)
{
  self.rows = assay_table_get_rows (self.program->table);

  const AssayRound round = { assay_divide_up (self.rows, BLOCK), (double) self.rows,
                             BLOCKS_PER_PIECE, .on_cpu = do_piece, .data = &self };
  return assay_job_run_round (job, &round, error);
}

gboolean
assay_expression_evaluate (const AssayExpression *self, AssayJob *job, double *values,
                           GError **error)
{
  return evaluate ((Evaluation){ self, .values = values }, job, error);
}

gboolean
assay_expression_test (const AssayExpression *self, AssayJob *job, guint8 *kept, GError **error)
{
  return evaluate ((Evaluation){ self, .kept = kept }, job, error);
}
