/* Blocks of a fixed size are measured in a fixed order of operations and merged in order, so the
 * statistics do not depend on the threads, the ranks or the processor. */
#include "mining/rows-survey.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/shared.h"
#include "engine/round.h"
#include "mining/rows-shared.h"
#include "mining/rows-strip.h"

#define MOST_BLOCK_ROWS 4096
#define FEWEST_BLOCK_ROWS 256
#define BLOCK_CELLS ((gsize) 1 << 19)

typedef struct
{
  gsize kept;
  guint8 gaps[MOST_BLOCK_ROWS]; /* Set only if some rows are not kept. */
  MiningStrip strips[];
} Block;

/* Long doubles have the range for the square of any double. The mean is kept relative to the first
 * block's shift, so that a large offset costs no digits. */
typedef struct
{
  long double mean, ss;
  double shift, min, max, least;
} Moments;

/* Of the blocks so far. It is handed on from rank to rank. */
typedef struct
{
  gsize kept;
  Moments columns[];
} Tally;

typedef struct
{
  const MiningRows *rows;
  gsize block_rows;
  MiningScanFunc scan;

  Tally *tally;
  guint8 *gaps; /* For each row, to hand back; NULL until there is one. */

  /* Each block's, while they wait for the ranks before this one. */
  gsize *kept;
  MiningStrip *strips;
} Survey;

static void
survey_clear (Survey *self)
{
  g_free (self->tally);
  g_free (self->gaps);
  g_free (self->kept);
  g_free (self->strips);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Survey, survey_clear)

static const double *
get_strip (const MiningRows *rows, gsize j, gsize first, gsize n, double *space, GError **error)
{
  if (mining_rows_peek (rows, j) != NULL)
    return mining_rows_peek (rows, j) + first;
  return mining_rows_read_column (rows, j, first, n, space, error) ? space : NULL;
}

static gboolean
measure_around_gaps (const Survey *self, Block *block, gsize first, gsize n, double *space,
                     GError **error)
{
  guint16 kept[MOST_BLOCK_ROWS] = { 0 };

  memset (block->gaps, 0, n);
  for (gsize j = 0; j < self->rows->d; j++)
    {
      const double *x = get_strip (self->rows, j, first, n, space, error);

      if (x == NULL)
        return FALSE;
      for (gsize i = 0; i < n; i++)
        block->gaps[i] |= x[i] != x[i];
    }

  block->kept = 0;
  for (gsize i = 0; i < n; i++)
    {
      kept[block->kept] = i;
      block->kept += !block->gaps[i];
    }
  for (gsize j = 0; j < self->rows->d && block->kept > 0; j++)
    {
      const double *x = get_strip (self->rows, j, first, n, space, error);

      if (x == NULL)
        return FALSE;
      for (gsize i = 0; i < block->kept; i++)
        space[i] = x[kept[i]];
      mining_strip_measure (&block->strips[j], self->scan, space, block->kept, space);
    }
  return TRUE;
}

static gboolean
measure_block (const Survey *self, gsize index, Block *block, GError **error)
{
  const gsize first = index * self->block_rows, n = MIN (self->block_rows, self->rows->n - first);
  double space[MOST_BLOCK_ROWS];

  block->kept = n;
  for (gsize j = 0; j < self->rows->d; j++)
    {
      const double *x = get_strip (self->rows, j, first, n, space, error);

      if (x == NULL)
        return FALSE;

      const double *next =
          j + 1 < self->rows->d ? mining_rows_locate (self->rows, j + 1, first) : NULL;

      mining_strip_measure (&block->strips[j], self->scan, x, n, next != NULL ? next : x);
      if (isnan (block->strips[j].squares))
        return measure_around_gaps (self, block, first, n, space, error);
    }
  return TRUE;
}

static gsize
get_block_size (gsize d)
{
  return sizeof (Block) + d * sizeof (MiningStrip);
}

static gboolean
measure_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Survey *self = data;
  const gsize size = get_block_size (self->rows->d);

  for (gsize i = 0; i < piece->count; i++)
    if (!measure_block (self, piece->first + i, (Block *) ((char *) piece->partials + i * size),
                        error))
      return FALSE;
  return TRUE;
}

/* The update of Chan, Golub and LeVeque. */
static void
add_block (Tally *self, gsize kept, const MiningStrip *strips, gsize d)
{
  const long double n = kept, before = self->kept;
  const long double each = 1 / MAX (n, 1), share = n / MAX (before + n, 1);

  for (gsize j = 0; j < d && kept > 0; j++)
    {
      const MiningStrip *strip = &strips[j];
      Moments *moments = &self->columns[j];

      if (self->kept == 0)
        *moments = (Moments){ 0, 0, strip->shift, INFINITY, -INFINITY, INFINITY };

      const long double unit = 1 / strip->gain, offset = strip->sum * unit * each;
      const long double step = (long double) strip->shift - moments->shift + offset - moments->mean;

      moments->mean += step * share;
      moments->ss +=
          strip->squares * unit * unit - offset * offset * n + step * step * before * share;
      moments->min = MIN (moments->min, strip->min);
      moments->max = MAX (moments->max, strip->max);
      moments->least = MIN (moments->least, strip->least);
    }
  self->kept += kept;
}

