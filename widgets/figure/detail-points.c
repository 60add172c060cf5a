/* Points, in one pass that the cores share. Every row in view is counted in its bin, so none is
 * lost; if they turn out to be few, they are drawn one by one instead. */
#include "data/row-numbers.h"
#include "figure/binning.h"
#include "figure/detail-private.h"

/* In logical pixels. A bin is large enough for a lone point to be seen. */
#define BIN_SIZE 2

#define BLOCK_ROWS 256
#define CELLS_PER_CACHE_LINE 8
#define LEAST_ROWS_PER_THREAD 250000

/* More would only compete for the memory's bandwidth. */
#define MOST_THREADS 8

typedef struct
{
  const AssayLayer *layer;
  const AssayTheme *theme;
  const AssayRowSet *only; /* Or NULL for all rows. */
  GCancellable *cancellable;
  AssayBinning x, y;
  gsize n_bins; /* From the lower left. */
  AssayPlacing whole_block[BLOCK_ROWS];
  AssayTint palette[ASSAY_N_SERIES_COLOURS + 1]; /* By category. */
} Census;

/* What one thread finds in its stretch of the rows. */
typedef struct
{
  const Census *census;
  gsize first, end;
  GThread *thread;
  GError *error;

  GArray *few; /* The indices of the first rows in view. */
  guint32 *counts;
  gsize *firsts;    /* As in the detail. */
  AssayTint *tints; /* Or NULL if all have one colour. */
} Tally;

static const double *
read_cells (const AssayColumn *column, gsize first, gsize n, double *buffer, GError **error)
{
  const double *cells = assay_column_peek (column);

  if (cells == NULL)
    return assay_column_read (column, first, n, buffer, error) ? buffer : NULL;

  /* The processor does not foresee the next block, since the columns take turns. */
  const gsize ahead = MIN (first + 2 * n, assay_column_get_rows (column));

  for (gsize row = first + n; row < ahead; row += CELLS_PER_CACHE_LINE)
    __builtin_prefetch (cells + row);
  return cells + first;
}

static gsize
keep_selected (const AssayRowSet *only, const double *cells, gsize n, AssayPlacing *to)
{
  gsize n_words = 0, kept = 0;
  const guint64 *words = assay_row_set_peek (only, &n_words);

  for (guint32 i = 0; i < n; i++)
    {
      to[kept] = (AssayPlacing){ i, 0 };
      kept += assay_row_words_have (words, n_words, assay_row_from_cell (cells[i]));
    }
  return kept;
}

static gboolean
add_tints (Tally *self, gsize first, gsize n, const AssayPlacing *rows, gsize n_rows)
{
  const Census *census = self->census;
  const AssayColumn *columns[] = { census->layer->categories, census->layer->weights };
  const double *cells[G_N_ELEMENTS (columns)] = { NULL };
  double buffers[G_N_ELEMENTS (columns)][BLOCK_ROWS];
  const AssayTint back = assay_tint_from_colour (census->theme->background);

  for (gsize c = 0; c < G_N_ELEMENTS (columns); c++)
    if (columns[c] != NULL
        && (cells[c] = read_cells (columns[c], first, n, buffers[c], &self->error)) == NULL)
      return FALSE;
  for (const AssayPlacing *row = rows; row < rows + n_rows; row++)
    {
      const guint category =
          cells[0] != NULL ? assay_category_from_cell (cells[0][row->offset]) : 0;
      AssayTint tint =
          census->palette[category > 0 ? (category - 1) % ASSAY_N_SERIES_COLOURS + 1 : 0];

      if (cells[1] != NULL)
        tint = assay_tint_pale (tint, back, assay_weight_from_cell (cells[1][row->offset]));
      assay_tint_add (&self->tints[row->bin], tint);
    }
  return TRUE;
}

