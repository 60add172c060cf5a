/* From a tile's vectors to its bits, and from those to a picture or the bins of a search. */
#include "recurrence/cpu.h"

#include <string.h>

#include "recurrence/tiling.h"

typedef struct
{
  RecurrenceCpuTile base;
  const AssayWorker *worker;
  float *x, *y; /* All columns' components, and those of 64 rows. */
  uint64_t *below, *doubtful;
} Work;

/* The bits from `first` up to `end`, either of which may lie outside the word. */
ASSAY_BODY uint64_t
get_span (int64_t first, int64_t end)
{
  if (first >= 64 || end <= 0 || first >= end)
    return 0;
  return G_MAXUINT64 << MAX (first, 0) & G_MAXUINT64 >> (64 - MIN (end, 64));
}

ASSAY_BODY uint64_t
get_band (const RecurrenceCpuTile *self, uint32_t i, uint32_t word)
{
  const int64_t on_diagonal = (int64_t) i - self->tile->lag - (int64_t) word * 64;

  return get_span (on_diagonal - self->task->band + 1, on_diagonal + self->task->band);
}

ASSAY_BODY bool
touches_band (const RecurrenceCpuTile *self)
{
  const int64_t band = self->task->band, lag = self->tile->lag;

  return band > 0 && lag - self->tile->width < band && lag + self->tile->height > -band;
}

/* A bit for each of up to 64 vectors from `first` on whose kind is `kind`. */
ASSAY_BODY uint64_t
find_kind (const uint8_t *kinds, uint32_t first, uint32_t end, RecurrenceVector kind)
{
  uint64_t found = 0;

  for (uint32_t v = first; v < MIN (first + 64, end); v++)
    found |= (uint64_t) (kinds[v] == kind) << (v - first);
  return found;
}

ASSAY_BODY void
mark_present (const uint8_t *kinds, uint32_t n, uint64_t *present)
{
  for (uint32_t first = 0; first < n; first += 64)
    present[first / 64] =
        get_span (0, n - first) & ~find_kind (kinds, first, n, RECURRENCE_VECTOR_MISSING);
}

/* Component k of vector v goes to v × `vector_stride` + k × `component_stride`. */
ASSAY_BODY void
stage (const RecurrenceEmbedding *embedding, const RecurrenceTest *test, const RecurrenceSide *side,
       uint32_t first, uint32_t n, float *floats, size_t vector_stride, size_t component_stride)
{
  for (uint32_t m = 0; m < embedding->dimension; m++)
    for (uint32_t c = 0; c < embedding->columns; c++, floats += component_stride)
      for (uint32_t v = 0; v < n; v++)
        floats[v * vector_stride] =
            side->kinds[first + v] == RECURRENCE_VECTOR_PLAIN
                ? recurrence_test_component (embedding, test, side, first + v, m, c)
                : 0;
}

/* Leaves in `below` the cells of one word of rows that are certainly below the test's interval, and
 * in `doubtful` those that only the definition can decide. */
ASSAY_BODY void
filter_rows (const Work *self, const RecurrenceTest *test, uint32_t word)
{
  const RecurrenceEmbedding *embedding = &self->base.task->embedding;
  const uint32_t width = self->base.tile->width, height = self->base.tile->height;
  const uint64_t present = self->base.present_y[word];
  const uint64_t wild = find_kind (test->y.kinds, word * 64, height, RECURRENCE_VECTOR_WILD);
  const uint8_t *restrict kinds = test->x.kinds;
  uint64_t *restrict below = self->below, *restrict doubtful = self->doubtful;

  stage (embedding, test, &test->y, word * 64, MIN (64, height - word * 64), self->y, 1, 64);
  recurrence_cpu_classify (self->base.simd, embedding, test->offset, self->x, self->y, width, below,
                           doubtful);

  for (uint32_t i = 0; i < width; i++)
    {
      const uint64_t counted = present & -(uint64_t) (kinds[i] != RECURRENCE_VECTOR_MISSING);

      doubtful[i] =
          counted & (doubtful[i] | wild | -(uint64_t) (kinds[i] == RECURRENCE_VECTOR_WILD));
      below[i] &= counted & ~doubtful[i];
    }
}

ASSAY_BODY void
decide_rows (const Work *self, const RecurrenceTest *test, uint32_t word, bool first_test)
{
  const RecurrenceEmbedding embedding = self->base.task->embedding;
  uint64_t *bits = self->base.bits + (size_t) word * self->base.task->width;

  for (uint32_t i = 0, width = self->base.tile->width; i < width; i++)
    {
      uint64_t recurs = self->below[i];

      for (uint64_t left = self->doubtful[i]; left != 0; left &= left - 1)
        {
          const uint32_t bit = __builtin_ctzll (left);

          recurs |= (uint64_t) (recurrence_test_measure (&embedding, test, i, word * 64 + bit)
                                <= test->high)
                    << bit;
        }
      bits[i] = first_test ? recurs : bits[i] & recurs;
    }
  memset (bits + self->base.tile->width, 0,
          sizeof *bits * (self->base.task->width - self->base.tile->width));
}

