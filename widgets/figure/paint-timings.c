#include "figure/paint-timings.h"

#include "base/format.h"

#define MARGIN 10
#define GAP 8
#define BAR_HEIGHT 8
#define SHORTEST_BAR 2

/* The most of the width that the devices' names may take. */
#define NAME_SHARE 0.5

static double
measure_line (PangoContext *fonts)
{
  return assay_label_measure (&(AssayLabel){ "0", .small = TRUE }, fonts).y;
}

/* The line under the key: the verdict, or the workers' shares. NULL if there is neither. */
static char *
make_remark (const AssayTimingSummary *summary)
{
  g_autofree char *verdict = assay_timing_summary_dup_verdict (summary);

  if (verdict == NULL)
    return assay_timing_dup_shares (&summary->bars[0].best);

  g_auto (GStrv) phrases = g_strsplit (verdict, "\n", -1);
  return g_strjoinv (" · ", phrases);
}

double
assay_measure_timings (const AssayTimingSummary *summary, PangoContext *fonts)
{
  g_autofree char *remark = make_remark (summary);

  if (summary->n_bars == 0)
    return 0;
  return (summary->n_bars + (remark != NULL ? 2 : 1)) * measure_line (fonts) + MARGIN;
}

/* From `place`, which is at the middle of its height. Gives its width. */
static double
write_text (const AssayPainter *painter, const char *text, AssayPoint place, double room)
{
  const AssayLabel label = { text, .small = TRUE, .max_length = MAX (room, 1) };

  assay_set_colour (painter->cr, painter->theme->text, 1);
  assay_label_paint (&label, painter->fonts, painter->cr, place, (AssayPoint){ 0, 0.5 });
  return assay_label_measure (&label, painter->fonts).x;
}

static void
fill_part (const AssayPainter *painter, int part, AssayPoint place, double length)
{
  assay_set_colour (painter->cr, assay_timing_part_get_colour (part, painter->theme), 1);
  cairo_rectangle (painter->cr, place.x, place.y - BAR_HEIGHT / 2.0, length, BAR_HEIGHT);
  cairo_fill (painter->cr);
}

static void
paint_bar (const AssayPainter *painter, const AssayTimingBar *bar, AssayPoint place, double room)
{
  const AssayText total = assay_format_duration (bar->best.total_seconds);
  const double for_total =
      assay_label_measure (&(AssayLabel){ "00 min 00 s", .small = TRUE }, painter->fonts).x;
  const double longest = MAX (room - for_total - GAP, SHORTEST_BAR);
  double length = 0;

  for (int part = 0; part < ASSAY_N_PARTS; part++)
    length += bar->lengths[part];
  for (int part = 0; part < ASSAY_N_PARTS && length > 0; part++)
    {
      const double own = bar->lengths[part] * MAX (longest, SHORTEST_BAR / length);

      fill_part (painter, part, place, own);
      place.x += own;
    }
  write_text (painter, total.text, (AssayPoint){ place.x + GAP, place.y }, for_total);
}

static void
paint_key (const AssayPainter *painter, const AssayTimingSummary *summary, AssayPoint place,
           double end)
{
  for (int part = 0; part < ASSAY_N_PARTS && place.x + 4 * BAR_HEIGHT < end; part++)
    {
      double seconds = 0;

      for (guint i = 0; i < summary->n_bars; i++)
        seconds += summary->bars[i].seconds[part];
      if (seconds == 0)
        continue;
      fill_part (painter, part, place, BAR_HEIGHT);
      place.x += BAR_HEIGHT + GAP / 2.0;
      place.x +=
          write_text (painter, assay_timing_part_get_name (part), place, end - place.x) + GAP;
    }
}

void
assay_paint_timings (const AssayPainter *painter, const AssayTimingSummary *summary,
                     AssayPoint corner, double width)
{
  const double line = measure_line (painter->fonts), room = width - 2 * MARGIN;
  AssayPoint place = { corner.x + MARGIN, corner.y + line / 2 };
  g_autofree char *remark = make_remark (summary);
  double names = 0;

  for (guint i = 0; i < summary->n_bars; i++)
    {
      g_autofree char *device = assay_timing_describe_device (&summary->bars[i].best);
      const double own = write_text (painter, device, (AssayPoint){ place.x, place.y + i * line },
                                     NAME_SHARE * room);

      names = MAX (names, own + GAP);
    }
  for (guint i = 0; i < summary->n_bars; i++, place.y += line)
    paint_bar (painter, &summary->bars[i], (AssayPoint){ place.x + names, place.y }, room - names);
  paint_key (painter, summary, place, place.x + room);
  if (remark != NULL)
    write_text (painter, remark, (AssayPoint){ place.x, place.y + line }, room);
}
