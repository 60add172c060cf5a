#include "mining/cluster/devices.h"

#include "mining/cluster/balance.h"
#include "mining/cluster/cpu.h"
#include "mining/cluster/gpu-lanes.h"

/* Of one of the filter's multiplications on a CPU thread. */
#define PRODUCT_SECONDS 3e-11

struct ClusterDevices
{
  ClusterPass *pass;
  ClusterGpus *gpus;
  ClusterCpu *cpu; /* Beside GPUs, only once it has been given rows. */

  gboolean hybrid;
  ClusterBalance balance;
  ClusterPassKind kind; /* Of the passes that the balance has seen. */
  gsize passes;
  gsize next_border;
};

ClusterDevices *
cluster_devices_new (ClusterPass *pass, GError **error)
{
  ClusterDevices *self = g_new0 (ClusterDevices, 1);

  self->pass = pass;
  if (assay_job_uses_gpu (pass->problem->job))
    {
      self->gpus = cluster_gpus_new (pass, error);
      self->hybrid = assay_job_is_hybrid (pass->problem->job);
      self->next_border = pass->border = pass->problem->rows->n;
    }
  else
    self->cpu = cluster_cpu_new (pass, TRUE, error);
  if (self->gpus == NULL && self->cpu == NULL)
    g_clear_pointer (&self, g_free);
  return self;
}

void
cluster_devices_free (ClusterDevices *self)
{
  g_clear_pointer (&self->gpus, cluster_gpus_free);
  g_clear_pointer (&self->cpu, cluster_cpu_free);
  g_free (self);
}

/* Only a pass with a task for each live run can bring all their states up to date. */
void
cluster_devices_divide (ClusterDevices *self)
{
  ClusterPass *pass = self->pass;

  pass->border_before = pass->border;
  if (pass->kind != CLUSTER_PASS_DESCRIBE)
    pass->border = self->next_border;
}

static gsize
choose_cpu_rows (ClusterDevices *self, ClusterLap *lap)
{
  const ClusterPass *pass = self->pass;

  /* The border goes to and fro, so that small tests move rows both ways. */
  if (assay_tiny_pieces ())
    {
      static const guint quarters[] = { 4, 2, 2, 3, 1, 0 };

      return lap->rows * quarters[self->passes++ % G_N_ELEMENTS (quarters)] / 4;
    }

  lap->cpu_guess = cluster_pass_get_cost (pass) * (double) (lap->rows * (pass->frame.d + 8))
                   * PRODUCT_SECONDS / MAX (assay_job_count_helpers (pass->problem->job), 1);
  if (pass->kind != self->kind || (pass->kind == CLUSTER_PASS_LLOYD && pass->tasks->fresh))
    self->balance = (ClusterBalance){ .warm = lap->cpu_rows == 0 };
  else
    cluster_balance_observe (&self->balance, lap);
  self->kind = pass->kind;
  return self->balance.cpu_rows;
}

static gboolean
rebalance (ClusterDevices *self, ClusterLap *lap, GError **error)
{
  const gsize cpu_rows = choose_cpu_rows (self, lap);

  self->next_border = lap->rows;
  if (cpu_rows == 0)
    return TRUE;
  if (self->cpu == NULL && !(self->cpu = cluster_cpu_new (self->pass, FALSE, error)))
    return FALSE;
  self->next_border = cluster_cpu_fit_border (self->cpu, lap->rows - MIN (cpu_rows, lap->rows));
  return TRUE;
}

gboolean
cluster_devices_run (ClusterDevices *self, double work, GError **error)
{
  const ClusterPass *pass = self->pass;
  AssayJob *job = pass->problem->job;
  const gsize n = pass->problem->rows->n;
  const gboolean on_gpus = pass->border > 0, on_cpu = pass->border < n;
  const gint64 start = g_get_monotonic_time ();
  AssayRound gpu_round, cpu_round;
  double seconds[2] = { 0 };

  if ((on_gpus && !cluster_gpus_prepare (self->gpus, work, &gpu_round, error))
      || (on_cpu && !cluster_cpu_prepare (self->cpu, work, &cpu_round, error)))
    return FALSE;
  if (on_gpus && on_cpu ? !assay_job_run_side_by_side (job, &gpu_round, &cpu_round, seconds, error)
                        : !assay_job_run_round (job, on_gpus ? &gpu_round : &cpu_round, error))
    return FALSE;
  if (on_cpu)
    cluster_cpu_finish (self->cpu);
  if (on_gpus)
    cluster_gpus_finish (self->gpus);

  ClusterLap lap = { n, n - pass->border, seconds[0], seconds[1],
                     (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC };

  return !self->hybrid || pass->kind == CLUSTER_PASS_DESCRIBE || rebalance (self, &lap, error);
}