static void
count_rows (Tally *self, gsize first, const AssayPlacing *rows, gsize n)
{
  guint32 *counts = self->counts;

  for (gsize i = 0; i < n && self->few->len <= ASSAY_FEW_SAMPLES; i++)
    g_array_append_vals (self->few, &(gsize){ first + rows[i].offset }, 1);
  for (const AssayPlacing *row = rows; counts != NULL && row < rows + n; row++)
    if (G_UNLIKELY (counts[row->bin]++ == 0))
      self->firsts[row->bin] = first + row->offset + 1;
}

/* Each step passes on fewer rows, and a block that has none left costs no more. */
static gboolean
count_block (Tally *self, gsize first, gsize n)
{
  const Census *census = self->census;
  const AssayColumn *columns[] = { census->layer->rows, census->layer->y, census->layer->x };
  AssayPlacing steps[G_N_ELEMENTS (columns)][BLOCK_ROWS];
  const AssayPlacing *rows = census->whole_block;
  double buffer[BLOCK_ROWS];
  gsize left = n;

  for (gsize step = census->only != NULL ? 0 : 1; step < G_N_ELEMENTS (columns) && left > 0; step++)
    {
      const double *cells = read_cells (columns[step], first, n, buffer, &self->error);

      if (cells == NULL)
        return FALSE;
      if (step == 0)
        left = keep_selected (census->only, cells, n, steps[step]);
      else if (step == 1)
        left = assay_binning_place (&census->y, cells, census->x.bins, rows, left, steps[step]);
      else
        left = assay_binning_place (&census->x, cells, 1, rows, left, steps[step]);
      rows = steps[step];
    }
  count_rows (self, first, rows, left);
  return self->tints == NULL || left == 0 || add_tints (self, first, n, rows, left);
}

static gpointer
count_stretch (gpointer data)
{
  Tally *self = data;
  const Census *census = self->census;

  self->few = g_array_new (FALSE, FALSE, sizeof (gsize));
  if (self->end - self->first > ASSAY_FEW_SAMPLES)
    {
      self->counts = g_new0 (guint32, census->n_bins);
      self->firsts = g_new0 (gsize, census->n_bins);
      if (census->only == NULL && assay_layer_is_tinted (census->layer))
        self->tints = g_new0 (AssayTint, census->n_bins);
    }
  for (gsize first = self->first; first < self->end; first += BLOCK_ROWS)
    if (g_cancellable_set_error_if_cancelled (census->cancellable, &self->error)
        || !count_block (self, first, MIN (BLOCK_ROWS, self->end - first)))
      break;
  return NULL;
}

static void
tally_clear (Tally *self)
{
  g_clear_pointer (&self->few, g_array_unref);
  g_clear_error (&self->error);
  g_free (self->counts);
  g_free (self->firsts);
  g_free (self->tints);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tally, tally_clear)

static void
merge (Tally *self, Tally *later)
{
  if (self->error == NULL)
    self->error = g_steal_pointer (&later->error);
  g_array_append_vals (self->few, later->few->data, later->few->len);
  for (gsize bin = 0; bin < self->census->n_bins; bin++)
    {
      self->firsts[bin] = self->counts[bin] > 0 ? self->firsts[bin] : later->firsts[bin];
      self->counts[bin] += later->counts[bin];
      if (self->tints != NULL)
        assay_tint_add (&self->tints[bin], later->tints[bin]);
    }
}

static void
count_all (const Census *census, Tally *total)
{
  const gsize rows = assay_layer_count_samples (census->layer);
  const gsize most = MIN (g_get_num_processors (), MOST_THREADS);
  const gsize n = CLAMP (rows / LEAST_ROWS_PER_THREAD, 1, most);
  Tally others[MOST_THREADS];

  for (gsize i = 1; i < n; i++)
    {
      others[i] = (Tally){ census, rows * i / n, rows * (i + 1) / n };
      others[i].thread = g_thread_try_new ("points", count_stretch, &others[i], NULL);
    }
  *total = (Tally){ census, 0, rows / n };
  count_stretch (total);
  for (gsize i = 1; i < n; i++)
    {
      if (others[i].thread != NULL)
        g_thread_join (others[i].thread);
      else
        count_stretch (&others[i]);
      merge (total, &others[i]);
      tally_clear (&others[i]);
    }
}

