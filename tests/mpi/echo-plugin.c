/* An analysis that takes shares and gives its rows back, and that can be made to go wrong. */
#include <signal.h>
#include <sys/resource.h>

#include "engine/plugin.h"
#include "engine/ranks.h"

enum
{
  MISHAP_ERROR,
  MISHAP_SIGNAL,
  MISHAP_FULL_DISK,
  MISHAP_EXTRA_EXCHANGE,
};

typedef struct
{
  gint64 bad_row;
  int mishap;
  gboolean endless, tell_share;
} Params;

static const AssayChoice mishaps[] = {
  [MISHAP_ERROR] = { "error", "" },
  [MISHAP_SIGNAL] = { "signal", "" },
  [MISHAP_FULL_DISK] = { "full-disk", "" },
  [MISHAP_EXTRA_EXCHANGE] = { "extra-exchange", "" },
  { NULL },
};

static const AssayOption options[] = {
  { "bad-row", "", "The rank that has this row meets the mishap.",
    ASSAY_FIELD (INTEGER, Params, bad_row), .initial = "0", .max = G_MAXINT32 },
  { "mishap", "", "", ASSAY_FIELD (CHOICE, Params, mishap), .initial = "error",
    .choices = mishaps },
  { "endless", "", "Computes until it is cancelled.", ASSAY_FIELD (FLAG, Params, endless) },
  { "tell-share", "", "Gives the rows of this rank.", ASSAY_FIELD (FLAG, Params, tell_share) },
  { NULL },
};

static gboolean
meet_mishap (const Params *params, AssayJob *job, GError **error)
{
  guint64 words[3] = { 0 };

  switch (params->mishap)
    {
    case MISHAP_SIGNAL:
      return raise (SIGTERM) == 0;
    case MISHAP_FULL_DISK:
      return setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 4096, 4096 }) == 0;
    case MISHAP_EXTRA_EXCHANGE:
      return assay_job_add_up (job, words, G_N_ELEMENTS (words), error);
    default:
      return assay_fail (error, ASSAY_ERROR_INPUT, "Row %d is bad.", (int) params->bad_row);
    }
}

static gboolean
run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  const Params *params = call->params;
  const AssayTable *table = call->tables[0];
  const guint n_columns = assay_table_get_n_columns (table);
  const gsize rows = assay_table_get_rows (table);
  g_autofree guint64 *numbers = g_new (guint64, rows);
  guint64 total = rows;

  /* The last column may be one that shaping made. */
  for (gsize row = 0; row < rows; row++)
    {
      numbers[row] =
          assay_column_get_row_number (assay_table_get_column (table, n_columns - 1), row);
      if (numbers[row] == (guint64) params->bad_row && !meet_mishap (params, job, error))
        return FALSE;
    }
  while (params->endless && assay_job_check (job, NULL))
    g_usleep (1000);
  if (!assay_job_check (job, error)
      || (assay_job_has_share (job) && !assay_job_add_up (job, &total, 1, error)))
    return FALSE;

  g_autoptr (AssayTable) echo = assay_table_new ();

  assay_table_add (echo, assay_column_new_counts ("row", g_steal_pointer (&numbers), rows));
  for (guint c = 0; c < n_columns; c++)
    assay_table_add (echo, assay_column_ref (assay_table_get_column (table, c)));
  assay_result_add_count (result, "rows", "Rows", params->tell_share ? rows : total);
  assay_result_add_row_table (result, "echo", "Echo", echo);
  return TRUE;
}

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "echo",
  .title = "Echo",
  .summary = "Gives the rows back",
  .max_inputs = 1,
  .options = options,
  .params_size = sizeof (Params),
  .run = run,
  .takes_shares = TRUE,
};
