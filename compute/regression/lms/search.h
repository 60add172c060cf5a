/* The search, and what it asks of a device. */
#pragma once

#include "engine/round.h"
#include "regression/lms/frontier.h"

typedef struct LmsDevice LmsDevice;

struct LmsDevice
{
  /* Bounds each box, and makes new lists for it if it has windows left. Of the older lists only
   * `waiting`, which it may move, are read again. */
  gboolean (*sift) (LmsDevice *self, const LmsTask *tasks, gsize n, LmsList *const *waiting,
                    gsize n_waiting, LmsVerdict *verdicts, GError **error);

  gboolean (*solve) (LmsDevice *self, const LmsTask *tasks, gsize n, LmsLine *lines,
                     GError **error);

  GDestroyNotify free_indices; /* Or NULL. */
};

typedef enum
{
  LMS_REPORT_NOTHING,
  LMS_REPORT_WORK, /* A unit for each quest. */
  LMS_REPORT_GAP,  /* That, and the bounds of the only one as the job's stage. */
} LmsReport;

/* Searches for all at once. Each takes the path that it would take alone. */
gboolean lms_search (LmsDevice *device, LmsQuest *quests, gsize n, AssayJob *job, LmsReport report,
                     GError **error);

/* cpu.c. On the job's threads if `threaded`; else on the calling one, which may be a worker. */
gboolean lms_search_on_cpu (LmsQuest *quest, AssayJob *job, gboolean threaded, LmsReport report,
                            GError **error);

/* gpu.c */
gboolean lms_search_on_gpu (LmsQuest *quests, gsize n, AssayJob *job, AssayWorker *worker,
                            LmsReport report, GError **error);
