/* One round among the CPU, several GPUs and ranks. The GPUs here are plain threads. */
#include <string.h>

#include "base/random.h"
#include "engine/job-private.h"
#include "support/ranks.h"
#include "support/runs.h"

#define UNITS 997

typedef struct
{
  gsize merged;
  guint64 outputs[UNITS];
  atomic_uint gpu_pieces;
  guint failing_piece; /* Of the GPUs, from 1; 0 for none. */
  AssayError failure;
  gulong gpu_sleep, cpu_sleep; /* For each unit, in microseconds. */
} Probe;

static void
fill (Probe *self, const AssayPiece *piece, guint64 factor)
{
  for (gsize i = 0, unit = piece->first; i < piece->count; i++, unit++)
    {
      if (piece->partials != NULL)
        ((guint64 *) piece->partials)[i] = factor * unit * unit;
      self->outputs[unit] = factor * (unit + 1);
    }
}

static gboolean
on_cpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  g_usleep (((Probe *) data)->cpu_sleep * piece->count);
  fill (data, piece, 1);
  return TRUE;
}

/* A piece that fails leaves rubbish behind. */
static gboolean
on_gpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  Probe *self = data;
  const gboolean fails = ++self->gpu_pieces == self->failing_piece;

  g_usleep (self->gpu_sleep * piece->count);
  fill (self, piece, fails ? 7 : 1);
  return !fails || assay_fail (error, self->failure, "Injected.");
}

static gboolean
merge (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  g_assert_cmpuint (unit, ==, ((Probe *) data)->merged++);
  g_assert_cmpuint (*(const guint64 *) partial, ==, unit * unit);
  return TRUE;
}

static void
pack (gpointer data, gsize first, gsize count, gpointer bytes)
{
  memcpy (bytes, ((Probe *) data)->outputs + first, count * sizeof (guint64));
}

static void
unpack (gpointer data, gsize first, gsize count, gconstpointer bytes)
{
  memcpy (((Probe *) data)->outputs + first, bytes, count * sizeof (guint64));
}

static AssayRound
make_round (Probe *probe, gsize units)
{
  return (AssayRound){ .units = units,
                       .work = 1,
                       .cpu_piece = 3,
                       .gpu_piece = 20,
                       .on_cpu = on_cpu,
                       .on_gpu = on_gpu,
                       .merge = merge,
                       .partial_size = sizeof (guint64),
                       .data = probe,
                       .portable = TRUE,
                       .spread = TRUE,
                       .pack = pack,
                       .unpack = unpack,
                       .output_size = sizeof (guint64) };
}

static void
must_run_round (AssayJob *job, const AssayRound *round)
{
  Probe *probe = round->data;
  g_autoptr (GError) error = NULL;

  probe->merged = 0;
  memset (probe->outputs, 0, sizeof probe->outputs);
  assay_job_run_round (job, round, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (probe->merged, ==, round->merge != NULL ? round->units : 0);
  for (gsize unit = 0; unit < round->units; unit++)
    g_assert_cmpuint (probe->outputs[unit], ==, unit + 1);
}

static AssayJob *
make_job (guint gpus, gboolean hybrid, gboolean failover)
{
  return assay_job_new_placed (&(AssayPlacement){ .threads = 3,
                                                  .gpus = { 0, 1 },
                                                  .n_gpus = gpus,
                                                  .hybrid = hybrid,
                                                  .failover = failover,
                                                  .gpu_worth = 4,
                                                  .pretend = TRUE },
                               NULL);
}

static void
test_turns (void)
{
  Probe probe = { 0 };
  const AssayRound round = make_round (&probe, 300);

  g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);
  g_autoptr (AssayJob) job = make_job (2, TRUE, TRUE);
  must_run_round (job, &round);
  g_unsetenv ("ASSAY_TINY_PIECES");

  const AssayTiming timing = assay_job_get_timing (job);
  g_assert_true (timing.hybrid);
  g_assert_cmpuint (timing.n_workers, ==, 3);
  for (guint i = 0; i < 3; i++)
    {
      g_assert_cmpuint (timing.workers[i].pieces, ==, 100);
      g_assert_cmpfloat_with_epsilon (timing.workers[i].share, 1.0 / 3, 1e-9);
    }
}

