/* Another program takes all the memory of the GPUs: before Assay's context is made, before a run,
 * and in the middle of one. That program is this one, started again. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>

#include "engine/devices.h"
#include "engine/round.h"
#include "support/backends.h"
#include "support/runs.h"

#define AS_TAKER "--take-gpu-memory"
#define LEAST_TAKEN ((size_t) 1 << 20)

#define FEW_WORDS 1024
#define MANY_WORDS ((gsize) 16 << 20)

static const char *program;
static GSubprocess *taker;
static gboolean takes_midway;

/* Says when it has all, and keeps that until its input is closed. */
static int
be_taker (void)
{
  int gpus = 0;

  if (cudaGetDeviceCount (&gpus) != cudaSuccess)
    return 1;
  for (int gpu = 0; gpu < gpus; gpu++)
    {
      size_t bytes, total;

      if (cudaSetDevice (gpu) != cudaSuccess || cudaMemGetInfo (&bytes, &total) != cudaSuccess)
        return 1;
      while (bytes >= LEAST_TAKEN)
        if (cudaMalloc (&(void *){ NULL }, bytes) != cudaSuccess)
          bytes /= 2;
    }
  return puts ("") < 0 || fflush (stdout) != 0 || getchar () != EOF;
}

static void
take_memory (void)
{
  g_autoptr (GError) error = NULL;
  char answer;

  taker = g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error,
                            program, AS_TAKER, NULL);
  g_assert_no_error (error);
  g_assert_cmpint (
      g_input_stream_read (g_subprocess_get_stdout_pipe (taker), &answer, 1, NULL, NULL), ==, 1);
}

static void
return_memory (void)
{
  g_assert_nonnull (taker);
  g_assert_true (g_output_stream_close (g_subprocess_get_stdin_pipe (taker), NULL, NULL));
  g_assert_true (g_subprocess_wait_check (taker, NULL, NULL));
  g_clear_object (&taker);
}

typedef struct
{
  gsize n;
  guint32 *from, *to;
} Words;

static gboolean
copy_on_cpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Words *words = data;

  memcpy (words->to, words->from, words->n * sizeof (guint32));
  return TRUE;
}

static gboolean
copy_on_gpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Words *words = data;
  const gsize bytes = words->n * sizeof (guint32);
  gpointer buffer;

  return assay_worker_reserve (worker, 1, &bytes, &buffer, error)
         && assay_worker_upload (worker, buffer, words->from, bytes, error)
         && assay_worker_download (worker, words->to, buffer, bytes, error);
}

static gboolean
copy_words (AssayJob *job, gsize n, gboolean portable, GError **error)
{
  g_autofree guint32 *from = g_new (guint32, n), *to = g_new0 (guint32, n);
  const AssayRound round = { .units = 1,
                             .work = 1,
                             .on_cpu = copy_on_cpu,
                             .on_gpu = copy_on_gpu,
                             .data = &(Words){ n, from, to },
                             .portable = portable };

  for (gsize i = 0; i < n; i++)
    from[i] = i;
  if (!assay_job_run_round (job, &round, error))
    return FALSE;
  g_assert_cmpmem (to, n * sizeof *to, from, n * sizeof *from);
  return TRUE;
}

typedef struct
{
  gboolean portable;
} Params;

static gboolean
run_copies (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  const Params *params = call->params;

  if (!copy_words (job, FEW_WORDS, params->portable, error))
    return FALSE;
  if (takes_midway && taker == NULL)
    take_memory ();
  return copy_words (job, MANY_WORDS, params->portable, error);
}

static AssayCost
favour_gpu (const AssayCall *call)
{
  return (AssayCost){ .cpu_seconds = 1e6, .gpu_seconds = 1 };
}

/* With a cap, a run does not keep the large buffer that the one before it left. */
static AssayResult *
run (const char *words, GError **error)
{
  static const AssayOption options[] = {
    { "portable", "Portable", "Portable", ASSAY_FIELD (FLAG, Params, portable) },
    { NULL },
  };
  static const AssayPlugin plugin = { ASSAY_PLUGIN_ABI,
                                      "copies",
                                      .max_inputs = 1,
                                      .options = options,
                                      .params_size = sizeof (Params),
                                      .estimate = favour_gpu,
                                      .run = run_copies };
  g_autoptr (AssayInput) input = make_input (1, "x", &(double){ 1 }, NULL);
  g_autofree char *capped = g_strconcat (words, " gpu-memory=512M", NULL);
  g_autoptr (AssaySettings) settings = make_settings (capped);

  return assay_run (&(AssayRequest){ &plugin, &(const AssayInput *){ input }, 1, settings }, NULL,
                    error);
}

static void
assert_gpu_is_refused (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayResult) result = run ("device=gpu", &error);

  g_assert_null (result);
  g_test_message ("%s", error->message);
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_MEMORY);
  assert_contains (error->message, "other programs that use the GPU");
}

static void
assert_cpu_takes_over (const char *settings, const char *warning)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayResult) result = run (settings, &error);

  g_assert_no_error (error);
  g_assert_true (has_warning (result, warning));
  g_assert_true (has_warning (result, "other programs that use the GPU"));
}

static void
assert_next_run_works (void)
{
  g_autoptr (GError) error = NULL;
  guint n;

  return_memory ();
  takes_midway = FALSE;

  g_autoptr (AssayResult) result = run ("device=auto", &error);
  g_assert_no_error (error);
  g_assert_true (assay_result_get_timings (result, &n)->on_gpu);
  assay_result_get_warnings (result, &n);
  g_assert_cmpuint (n, ==, 0);
}

/* This is the first test, so there is no context yet. */
static void
test_at_start (void)
{
  if (skip_without_gpu ())
    return;
  take_memory ();
  assert_gpu_is_refused ();
  assert_cpu_takes_over ("device=auto", "the GPU did not start");
  assert_next_run_works ();
}

static void
test_between_runs (void)
{
  if (skip_without_gpu ())
    return;

  g_autoptr (AssayResult) earlier = run ("device=gpu", NULL);
  g_assert_nonnull (earlier);
  take_memory ();
  assert_gpu_is_refused ();
  assert_cpu_takes_over ("device=auto", "dropped out");
  assert_next_run_works ();
}

static void
test_midway (void)
{
  if (skip_without_gpu ())
    return;
  takes_midway = TRUE;
  assert_gpu_is_refused ();
  assert_next_run_works ();

  takes_midway = TRUE;
  assert_cpu_takes_over ("device=auto", "began again");
  assert_next_run_works ();

  takes_midway = TRUE;
  assert_cpu_takes_over ("device=auto portable", "dropped out");
  assert_next_run_works ();
}

int
main (int argc, char **argv)
{
  if (argc == 2 && g_str_equal (argv[1], AS_TAKER))
    return be_taker ();

  program = argv[0];
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/gpu-memory/at-start", test_at_start);
  g_test_add_func ("/gpu-memory/between-runs", test_between_runs);
  g_test_add_func ("/gpu-memory/midway", test_midway);
  return g_test_run ();
}
