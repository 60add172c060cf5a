/* Concentration steps on the GPU. A parcel is a run of candidates with their sets, which stay on
 * the device through short launches until every candidate has settled. */
#include "regression/lts/fast.h"
#include "regression/lts/gpu-kernels.h"

/* Work is counted in products. These are for one step of a parcel, and for one launch. */
#define PARCEL_WORK 4e9
#define LAUNCH_WORK 4e9
#define BLOCK_LAUNCH_WORK 2e7

/* A step costs as much as this many more rows would. */
#define STEP_OVERHEAD 512

/* The whole GPU takes one candidate at a time if there are only a few with at least this work. */
#define SHARED_WORK 3e5
#define SHARED_CANDIDATES 16

#define MOST_TEAMS 2048
#define MOST_SPACE_BYTES ((gsize) 1 << 30)

/* Sets of this size are worth an upload of their own, which saves copying them into the parcel. */
#define LARGE_SET_BYTES 262144

enum
{
  PARCEL,
  LARGE_SETS,
  SPACES,
  COUNTERS,
  N_BUFFERS
};

typedef struct
{
  const LtsStage *stage;
  gsize budget;
  gboolean tiny;
} Run;

/* A parcel is its candidates, their coefficients, their sets and the rows of the small ones. */
typedef struct
{
  LtsStage stage; /* On the host. */
  gsize first_set, n_sets;
  gsize coefficients_at, sets_at, rows_at;
  gsize sizes[N_BUFFERS];
  gpointer buffers[N_BUFFERS];
} Parcel;

static gsize
get_rows_size (const LtsSet *set, gsize p)
{
  return set->n * p * sizeof (double);
}

static gsize
get_spare_size (gsize p)
{
  return p * (p + 1) * sizeof (double);
}

static double
get_step_work (gsize n, guint p)
{
  return ((double) n + STEP_OVERHEAD) * (double) (lts_count_entries (p) + 8);
}

static Parcel
lay_out (const LtsStage *stage, gsize first, gsize end)
{
  const gsize p = stage->p, n = end - first;
  Parcel self = { { p, stage->sets, stage->candidates + first, stage->coefficients + first * p, n },
                  stage->candidates[first].set };

  self.n_sets = stage->candidates[end - 1].set - self.first_set + 1;
  self.coefficients_at = n * sizeof (LtsCandidate);
  self.sets_at = self.coefficients_at + n * p * sizeof (double);
  self.rows_at = self.sets_at + self.n_sets * sizeof (LtsSet);
  self.sizes[PARCEL] = self.rows_at + self.n_sets * get_spare_size (p);
  for (gsize s = 0; s < self.n_sets; s++)
    {
      const gsize bytes = get_rows_size (&stage->sets[self.first_set + s], p);

      self.sizes[bytes < LARGE_SET_BYTES ? PARCEL : LARGE_SETS] += bytes;
    }
  return self;
}

/* Decides who takes which candidates, and how many steps at a time. */
static LtsStepParcel
form_teams (const Run *run, Parcel *self)
{
  const LtsStage *stage = &self->stage;
  gsize rows = 0;
  double work = 0;

  for (gsize c = 0; c < stage->n_candidates; c++)
    {
      const gsize n = stage->sets[stage->candidates[c].set].n;

      rows = MAX (rows, n);
      work += get_step_work (n, stage->p);
    }

  const double most_work = get_step_work (rows, stage->p);
  const gboolean few = stage->n_candidates <= SHARED_CANDIDATES;
  const gboolean shared = run->tiny ? rows > 2 * (gsize) LTS_CHUNK
                                    : most_work > (few ? SHARED_WORK : BLOCK_LAUNCH_WORK);
  const gsize space = lts_step_size (rows, stage->p), space_bytes = space * sizeof (double);
  const gsize affordable = MIN (run->budget / 2, MOST_SPACE_BYTES) / space_bytes;
  const gsize teams = shared ? 1 : CLAMP (MIN (affordable, stage->n_candidates), 1, MOST_TEAMS);
  const double turns = ceil ((double) stage->n_candidates / (double) teams);
  const double steps = shared ? LAUNCH_WORK / 4 / work
                              : MIN (LAUNCH_WORK / work, BLOCK_LAUNCH_WORK / most_work / turns);

  self->sizes[SPACES] = teams * space_bytes;
  self->sizes[COUNTERS] = shared ? LTS_GPU_COUNTERS * sizeof (guint32) : 0;
  return (LtsStepParcel){ .space = space,
                          .teams = teams,
                          .steps = run->tiny ? 2 : (guint32) CLAMP (steps, 1, 256) };
}