ASSAY_BODY void
bin_rows (const Work *self, const RecurrenceTest *test, uint32_t word)
{
  const RecurrenceEmbedding embedding = self->base.task->embedding;
  RecurrenceBin *bins = (RecurrenceBin *) (self->base.partial + self->base.task->bins_at);
  const uint32_t shift = self->base.tile->bin_shift;
  const uint64_t low = recurrence_key (test->low), high = recurrence_key (test->high);
  const bool banded = touches_band (&self->base);
  uint64_t below = 0;

  for (uint32_t i = 0, width = self->base.tile->width; i < width; i++)
    {
      const uint64_t counted = banded ? ~get_band (&self->base, i, word) : G_MAXUINT64;

      below += __builtin_popcountll (self->below[i] & counted);
      for (uint64_t left = self->doubtful[i] & counted; left != 0; left &= left - 1)
        {
          const uint64_t key = recurrence_key (
              recurrence_test_measure (&embedding, test, i, word * 64 + __builtin_ctzll (left)));

          below += key < low;
          if (key < low || key > high)
            continue;

          RecurrenceBin *bin = &bins[1 + ((key - low) >> shift)];
          bin->count++;
          bin->not_least = MAX (bin->not_least, ~key);
          bin->greatest = MAX (bin->greatest, key);
        }
    }
  bins[0].count += below;
}

ASSAY_BODY void
clear_band (const RecurrenceCpuTile *self)
{
  for (uint32_t word = 0; word * 64 < self->tile->height; word++)
    for (uint32_t i = 0; i < self->tile->width; i++)
      self->bits[(size_t) word * self->task->width + i] &= ~get_band (self, i, word);
}

ASSAY_BODY void
draw_picture (const RecurrenceCpuTile *self)
{
  const RecurrenceTask *task = self->task;
  const uint32_t width = self->tile->width, shift_x = task->shift_x;
  const uint32_t step = 1U << MIN (task->shift_y, 6);

  for (uint32_t j = 0; j < self->tile->height; j += step)
    {
      const uint64_t *bits = self->bits + (size_t) (j / 64) * task->width;
      const uint64_t rows = get_span (j % 64, j % 64 + step);
      uint32_t *pixel = (uint32_t *) (self->partial + task->picture_at)
                        + (size_t) (j >> task->shift_y) * task->picture_width;

      for (uint32_t i = 0; i < width; pixel++)
        {
          uint32_t points = 0;

          for (const uint32_t end = MIN (i + (1U << shift_x), width); i < end; i++)
            points += __builtin_popcountll (bits[i] & rows);
          *pixel += points;
        }
    }
}

ASSAY_BODY void
do_tile (const Work *self)
{
  const RecurrenceCpuTile *base = &self->base;
  const RecurrenceTask *task = base->task;
  const RecurrenceTile *tile = base->tile;

  memset (base->partial, 0, task->partial_size);
  mark_present (tile->tests[0].x.kinds, tile->width, base->present_x);
  mark_present (tile->tests[0].y.kinds, tile->height, base->present_y);

  for (uint32_t t = 0; t < task->n_tests; t++)
    {
      const RecurrenceTest *test = &tile->tests[t];

      stage (&task->embedding, test, &test->x, 0, tile->width, self->x,
             recurrence_components (&task->embedding), 1);
      for (uint32_t word = 0; word * 64 < tile->height; word++)
        {
          /* A tile that the filter cannot decide takes far longer than a piece should. */
          if (!assay_worker_check (self->worker, NULL))
            return;
          filter_rows (self, test, word);
          if (task->bins > 0)
            bin_rows (self, test, word);
          else
            decide_rows (self, test, word, t == 0);
        }
    }
  if (task->bins > 0)
    return;

  /* The rate at each lag is taken as if there were no band, so the diagonals come first. */
  if (task->lines)
    recurrence_cpu_scan_diagonals (base);
  if (touches_band (base))
    clear_band (base);
  if (task->lines)
    recurrence_cpu_scan_columns (base);
  if (task->picture)
    draw_picture (base);
}

ASSAY_AVX2 static void
do_tile_avx2 (const Work *self)
{
  do_tile (self);
}

/* Gives the next `bytes` of a block, or only counts them if that is NULL. */
static gpointer
take (char *block, gsize *used, gsize bytes)
{
  const gsize at = *used;

  *used += (bytes + 63) / 64 * 64;
  return block != NULL ? block + at : NULL;
}

static gsize
lay_out (Work *self, char *block)
{
  const RecurrenceTask *task = self->base.task;
  const gsize components = recurrence_components (&task->embedding);
  gsize used = 0;

  self->x = take (block, &used, sizeof (float) * components * task->width);
  self->y = take (block, &used, sizeof (float) * components * 64);
  self->below = take (block, &used, sizeof (uint64_t) * task->width);
  self->doubtful = take (block, &used, sizeof (uint64_t) * task->width);
  self->base.bits = take (block, &used, (gsize) task->width * task->height / 8);
  self->base.present_x = take (block, &used, task->width / 8);
  self->base.present_y = take (block, &used, task->height / 8);
  self->base.lines = take (block, &used, sizeof (uint64_t) * task->longest);
  self->base.changes = take (block, &used, sizeof (uint16_t) * (task->longest + 64));
  return used;
}

gboolean
recurrence_cpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece,
                         GError **error)
{
  const RecurrenceTiling *tiling = data;
  Work work = { .base = { .task = &tiling->task, .simd = assay_devices_get_simd () }, worker };
  char *block = assay_worker_get_scratch (worker, lay_out (&work, NULL), error);

  if (block == NULL)
    return FALSE;
  lay_out (&work, block);

  for (gsize t = 0; t < piece->count; t++)
    {
      const RecurrenceTile tile = recurrence_tiling_get_tile (tiling, piece->first + t);

      work.base.tile = &tile;
      work.base.partial = (char *) piece->partials + t * tiling->task.partial_size;
      if (work.base.simd == ASSAY_SIMD_AVX2)
        do_tile_avx2 (&work);
      else
        do_tile (&work);
    }
  return assay_worker_check (worker, error);
}
