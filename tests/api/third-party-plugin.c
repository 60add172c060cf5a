/* An analysis that Assay does not know, and that shows what a binding hands it. */
#include "engine/plugin.h"

typedef struct
{
  gboolean for_ever;
  guint64 count;
} Params;

static const AssayOption options[] = {
  { "for-ever", "For Ever", "Runs until it is cancelled.", ASSAY_FIELD (FLAG, Params, for_ever) },
  { "count", "Count", "Gives 100% of this {back}.", ASSAY_FIELD (SEED, Params, count),
    .initial = "7" },
  { NULL },
};

static gboolean
run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  const Params *params = call->params;
  const AssayTable *table = call->tables[0];
  const AssayColumn *last = assay_table_get_column (table, assay_table_get_n_columns (table) - 1);

  for (; params->for_ever; g_usleep (1000))
    if (!assay_job_check (job, error))
      return FALSE;

  assay_result_add_count (result, "count", "Count", params->count);
  assay_result_add_count (result, "address", NULL, (guintptr) assay_column_peek (last));
  assay_result_add_table (result, "seen", "Seen", table);
  return TRUE;
}

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "third-party",
  .title = "Third Party",
  .max_inputs = 1,
  .options = options,
  .params_size = sizeof (Params),
  .run = run,
};
