#include "correlation/buckets.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/shared.h"
#include "correlation/split.h"
#include "engine/round.h"

/* With the sample's scatter, few buckets then have more groups than fit in a unit's run. */
#define BUCKET_ROWS (12 * CORRELATION_GROUP)
#define TINY_BUCKET_ROWS 300
#define MAX_BUCKETS 4096 /* And one more for each stratum. */
#define SAMPLES_PER_BUCKET 48

#define CHUNK_ROWS 16384
#define MAX_CHUNKS 512
#define MAX_PLACES (1 << 24)
#define BATCH_ROWS 256
#define CACHE_LINE 64

/* A row goes on to cut `next`, or to the one after it if it is at or above `at`. A bucket is a cut
 * that leads to itself. */
typedef struct
{
  double at;
  guint32 next;
  guint32 axis : 2, bucket : 30;
} Cut;

typedef struct
{
  CorrelationSort *sort;
  const CorrelationCatalogue *catalogue;

  GArray *cuts; /* Each stratum starts at the cut of its number. */
  guint depth;

  gsize n_chunks, chunk_rows;
  guint32 *row_buckets;
  guint32 *places; /* [chunks][buckets]: how many rows it has there, and then where they go. */
} Dealer;

static guint
count_patches (const Dealer *self)
{
  return MAX (self->sort->tree->n_patches, 1);
}

/* A stratum is the rows of one grade in one patch. */
static inline guint32
get_stratum (const Dealer *self, gsize row)
{
  const CorrelationGrades *grades = &self->sort->grades;
  const guint grade =
      grades->n > 1 ? grades->of_binade[correlation_get_binade (self->catalogue->weights[row])] : 0;

  return grade * count_patches (self)
         + (self->sort->tree->n_patches > 0 ? self->catalogue->patches[row] : 0);
}

static void
make_cuts (Dealer *self, guint index, guint depth, guint32 stratum, const CorrelationPoint *points,
           CorrelationKey *keys, gsize n, gsize n_buckets)
{
  self->depth = MAX (self->depth, depth);
  if (n_buckets <= 1)
    {
      const CorrelationBucket bucket = {
        .patch = stratum % count_patches (self),
        .exponent = self->sort->grades.exponents[stratum / count_patches (self)]
      };

      g_array_index (self->cuts, Cut, index) =
          (Cut){ .at = INFINITY, .next = index, .bucket = self->sort->buckets->len };
      g_array_append_val (self->sort->buckets, bucket);
      return;
    }

  const gsize lower = (n_buckets + 1) / 2, rank = n * lower / n_buckets;
  Cut cut = { .at = INFINITY, .next = self->cuts->len };

  cut.axis = correlation_split (points, keys, n, rank, self->sort->redshift_scale);
  for (gsize i = rank; i < n; i++)
    cut.at = MIN (cut.at, points[(guint32) keys[i]].at[cut.axis]);
  g_array_index (self->cuts, Cut, index) = cut;
  g_array_set_size (self->cuts, cut.next + 2);
  make_cuts (self, cut.next, depth + 1, stratum, points, keys, rank, lower);
  make_cuts (self, cut.next + 1, depth + 1, stratum, points, keys + rank, n - rank,
             n_buckets - lower);
}

static void
cut_sample (Dealer *self)
{
  const gsize rows = self->catalogue->n,
              n_strata = (gsize) self->sort->grades.n * count_patches (self);
  const gsize bucket_rows = assay_tiny_pieces () ? TINY_BUCKET_ROWS : BUCKET_ROWS;
  const gsize n = CLAMP (rows / bucket_rows, 1, MAX_BUCKETS) * SAMPLES_PER_BUCKET;
  g_autofree CorrelationPoint *points = g_new0 (CorrelationPoint, n);
  g_autofree CorrelationKey *keys = g_new0 (CorrelationKey, n);
  g_autofree guint32 *strata = g_new0 (guint32, n), *starts = g_new0 (guint32, n_strata + 1);

  for (gsize i = 0; i < n; i++)
    {
      const gsize row = assay_random (0, i) % rows;

      for (guint axis = 0; axis < self->sort->n_axes; axis++)
        points[i].at[axis] = self->sort->columns[axis][row];
      strata[i] = get_stratum (self, row);
      starts[strata[i]]++;
    }
  for (gsize stratum = 0; stratum < n_strata; stratum++)
    starts[stratum + 1] += starts[stratum];
  for (gsize i = 0; i < n; i++)
    keys[--starts[strata[i]]] = i;

  g_array_set_size (self->cuts, n_strata);
  for (guint32 stratum = 0; stratum < n_strata; stratum++)
    {
      const gsize samples = starts[stratum + 1] - starts[stratum];

      make_cuts (self, stratum, 0, stratum, points, keys + starts[stratum], samples,
                 assay_divide_up (samples, SAMPLES_PER_BUCKET));
    }
}

