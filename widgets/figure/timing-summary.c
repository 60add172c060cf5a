#include "figure/timing-summary.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"

static const struct
{
  const char *name;
  guint colour;
} parts[ASSAY_N_PARTS] = {
  [ASSAY_PHASE_UPLOAD] = { N_ ("Upload"), 4 },
  [ASSAY_PHASE_COMPUTE] = { N_ ("Compute"), 0 },
  [ASSAY_PHASE_DOWNLOAD] = { N_ ("Download"), 2 },
  [ASSAY_PART_HOST] = { N_ ("Host") },
};

const char *
assay_timing_part_get_name (int part)
{
  return _ (parts[part].name);
}

AssayColour
assay_timing_part_get_colour (int part, const AssayTheme *theme)
{
  return part == ASSAY_PART_HOST ? theme->frame
                                 : assay_theme_get_series (theme, parts[part].colour);
}

char *
assay_timing_describe_device (const AssayTiming *timing)
{
  if (timing->on_gpu)
    return g_strdup (timing->name);

  /* The threads come first, so a long name is what gets cut short. */
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u thread · %s", "%u threads · %s", timing->threads),
      timing->threads, timing->name);
}

static void
divide_bar (AssayTimingBar *bar, double longest)
{
  const double total = bar->best.total_seconds;
  double in_phases = 0;

  for (int i = 0; i < ASSAY_N_PHASES; i++)
    {
      bar->seconds[i] = bar->best.phase_seconds[i];
      in_phases += bar->seconds[i];
    }
  bar->seconds[ASSAY_PART_HOST] = MAX (total - in_phases, 0);

  for (int i = 0; i < ASSAY_N_PARTS && total > 0; i++)
    bar->lengths[i] = bar->seconds[i] / MAX (in_phases, total) * total / longest;
}

AssayTimingSummary
assay_timing_summarise (const AssayTiming *timings, guint n, AssayAgreement agreement)
{
  AssayTimingSummary self = { .agreement = agreement };
  double longest = 0;

  for (int on_gpu = TRUE; on_gpu >= FALSE; on_gpu--)
    {
      AssayTimingBar *bar = &self.bars[self.n_bars];

      for (guint i = 0; i < n; i++)
        {
          if (!timings[i].on_gpu != !on_gpu)
            continue;
          if (bar->repeats == 0 || timings[i].total_seconds < bar->best.total_seconds)
            bar->best = timings[i];
          bar->repeats++;
        }
      self.n_bars += bar->repeats > 0;
      longest = MAX (longest, bar->best.total_seconds);
    }

  for (guint i = 0; i < self.n_bars; i++)
    divide_bar (&self.bars[i], longest);
  return self;
}

static char *
describe_speed_up (double gpu_seconds, double cpu_seconds)
{
  const double ratio = MAX (gpu_seconds, cpu_seconds) / MIN (gpu_seconds, cpu_seconds);

  if (!(ratio >= 1.05) || MIN (gpu_seconds, cpu_seconds) <= 0)
    return g_strdup (_ ("Equally fast"));
  return g_strdup_printf (gpu_seconds < cpu_seconds ? _ ("GPU %s× faster") : _ ("CPU %s× faster"),
                          assay_format_rounded (ratio, 2).text);
}

char *
assay_timing_summary_dup_verdict (const AssayTimingSummary *self)
{
  if (self->n_bars < 2)
    return NULL;

  g_autofree char *speed_up =
      describe_speed_up (self->bars[0].best.total_seconds, self->bars[1].best.total_seconds);

  if (self->agreement == ASSAY_NOT_COMPARED)
    return g_steal_pointer (&speed_up);

  return g_strconcat (
      speed_up, "\n",
      self->agreement == ASSAY_DEVICES_AGREE ? _ ("Same result") : _ ("Results differ"), NULL);
}

char *
assay_timing_dup_rate (const AssayTiming *timing)
{
  if (!(timing->size > 0 && timing->total_seconds > 0))
    return g_strdup ("");

  /* Translators: work per second, such as "3.1 G cells/s". */
  return g_strdup_printf (_ ("%s %s/s"),
                          assay_format_magnitude (timing->size / timing->total_seconds).text,
                          timing->size_unit);
}