static void
take_picture (AssayDetail *self, const Census *census, Tally *total)
{
  const int width = census->x.bins, height = census->y.bins;
  guint32 *pixels = g_new (guint32, census->n_bins);

  if (census->only == NULL)
    assay_counts_to_pixels (census->layer, census->theme, total->tints, total->counts,
                            census->n_bins);

  const guint32 lit = assay_colour_to_pixel (ASSAY_SELECTION_COLOUR, 1);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      {
        const guint32 cell = total->counts[(gsize) (height - 1 - y) * width + x];

        pixels[(gsize) y * width + x] = census->only != NULL && cell > 0 ? lit : cell;
      }
  self->picture = (AssayPicture){ census->x.covered, census->y.covered, width, height, pixels };
  self->firsts = g_steal_pointer (&total->firsts);
}

gboolean
assay_detail_count_points (AssayDetail *self, const AssayLayer *layer, const AssayRowSet *only,
                           GCancellable *cancellable, GError **error)
{
  const AssayProjection *view = &self->request.projection;
  const int margin = ASSAY_MARKER_REACH / BIN_SIZE;
  Census census = { layer, self->request.theme, only, cancellable };
  g_auto (Tally) total = { 0 };

  assay_binning_init (&census.x, view->x, view->log_x,
                      MAX ((int) ceil (view->area.width / BIN_SIZE), margin), margin);
  assay_binning_init (&census.y, view->y, view->log_y,
                      MAX ((int) ceil (view->area.height / BIN_SIZE), margin), margin);
  census.n_bins = (gsize) census.x.bins * census.y.bins;
  for (guint32 i = 0; i < BLOCK_ROWS; i++)
    census.whole_block[i].offset = i;
  for (guint i = 0; i < G_N_ELEMENTS (census.palette); i++)
    census.palette[i] = assay_tint_from_colour (assay_theme_get_category (census.theme, layer, i));
  count_all (&census, &total);
  assay_binning_clear (&census.x);
  assay_binning_clear (&census.y);

  if (total.error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&total.error));
      return FALSE;
    }
  if (total.few->len > ASSAY_FEW_SAMPLES)
    {
      take_picture (self, &census, &total);
      return TRUE;
    }
  g_array_set_size (self->samples, total.few->len);
  for (guint i = 0; i < total.few->len; i++)
    if (!assay_layer_read (layer, g_array_index (total.few, gsize, i), 1,
                           &g_array_index (self->samples, AssaySample, i), error))
      return FALSE;
  return TRUE;
}

/* The bins within `reach` bins of a measure. */
static void
find_bins (AssayInterval covered, int bins, double measure, int reach, int *first, int *end)
{
  const double place = assay_range_fraction (covered, measure) * bins;

  *first = (int) CLAMP (place - reach, 0, bins);
  *end = (int) CLAMP (place + reach + 1, 0, bins);
}

GArray *
assay_detail_dup_samples_near (const AssayDetail *self, const AssayLayer *layer,
                               AssayPoint measures, int reach)
{
  if (self->firsts == NULL)
    return g_array_ref (self->samples);

  const AssayPicture *picture = &self->picture;
  GArray *samples = g_array_new (FALSE, FALSE, sizeof (AssaySample));
  int left, right, bottom, top;

  find_bins (picture->x, picture->width, measures.x, reach / BIN_SIZE, &left, &right);
  find_bins (picture->y, picture->height, measures.y, reach / BIN_SIZE, &bottom, &top);
  for (int y = bottom; y < top; y++)
    for (int x = left; x < right; x++)
      {
        const gsize first = self->firsts[(gsize) y * picture->width + x];
        AssaySample sample;

        /* The detail may be from the figure before this one. */
        if (first > 0 && first <= assay_layer_count_samples (layer)
            && assay_layer_read (layer, first - 1, 1, &sample, NULL))
          g_array_append_val (samples, sample);
      }
  return samples;
}