/* Many rows go down a level together, so that none waits for its own last step. */
static gboolean
label_chunk (gpointer data, gsize chunk, guint thread, GError **error)
{
  const Dealer *self = data;
  const Cut *cuts = &g_array_index (self->cuts, Cut, 0);
  const gsize end = MIN ((chunk + 1) * self->chunk_rows, self->catalogue->n);
  guint32 *sizes = self->places + chunk * self->sort->buckets->len;

  for (gsize first = chunk * self->chunk_rows; first < end; first += BATCH_ROWS)
    {
      const gsize n = MIN (BATCH_ROWS, end - first);
      guint32 *labels = self->row_buckets + first;

      for (gsize i = 0; i < n; i++)
        labels[i] = get_stratum (self, first + i);
      for (guint level = 0; level < self->depth; level++)
        for (gsize i = 0; i < n; i++)
          {
            const Cut *cut = &cuts[labels[i]];

            labels[i] = cut->next + (self->sort->columns[cut->axis][first + i] >= cut->at);
          }
      for (gsize i = 0; i < n; i++)
        {
          labels[i] = cuts[labels[i]].bucket;
          sizes[labels[i]]++;
        }
    }
  return TRUE;
}

static gboolean
make_room (Dealer *self, GError **error)
{
  CorrelationTree *tree = self->sort->tree;
  GArray *buckets = self->sort->buckets;

  for (guint b = 0; b < buckets->len; b++)
    {
      CorrelationBucket *bucket = &g_array_index (buckets, CorrelationBucket, b);

      for (gsize chunk = 0; chunk < self->n_chunks; chunk++)
        {
          guint32 *place = &self->places[chunk * buckets->len + b];
          const guint32 rows = *place;

          *place = tree->n_groups * CORRELATION_GROUP + bucket->n;
          bucket->n += rows;
        }
      bucket->first_group = tree->n_groups;
      tree->n_groups += assay_divide_up (bucket->n, CORRELATION_GROUP);
    }

  tree->memory =
      assay_alloc_uncleared (tree->n_groups * correlation_group_size (&tree->groups) + CACHE_LINE,
                             1, _ ("the sorted catalogue"), error);
  if (tree->memory == NULL)
    return FALSE;
  tree->groups.data = (char *) tree->memory + -(guintptr) tree->memory % CACHE_LINE;
  return TRUE;
}

static gboolean
deal_chunk (gpointer data, gsize chunk, guint thread, GError **error)
{
  const Dealer *self = data;
  const CorrelationGroups groups = self->sort->tree->groups;
  const gsize end = MIN ((chunk + 1) * self->chunk_rows, self->catalogue->n);
  guint32 *places = self->places + chunk * self->sort->buckets->len;

  for (gsize row = chunk * self->chunk_rows; row < end; row++)
    {
      double *place = correlation_get_place (&groups, 0, places[self->row_buckets[row]]++);

      for (guint column = 0; column < groups.columns; column++)
        place[column * CORRELATION_TILE] = self->sort->columns[column][row];
    }
  return TRUE;
}

static void
drop_empty_buckets (GArray *buckets)
{
  CorrelationBucket *items = &g_array_index (buckets, CorrelationBucket, 0);
  guint kept = 0;

  for (guint b = 0; b < buckets->len; b++)
    if (items[b].n > 0)
      items[kept++] = items[b];
  g_array_set_size (buckets, kept);
}

gboolean
correlation_fill_buckets (AssayJob *job, CorrelationSort *sort, GError **error)
{
  const gsize rows = sort->tree->catalogue->n;
  g_autoptr (GArray) cuts = g_array_new (FALSE, TRUE, sizeof (Cut));
  g_autofree guint32 *row_buckets =
      assay_alloc_uncleared (rows, sizeof (guint32), _ ("the sorted catalogue"), error);
  Dealer dealer = { sort, sort->tree->catalogue, cuts, .row_buckets = row_buckets };

  if (row_buckets == NULL)
    return FALSE;
  cut_sample (&dealer);

  dealer.n_chunks =
      MIN ((rows - 1) / CHUNK_ROWS + 1, MIN (MAX_CHUNKS, MAX_PLACES / sort->buckets->len));
  dealer.chunk_rows = (rows - 1) / dealer.n_chunks + 1;
  g_autofree guint32 *places = g_new0 (guint32, dealer.n_chunks * sort->buckets->len);
  dealer.places = places;

  if (!assay_job_for_each (job, dealer.n_chunks, 0, label_chunk, &dealer, error)
      || !make_room (&dealer, error)
      || !assay_job_for_each (job, dealer.n_chunks, 0, deal_chunk, &dealer, error))
    return FALSE;
  drop_empty_buckets (sort->buckets);
  return TRUE;
}