static gboolean
need_gaps (Survey *self, gsize n, GError **error)
{
  if (self->gaps == NULL)
    self->gaps = assay_new (guint8, n + self->block_rows, _ ("the row numbers"), error);
  return self->gaps != NULL;
}

static gsize
count_own (const MiningRows *rows)
{
  return (rows->source != NULL ? rows->source : rows)->n;
}

static gboolean
merge_block (gpointer data, gsize index, gconstpointer partial, GError **error)
{
  Survey *self = data;
  const MiningRows *rows = self->rows;
  const Block *block = partial;
  const gsize first = index * self->block_rows, n = MIN (self->block_rows, rows->n - first);

  if (block->kept < n)
    {
      if (!need_gaps (self, count_own (rows), error))
        return FALSE;
      memcpy (self->gaps + rows->skipped + first, block->gaps, n);
    }
  if (rows->part == 0)
    add_block (self->tally, block->kept, block->strips, rows->d);
  else
    {
      self->kept[index] = block->kept;
      memcpy (self->strips + index * rows->d, block->strips, rows->d * sizeof (MiningStrip));
    }
  return TRUE;
}

static gboolean
measure_blocks (Survey *self, AssayJob *job, GError **error)
{
  const MiningRows *rows = self->rows;
  const gsize tally_size = sizeof (Tally) + rows->d * sizeof (Moments);
  const gsize blocks = assay_divide_up (rows->n, self->block_rows);
  const gsize waiting = rows->part > 0 ? blocks : 0;
  const AssayRound round = {
    .units = blocks,
    .cpu_piece = BLOCK_CELLS / (self->block_rows * rows->d),
    .on_cpu = measure_piece,
    .merge = merge_block,
    .partial_size = get_block_size (rows->d),
    .data = self,
  };

  self->tally = g_malloc0 (tally_size);
  self->kept = g_new (gsize, waiting);
  self->strips = assay_new (MiningStrip, waiting * rows->d, _ ("partial results"), error);
  if (self->strips == NULL || !assay_job_run_round (job, &round, error))
    return FALSE;
  for (guint part = 0; part < rows->n_parts; part++)
    {
      for (gsize i = 0; part == rows->part && i < waiting; i++)
        add_block (self->tally, self->kept[i], self->strips + i * rows->d, rows->d);
      if (!mining_rows_broadcast (rows, job, part, self->tally, tally_size, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
drop_rows (MiningRows *rows, AssayJob *job, const guint8 *gaps, GError **error)
{
  gsize *kept = assay_new (gsize, rows->n, _ ("the row numbers"), error), n = 0;

  if (kept == NULL)
    return FALSE;
  for (gsize i = 0; i < rows->n; i++)
    if (!gaps[i])
      kept[n++] = mining_rows_get_file_row (rows, i);
  g_free (rows->file_rows);
  rows->file_rows = kept;
  rows->n = rows->total = n;
  return rows->n_parts == 1 || mining_rows_share (rows, job, error);
}

static gboolean
finish_columns (MiningRows *rows, const Moments *moments, GError **error)
{
  for (gsize j = 0; j < rows->d; j++)
    {
      MiningColumn *c = &rows->columns[j];

      c->min = moments[j].min;
      c->max = moments[j].max;
      c->least = moments[j].least;
      c->constant = c->min == c->max;
      c->mean = c->constant ? c->min : (double) (moments[j].shift + moments[j].mean);
      c->sd = c->constant ? 0 : (double) sqrtl (moments[j].ss / (rows->total - 1));
      rows->n_constant += c->constant;
      if (!isfinite (c->mean) || !isfinite (c->sd))
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("Column “%s” has values too large to add up. If they stand for "
                              "gaps, list them in --missing."),
                           assay_column_get_name (c->column));
    }
  return TRUE;
}

gboolean
mining_rows_survey (MiningRows *self, AssayJob *job, GError **error)
{
  g_autoptr (MiningRows) dealt = NULL;
  g_auto (Survey) survey = {
    .rows = self,
    .block_rows = CLAMP (BLOCK_CELLS / self->d / 64 * 64, FEWEST_BLOCK_ROWS, MOST_BLOCK_ROWS),
    .scan = mining_strip_choose_scan (),
  };

  if (self->n_parts > 1)
    survey.rows = dealt = mining_rows_deal (self, job, survey.block_rows, error);
  if (survey.rows == NULL || !measure_blocks (&survey, job, error))
    return FALSE;
  if (survey.tally->kept == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("No row is left: each is missing a value in one of the chosen columns. "
                          "Choose fewer with --columns."));

  self->dropped = self->total - survey.tally->kept;
  if (self->dropped > 0
      && (!need_gaps (&survey, self->n, error)
          || (dealt != NULL && !mining_rows_hand_back (dealt, job, survey.gaps, 1, error))
          || !drop_rows (self, job, survey.gaps, error)))
    return FALSE;
  return finish_columns (self, survey.tally->columns, error);
}