/* However the machine is loaded, a guess that the CPU is far too slow keeps it out. */
static void
test_slow_cpu_stays_out (void)
{
  g_autoptr (AssayJob) job = make_job (1, TRUE, TRUE);
  Probe probe = { .gpu_sleep = 50 };
  const AssayRound round = make_round (&probe, UNITS);

  job->placement.gpu_worth = UNITS;
  must_run_round (job, &round);
  g_assert_false (assay_job_get_timing (job).hybrid);
  g_assert_cmpuint (assay_job_get_timing (job).n_workers, ==, 1);
}

static void
test_quick_cpu_helps (void)
{
  g_autoptr (AssayJob) job = make_job (1, TRUE, TRUE);
  Probe probe = { .gpu_sleep = 4000 };
  const AssayRound round = make_round (&probe, UNITS);

  must_run_round (job, &round);

  const AssayTiming timing = assay_job_get_timing (job);
  g_assert_true (timing.hybrid);
  g_assert_cmpint (timing.workers[1].gpu, ==, -1);
  g_assert_cmpfloat (timing.workers[1].share, >, 0);
}

static void
test_failover (void)
{
  for (guint64 seed = 0; seed < 200; seed++)
    {
      const guint gpus = 1 + assay_random (seed, 0) % 2;
      const gboolean tiny = assay_random (seed, 1) % 4 == 0;

      if (tiny)
        g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);

      g_autoptr (AssayJob) job = make_job (gpus, assay_random (seed, 2) % 2 == 0, TRUE);
      Probe probe = { .failing_piece = 1 + assay_random (seed, 3) % 2,
                      .failure = seed % 2 == 0 ? ASSAY_ERROR_DEVICE : ASSAY_ERROR_MEMORY };
      AssayRound round = make_round (&probe, seed % 3 == 0 ? 1 + seed % 30 : 300);

      if (assay_random (seed, 4) % 3 == 0)
        round.merge = NULL;
      if (gpus == 2 && assay_random (seed, 5) % 3 == 0)
        round.on_cpu = NULL;
      for (int again = 0; again < 4; again++)
        must_run_round (job, &round);
      g_unsetenv ("ASSAY_TINY_PIECES");

      g_autoptr (GPtrArray) losses = g_ptr_array_new_with_free_func (g_free);
      AssayTiming timing;
      g_assert_true (assay_job_gather_timing (job, &timing, losses, NULL));
      g_assert_cmpuint (losses->len, ==, 1);
      assert_contains (losses->pdata[0], "Injected.");
    }
}

static void
assert_fails (gboolean failover, gboolean portable, AssayError failure, gboolean stranded)
{
  g_autoptr (AssayJob) job = make_job (1, FALSE, failover);
  g_autoptr (GError) error = NULL;
  Probe probe = { .failing_piece = 5, .failure = failure };
  AssayRound round = make_round (&probe, UNITS);

  round.portable = portable;
  g_assert_false (assay_job_run_round (job, &round, &error));
  g_assert_error (error, ASSAY_ERROR, (int) failure);
  g_assert_cmpint (job->stranded, ==, stranded);
}

static void
test_no_failover (void)
{
  assert_fails (FALSE, TRUE, ASSAY_ERROR_DEVICE, FALSE);
  assert_fails (TRUE, TRUE, ASSAY_ERROR_INPUT, FALSE);
  assert_fails (TRUE, FALSE, ASSAY_ERROR_DEVICE, TRUE);
}

