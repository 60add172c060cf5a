#include "engine/placement.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/gpu.h"

/* Reading and hashing this much outlasts a GPU's start, so little is lost if it then stays idle. */
#define BYTES_THAT_HIDE_A_START ((guint64) 512 << 20)

static gboolean
parse_gpu_list (AssayPlacement *self, const char *list)
{
  g_auto (GStrv) words = g_strsplit (list, ",", -1);

  for (self->n_gpus = 0; words[self->n_gpus] != NULL; self->n_gpus++)
    {
      guint64 index;

      if (self->n_gpus == ASSAY_MAX_GPUS
          || !g_ascii_string_to_unsigned (words[self->n_gpus], 10, 0, G_MAXINT, &index, NULL))
        return FALSE;
      self->gpus[self->n_gpus] = (int) index;
    }
  return self->n_gpus > 0;
}

gboolean
assay_placement_parse (AssayPlacement *self, const char *text, AssayDeviceChoice *choice,
                       GError **error)
{
  static const char *const names[] = {
    [ASSAY_DEVICE_AUTO] = "auto",     [ASSAY_DEVICE_CPU] = "cpu",
    [ASSAY_DEVICE_GPU] = "gpu",       [ASSAY_DEVICE_COMPARE] = "compare",
    [ASSAY_DEVICE_HYBRID] = "hybrid",
  };

  for (*choice = 0; *choice < G_N_ELEMENTS (names); ++*choice)
    if (g_ascii_strcasecmp (text, names[*choice]) == 0)
      return TRUE;

  *choice = ASSAY_DEVICE_GPU;
  return (g_str_has_prefix (text, "gpu:") && parse_gpu_list (self, text + strlen ("gpu:")))
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        _ ("--device must be auto, cpu, gpu, gpu:N, hybrid or compare, not “%s”."),
                        text);
}

const AssayGpuInfo *
assay_placement_find_gpu (int index)
{
  const AssayGpus *gpus = assay_devices_get_gpus ();

  for (guint i = 0; i < gpus->n; i++)
    if (gpus->items[i].index == index)
      return &gpus->items[i];
  return NULL;
}

guint
assay_placement_count_cores (const AssayPlacement *self)
{
  const guint allowed = assay_devices_get_cpu ()->threads;

  if (self->ranks == NULL || self->ranks->node_count <= 1)
    return allowed;

  /* A launcher may have bound each rank to cores of its own, to a socket, or not at all. */
  const long part = sysconf (_SC_NPROCESSORS_ONLN) / self->ranks->node_count;
  return (guint) CLAMP (part, 1, (long) allowed);
}

void
assay_placement_set_ranks (AssayPlacement *self, AssayRanks *ranks, gboolean has_share)
{
  self->ranks = ranks;
  self->has_share = has_share;
  if (self->threads == 0)
    self->threads = assay_placement_count_cores (self);
}

gboolean
assay_placement_should_start_early (const AssayPlugin *plugin, AssayDeviceChoice choice,
                                    const char *const *paths)
{
  guint64 bytes = 0;
  struct stat status;

  if (choice != ASSAY_DEVICE_AUTO)
    return choice != ASSAY_DEVICE_CPU;

  for (; *paths != NULL; paths++)
    if (stat (*paths, &status) == 0)
      bytes += status.st_size;
  return plugin->estimate != NULL && bytes >= BYTES_THAT_HIDE_A_START;
}

static void
take_turn (AssayPlacement *self)
{
  const guint turn = self->ranks->node_rank, ranks = self->ranks->node_count, n = self->n_gpus;

  self->gpu_sharers = (ranks + n - 1) / n;
  self->n_gpus = 0;
  for (guint i = turn % n; i < n; i += ranks)
    self->gpus[self->n_gpus++] = self->gpus[i];
}

gboolean
assay_placement_start_gpus (AssayPlacement *self, GError **error)
{
  const AssayGpus *gpus = assay_devices_get_gpus ();

  /* A GPU that is told to fail at once need not be there, so that any machine can test that. */
  if (gpus->n == 0 && g_strcmp0 (g_getenv ("ASSAY_FAIL_GPU"), "0") == 0)
    {
      self->gpus[0] = 0;
      self->n_gpus = 1;
      return TRUE;
    }
  if (gpus->n == 0)
    return assay_fail (error, ASSAY_ERROR_DEVICE,
                       _ ("There is no usable GPU. %s Set --device to cpu to run without one."),
                       gpus->why_none);

  if (self->n_gpus == 0)
    for (; self->n_gpus < gpus->n; self->n_gpus++)
      self->gpus[self->n_gpus] = gpus->items[self->n_gpus].index;
  if (self->ranks != NULL && self->ranks->node_count > 1)
    take_turn (self);

  for (guint i = 0; i < self->n_gpus; i++)
    {
      if (assay_placement_find_gpu (self->gpus[i]) == NULL)
        return assay_fail (error, ASSAY_ERROR_DEVICE,
                           _ ("--device names GPU %d, which is absent or too old. "
                              "“assay-cli devices” lists the usable ones."),
                           self->gpus[i]);
      if (!assay_gpu_start (self->gpus[i], error))
        return FALSE;
    }
  return TRUE;
}
