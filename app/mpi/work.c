#include "work.h"

#include <glib/gi18n.h>
#include <string.h>

#include "engine/background.h"
#include "engine/result-document.h"
#include "files.h"
#include "parts.h"
#include "shaping/shaping.h"

static gboolean
takes_shares (const Task *task)
{
  return task->plugin->takes_shares && g_strv_length ((char **) task->paths) == 1
         && assay_shaping_suits_shares (task->settings);
}

/* The settings have been checked. */
static guint
count_threads (const Task *task, const AssayRanks *ranks)
{
  const char *given = assay_settings_get (task->settings, "threads");

  return given != NULL ? (guint) g_ascii_strtod (given, NULL)
                       : MAX (assay_devices_get_cpu ()->threads / ranks->node_count, 1);
}

static GPtrArray *
load (Work *self, const Task *task, GError **error)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (get_interruption ());
  g_autoptr (AssayJob) job = assay_job_new (count_threads (task, self->ranks), progress);
  Task own = *task;

  /* Only rank 0 makes the folder, and a share is loaded here. */
  if (self->ranks->rank > 0)
    own.folder = NULL;
  if (takes_shares (task))
    own.paths = task->paths + 1;
  if (!check_same_files (self->ranks, task, job, error))
    return NULL;

  assay_warm_up_for (
      &(AssayRequest){ task->plugin, .settings = task->settings, .ranks = self->ranks },
      task->paths);

  g_autoptr (GPtrArray) inputs = task_load (&own, error);
  if (inputs == NULL || !takes_shares (task))
    return g_steal_pointer (&inputs);

  self->reader = file_reader_new (self->ranks);

  AssayInput *share =
      assay_input_load_share (task->paths[0], task->settings, self->reader, job, error);
  if (share == NULL)
    return NULL;
  g_ptr_array_add (inputs, share);
  return g_steal_pointer (&inputs);
}

/* A table that the result document can hold is made whole. */
static gboolean
collect_parts (Work *self, GError **error)
{
  guint n;
  const AssayNamedTable *tables = assay_result_get_tables (self->result, &n);

  for (guint i = 0; i < n; i++)
    {
      if (!tables[i].per_row)
        continue;

      Part *part = part_new (self->ranks, tables[i].name, tables[i].table, error);
      g_autoptr (AssayTable) whole = NULL;

      if (part == NULL)
        return FALSE;
      g_ptr_array_add (self->parts, part);
      if (part->whole_rows <= ASSAY_DOCUMENT_MOST_ROWS
          && (whole = part_gather (part, self->ranks, error)) == NULL)
        return FALSE;
      assay_result_set_whole_table (self->result, i, whole);
    }
  return TRUE;
}

static gboolean
has_warning (const AssayResult *result, const char *text)
{
  guint n;
  const char *const *warnings = assay_result_get_warnings (result, &n);

  for (guint i = 0; i < n; i++)
    if (g_str_equal (warnings[i], text))
      return TRUE;
  return FALSE;
}

/* Such as that of a GPU which failed on another node. */
static gboolean
collect_warnings (Work *self, GError **error)
{
  guint n;
  const char *const *warnings = assay_result_get_warnings (self->result, &n);
  g_autoptr (GString) mine = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    g_string_append_len (mine, warnings[i], (gssize) strlen (warnings[i]) + 1);

  g_autoptr (GBytes) all = team_concatenate (self->ranks, mine->str, mine->len, error);
  if (all == NULL)
    return FALSE;

  gsize size;
  const char *texts = g_bytes_get_data (all, &size);

  for (gsize at = 0; at < size; at += strlen (texts + at) + 1)
    if (!has_warning (self->result, texts + at))
      assay_result_warn (self->result, "%s", texts + at);
  return TRUE;
}

/* Each rank compared its own rows, and rank 0's verdict must not hide another's. */
static gboolean
check_agreement (const Work *self, GError **error)
{
  const gboolean differ = assay_result_get_agreement (self->result) == ASSAY_DEVICES_DIFFER;
  guint64 differ_on_first = differ && self->ranks->rank == 0;

  return self->ranks->add_up (self->ranks, &differ_on_first, 1, error)
         && (!differ || differ_on_first
             || assay_fail (error, ASSAY_ERROR_DEVICE,
                            _ ("The GPU and the CPU gave different results.")));
}

gboolean
work_compute (Work *self, const Task *task, GError **error)
{
  work_clear (self);
  self->parts = g_ptr_array_new_with_free_func ((GDestroyNotify) part_free);

  g_autoptr (GPtrArray) inputs = load (self, task, error);
  if (inputs == NULL)
    return FALSE;

  AssayRequest request = task_make_request (task, inputs);

  request.ranks = self->ranks;
  request.has_share = self->reader != NULL;
  if (self->ranks->rank > 0)
    request.folder = NULL;

  /* The ranks start together, so that no timing holds the wait for a slower disk. */
  if (!check_same_inputs (self->ranks, request.inputs, request.n_inputs, error)
      || (self->result = wait_for_result (&request, task->quiet, error)) == NULL)
    return FALSE;

  /* Now also the files that options name, and those of a batch. */
  guint n;
  const AssayInput *const *all = assay_result_get_inputs (self->result, &n);

  return check_same_inputs (self->ranks, all, n, error) && check_agreement (self, error)
         && collect_warnings (self, error) && (self->reader == NULL || collect_parts (self, error));
}

void
work_clear (Work *self)
{
  g_clear_pointer (&self->parts, g_ptr_array_unref);
  g_clear_pointer (&self->result, assay_result_unref);
  g_clear_pointer (&self->reader, file_reader_free);
}