static void
test_side_by_side (void)
{
  g_autoptr (AssayJob) job = make_job (1, TRUE, TRUE);
  Probe first = { .gpu_sleep = 100 }, second = { .cpu_sleep = 100 };
  const AssayRound on_gpus = { 2, .on_gpu = on_gpu, .data = &first, .pinned = TRUE };
  const AssayRound on_threads = { 50, .on_cpu = on_cpu, .data = &second };
  double seconds[2];

  g_assert_true (assay_job_run_side_by_side (job, &on_gpus, &on_threads, seconds, NULL));
  g_assert_cmpuint (first.outputs[1], ==, 2);
  g_assert_cmpuint (second.outputs[49], ==, 50);
  g_assert_cmpfloat (MIN (seconds[0], seconds[1]), >, 0);
}

/* The ranks differ in their threads and GPUs, and one's GPU fails. */
static gboolean
spread_rounds (AssayRanks *ranks, gpointer data)
{
  g_autoptr (AssayJob) job =
      assay_job_new_placed (&(AssayPlacement){ .threads = 1 + ranks->rank % 3,
                                               .n_gpus = ranks->rank % 2,
                                               .failover = TRUE,
                                               .pretend = TRUE,
                                               .ranks = ranks },
                            NULL);
  Probe probe = { .failing_piece = ranks->rank == 1 ? 2 : 0, .failure = ASSAY_ERROR_DEVICE };

  /* As an earlier job leaves them that failed within a round. */
  for (guint i = 0; i < ranks->rank; i++)
    ranks->take_ticket (ranks);

  g_assert_true (assay_job_meet_ranks (job, NULL));
  g_assert_cmpint (assay_job_get_audience (job), ==, ASSAY_FOR_BOTH);
  for (gsize units = 1; units <= UNITS; units = units * 3 + 1)
    {
      const AssayRound round = make_round (&probe, units);

      must_run_round (job, &round);
    }

  g_autoptr (GPtrArray) losses = g_ptr_array_new_with_free_func (g_free);
  AssayTiming timing;
  guint seen = 0;
  double shares = 0;

  g_assert_true (assay_job_gather_timing (job, &timing, losses, NULL));
  for (guint i = 0; i < timing.n_workers; i++)
    {
      seen |= 1U << timing.workers[i].rank;
      shares += timing.workers[i].share;
    }
  g_assert_cmpuint (seen, ==, (1U << ranks->count) - 1);
  g_assert_cmpfloat_with_epsilon (shares, 1, 1e-9);
  g_assert_cmpuint (timing.bytes_exchanged, >, 0);
  g_assert_cmpuint (losses->len, ==, 1);
  assert_contains (losses->pdata[0], "rank 1");
  return TRUE;
}

static void
test_spread (void)
{
  for (guint count = 2; count <= 7; count++)
    g_assert_true (run_ranks (count, spread_rounds, NULL));

  g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);
  g_assert_true (run_ranks (3, spread_rounds, NULL));
  g_unsetenv ("ASSAY_TINY_PIECES");
}

static gboolean
fail_on_one_rank (AssayRanks *ranks, gpointer data)
{
  g_autoptr (AssayJob) job = assay_job_new_placed (
      &(AssayPlacement){ .threads = 2, .n_gpus = 1, .pretend = TRUE, .ranks = ranks }, NULL);
  g_autoptr (GError) error = NULL;
  Probe probe = { .failing_piece = ranks->rank == 2, .failure = ASSAY_ERROR_DEVICE };
  const AssayRound round = make_round (&probe, UNITS);

  g_assert_false (assay_job_run_round (job, &round, &error));
  if (ranks->rank == 2)
    g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_DEVICE);
  else
    g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  return FALSE;
}

static void
test_rank_fails (void)
{
  g_assert_false (run_ranks (4, fail_on_one_rank, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sharing/turns", test_turns);
  g_test_add_func ("/sharing/slow-cpu-stays-out", test_slow_cpu_stays_out);
  g_test_add_func ("/sharing/quick-cpu-helps", test_quick_cpu_helps);
  g_test_add_func ("/sharing/failover", test_failover);
  g_test_add_func ("/sharing/no-failover", test_no_failover);
  g_test_add_func ("/sharing/side-by-side", test_side_by_side);
  g_test_add_func ("/sharing/spread", test_spread);
  g_test_add_func ("/sharing/rank-fails", test_rank_fails);
  return g_test_run ();
}