static gboolean
upload (const Parcel *self, AssayWorker *worker, char *host, GError **error)
{
  const gsize p = self->stage.p;
  char *device = self->buffers[PARCEL], *large = self->buffers[LARGE_SETS];
  LtsCandidate *candidates = memcpy (host, self->stage.candidates, self->coefficients_at);
  LtsSet *sets = (LtsSet *) (host + self->sets_at);
  gsize at = self->rows_at;

  for (gsize c = 0; c < self->stage.n_candidates; c++)
    candidates[c].set -= self->first_set;
  memcpy (host + self->coefficients_at, self->stage.coefficients,
          self->sets_at - self->coefficients_at);

  for (gsize s = 0; s < self->n_sets; s++)
    {
      const LtsSet *set = &self->stage.sets[self->first_set + s];
      const gsize y_bytes = set->n * sizeof (double), x_bytes = get_rows_size (set, p) - y_bytes;

      sets[s] = *set;
      sets[s].spare = (const double *) (device + at);
      memcpy (host + at, set->spare, get_spare_size (p));
      at += get_spare_size (p);
      if (x_bytes + y_bytes < LARGE_SET_BYTES)
        {
          sets[s].x = (const double *) (device + at);
          memcpy (host + at, set->x, x_bytes);
          memcpy (host + at + x_bytes, set->y, y_bytes);
          at += x_bytes + y_bytes;
        }
      else
        {
          sets[s].x = (const double *) large;
          if (!assay_worker_upload (worker, large, set->x, x_bytes, error)
              || !assay_worker_check (worker, error)
              || !assay_worker_upload (worker, large + x_bytes, set->y, y_bytes, error))
            return FALSE;
          large += x_bytes + y_bytes;
        }
      sets[s].y = sets[s].x + (p - 1) * set->n;
    }
  return assay_worker_upload (worker, device, host, at, error);
}

static gboolean
have_settled (const LtsCandidate *candidates, gsize n)
{
  for (gsize c = 0; c < n; c++)
    if (candidates[c].steps_left > 0)
      return FALSE;
  return TRUE;
}

static gboolean
do_parcel (const Run *run, AssayWorker *worker, gsize first, gsize end, GError **error)
{
  Parcel self = lay_out (run->stage, first, end);
  LtsStepParcel launch = form_teams (run, &self);
  const gsize n = self.stage.n_candidates;
  char *host = assay_worker_get_scratch (worker, self.sizes[PARCEL], error);

  if (host == NULL || !assay_worker_reserve (worker, N_BUFFERS, self.sizes, self.buffers, error)
      || !upload (&self, worker, host, error))
    return FALSE;

  char *device = self.buffers[PARCEL];
  launch.stage =
      (LtsStage){ self.stage.p, (const LtsSet *) (device + self.sets_at), (LtsCandidate *) device,
                  (double *) (device + self.coefficients_at), n };
  launch.spaces = self.buffers[SPACES];
  launch.counters = self.sizes[COUNTERS] > 0 ? self.buffers[COUNTERS] : NULL;

  const LtsCandidate *results = (const LtsCandidate *) host;
  while (!have_settled (results, n))
    if (!assay_worker_check (worker, error)
        || !assay_gpu_check (lts_launch_steps (&launch, assay_worker_get_stream (worker)), error)
        || !assay_worker_download (worker, host, device, self.coefficients_at, error))
      return FALSE;

  /* Nothing changes on the host until all is back, so that another worker can take over. */
  const gsize bytes = self.sets_at - self.coefficients_at;
  if (!assay_worker_download (worker, host + self.coefficients_at, launch.stage.coefficients, bytes,
                              error))
    return FALSE;

  memcpy (self.stage.coefficients, host + self.coefficients_at, bytes);
  for (gsize c = 0; c < n; c++)
    self.stage.candidates[c] =
        (LtsCandidate){ results[c].objective, self.stage.candidates[c].set, LTS_STARTED };
  return TRUE;
}

/* Gives the end of the parcel that starts with this candidate. */
static gsize
fill_parcel (const Run *run, gsize first, gsize end)
{
  const LtsStage *stage = run->stage;
  const gsize p = stage->p;
  double work = 0;
  gsize bytes = 0;

  for (gsize c = first; c < end; c++)
    {
      const LtsSet *set = &stage->sets[stage->candidates[c].set];

      work += get_step_work (set->n, p);
      bytes += sizeof (LtsCandidate) + p * sizeof (double);
      if (c == first || stage->candidates[c].set != stage->candidates[c - 1].set)
        bytes += sizeof *set + get_spare_size (p) + get_rows_size (set, p);
      if (c > first && (work > PARCEL_WORK || bytes > run->budget / 2))
        return c;
    }
  return end;
}

static gboolean
do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  for (gsize first = piece->first, end; first < piece->first + piece->count; first = end)
    {
      end = fill_parcel (data, first, piece->first + piece->count);
      if (!do_parcel (data, worker, first, end, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
lts_gpu_run_round (AssayJob *job, const LtsStage *stage, AssayRound round, GError **error)
{
  Run run = { stage, assay_job_get_gpu_budget (job), assay_tiny_pieces () };

  round.gpu_piece = fill_parcel (&run, 0, round.units);
  round.on_gpu = do_piece;
  round.gpu_data = &run;
  return assay_job_run_round (job, &round, error);
}
