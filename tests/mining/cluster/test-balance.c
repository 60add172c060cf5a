/* The border between GPUs and the CPU, against made-up devices. */
#include "mining/cluster/balance.h"

#define ROWS 1000000
#define PASSES 50

/* Seconds are for all rows. */
typedef struct
{
  double gpu, cpu, cpu_guess;
  double resident; /* The part of the rows that costs the GPUs next to nothing. */
  double crowding; /* How much slower the GPUs are beside the CPU. */
} Machine;

/* Gives the mean time of a pass, and the last border. A move costs both sides half as much again.
 */
static double
simulate (const Machine *machine, gsize *cpu_rows)
{
  ClusterBalance balance = { 0 };
  double total = 0;

  *cpu_rows = 0;
  for (guint pass = 0; pass < PASSES; pass++)
    {
      const double toll = balance.cpu_rows != *cpu_rows ? 1.5 : 1;
      const double part = (double) balance.cpu_rows / ROWS;
      const double slow = MAX (1 - part - machine->resident, 0.01) / (1 - machine->resident);
      const double gpu = toll * machine->gpu * slow * (part > 0 ? 1 + machine->crowding : 1);
      const double cpu = toll * machine->cpu * part;

      g_assert_cmpuint (balance.cpu_rows, <=, ROWS);
      *cpu_rows = balance.cpu_rows;
      total += MAX (gpu, cpu);
      cluster_balance_observe (
          &balance, &(ClusterLap){ ROWS, *cpu_rows, gpu, cpu, MAX (gpu, cpu), machine->cpu_guess });
    }
  return total / PASSES;
}

static void
test_shares_by_rate (void)
{
  static const Machine machines[] = {
    { 0.02, 0.02, 0.02 }, { 0.02, 0.02, 0.1 },       { 0.02, 0.04, 0.02 },
    { 0.04, 0.02, 0.02 }, { 0.02, 0.02, 0.02, 0.8 },
  };

  for (const Machine *m = machines; m < machines + G_N_ELEMENTS (machines); m++)
    {
      const double best = m->gpu / (m->gpu / (1 - m->resident) + m->cpu);
      gsize cpu_rows;

      g_assert_cmpfloat (simulate (m, &cpu_rows), <, 0.95 * MIN (m->gpu, m->cpu));
      g_assert_cmpfloat_with_epsilon ((double) cpu_rows / ROWS, best, 0.06);
    }
}

static void
test_leaves_cpu_out (void)
{
  static const Machine machines[] = {
    { 0.001, 0.001, 0.001 },    /* Short passes. */
    { 0.02, 1, 1 },             /* A far slower CPU. */
    { 0.02, 0.1, 0.1, 0, 0.3 }, /* One that is in the way. */
  };

  for (const Machine *m = machines; m < machines + G_N_ELEMENTS (machines); m++)
    {
      gsize cpu_rows;

      g_assert_cmpfloat (simulate (m, &cpu_rows), <, 1.05 * m->gpu);
      g_assert_cmpuint (cpu_rows, ==, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cluster/balance/shares-by-rate", test_shares_by_rate);
  g_test_add_func ("/cluster/balance/leaves-cpu-out", test_leaves_cpu_out);
  return g_test_run ();
}
