/* A declared analysis's units of work, as a round. */
#include <string.h>

#include "api/adapter-private.h"
#include "engine/round.h"

/* Leads each partial. A unit's refusal of the data is raised by the merge, so that it is the
 * earliest unit's whatever the threads do, and so that all ranks pass on to the next group in step.
 */
typedef struct
{
  guint64 refused;
  char reason[504];
} Verdict;

typedef struct
{
  const AssayStudy *study;
  gsize partial_size; /* With the verdict. */
  AssayWorkFunc work;
  AssayMergeFunc merge;
  gpointer data;
} Sharing;

static gboolean
do_unit (const Sharing *self, gsize unit, Verdict *verdict, GError **error)
{
  g_autoptr (GPtrArray) memory = g_ptr_array_new_with_free_func (g_free);
  AssayStudy study = { self->study->plugin, self->study->call, self->study->job, .memory = memory };

  memset (verdict, 0, self->partial_size);
  self->work (&study, self->data, unit, verdict + 1);
  if (g_error_matches (study.failure, ASSAY_ERROR, ASSAY_ERROR_INPUT))
    {
      verdict->refused = TRUE;
      g_strlcpy (verdict->reason, study.failure->message, sizeof verdict->reason);
      g_clear_error (&study.failure);
    }
  if (study.failure != NULL)
    g_propagate_error (error, study.failure);
  return study.failure == NULL;
}

static gboolean
do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Sharing *self = data;

  for (gsize i = 0; i < piece->count; i++)
    if (!do_unit (self, piece->first + i,
                  (Verdict *) ((char *) piece->partials + i * self->partial_size), error))
      return FALSE;
  return TRUE;
}

static gboolean
merge_unit (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  const Sharing *self = data;
  const Verdict *verdict = partial;

  if (verdict->refused)
    {
      g_autofree char *reason = g_utf8_make_valid (verdict->reason, -1);

      return assay_fail (error, ASSAY_ERROR_INPUT, "%s", reason);
    }
  self->merge (self->data, unit, verdict + 1);
  return TRUE;
}

int
assay_study_share_out (AssayStudy *self, const char *stage, size_t units, size_t partial_size,
                       AssayWorkFunc work, AssayMergeFunc merge, void *data)
{
  const gboolean valid = self->result != NULL && stage != NULL && work != NULL && merge != NULL
                         && partial_size <= G_MAXINT32;

  if (!api_study_require (self, valid, __func__, stage) || !assay_study_goes_on (self))
    return FALSE;

  g_autofree char *title = api_study_translate (self, stage);
  Sharing sharing = { self, sizeof (Verdict) + (partial_size + 7) / 8 * 8, work, merge, data };
  const AssayRound round = { .units = units,
                             .work = (double) units,
                             .on_cpu = do_piece,
                             .merge = merge_unit,
                             .partial_size = sharing.partial_size,
                             .data = &sharing,
                             .spread = TRUE };
  GError *error = NULL;

  assay_job_set_stage (self->job, title, round.work);
  return assay_job_run_round (self->job, &round, &error) ? assay_study_goes_on (self)
                                                         : api_study_keep_failure (self, error);
}
