/* The search, and what it asks of a device. */
#pragma once

#include "engine/round.h"
#include "regression/lms/cloud.h"

typedef struct LmsDevice LmsDevice;

struct LmsDevice
{
  gboolean (*bound) (LmsDevice *self, const LmsTask *tasks, gsize n, LmsVerdict *verdicts,
                     GError **error);

  /* Replaces each task's lists by new ones for its box. Of the older lists only `waiting`, which it
   * may move, are read again. */
  gboolean (*filter) (LmsDevice *self, LmsTask *tasks, gsize n, LmsList *const *waiting,
                      gsize n_waiting, GError **error);

  gboolean (*solve) (LmsDevice *self, const LmsTask *tasks, gsize n, LmsLine *lines,
                     GError **error);

  GDestroyNotify free_indices; /* Or NULL. */
};

/* A cloud with its points where the device can read them. */
typedef struct
{
  const LmsCloud *cloud;
  const LmsPoint *points;
  const uint32_t *weights;
  LmsLine answer;
} LmsQuest;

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
