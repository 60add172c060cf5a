#include "figure/ticks.h"

#include <string.h>

#include "figure/theme.h"
#include "figure/tick-labels.h"

/* In pixels: the closest that ticks look good, and the least room between labels. */
#define SPACING_ACROSS 56
#define SPACING_UP 34
#define LABEL_GAP_ACROSS 12
#define LABEL_GAP_UP 3
#define NAME_LEADING 2
#define SMALLEST_NAME 10

/* A log axis this long has at least two ticks at 1, 2 and 5. */
#define LEAST_DECADES 0.8

AssayLabel
assay_tick_get_label (const AssayTick *tick, gboolean vertical)
{
  return (AssayLabel){
    .text = tick->text,
    .exponent_start = tick->exponent_start,
    .small = TRUE,
    .alignment = vertical ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_CENTER,
    .upright = tick->upright,
    .max_length = tick->max_length,
    .max_lines = tick->max_lines,
    .keeps_end = TRUE,
  };
}

static double
label_length (const AssayTick *tick, const AssayRuler *ruler)
{
  return ruler->vertical ? tick->label_size.y : tick->label_size.x;
}

static void
place_tick (AssayTick *tick, const AssayRuler *ruler, double fraction)
{
  const AssayLabel label = assay_tick_get_label (tick, ruler->vertical);

  tick->label_size = assay_label_measure (&label, ruler->fonts);
  tick->place = assay_orient (fraction, ruler->axis->reversed) * ruler->length;

  const double inset =
      MIN (label_length (tick, ruler) / 2 - ASSAY_TICK_OVERHANG, ruler->length / 2);

  tick->label_place = MAX (MIN (tick->place, ruler->length - ruler->end_clearance - inset), inset);
}

static gboolean
are_apart (const AssayTick *low, const AssayTick *high, const AssayRuler *ruler)
{
  const double needed = (label_length (low, ruler) + label_length (high, ruler)) / 2;

  const double gap = ruler->vertical ? LABEL_GAP_UP : LABEL_GAP_ACROSS;

  /* The lines of names bring their own spacing. */
  const gboolean stacked = ruler->axis->names != NULL && (ruler->vertical || low->upright);

  return fabs (high->label_place - low->label_place) >= needed + (stacked ? -NAME_LEADING : gap);
}

static gboolean
labels_fit (const AssayTicks *self, const AssayRuler *ruler)
{
  for (guint i = 1; i < self->n; i++)
    if (!are_apart (&self->ticks[i - 1], &self->ticks[i], ruler))
      return FALSE;
  return TRUE;
}

static void
drop_crowded (AssayTicks *self, const AssayRuler *ruler)
{
  guint kept = MIN (self->n, 1);

  for (guint i = 1; i < self->n; i++)
    if (are_apart (&self->ticks[kept - 1], &self->ticks[i], ruler))
      self->ticks[kept++] = self->ticks[i];
  self->n = kept;
}

static void
drop_fractions (AssayTicks *self)
{
  guint kept = 0;

  for (guint i = 0; i < self->n; i++)
    if (self->ticks[i].value >= 1)
      self->ticks[kept++] = self->ticks[i];
  self->n = kept;
}

/* Steps are in the ruler's measure, except that a short log axis is divided evenly. */
static double
fill (AssayTicks *self, const AssayRuler *ruler, double least)
{
  const AssayAxis *axis = ruler->axis;
  const gboolean is_log = axis->scale == ASSAY_SCALE_LOG;
  const double span = assay_range_span (ruler->range);
  double step;

  self->decades = FALSE;
  if (is_log && span >= LEAST_DECADES)
    {
      step = assay_ticks_fill_log (self, ruler->range, least);
      if (axis->whole)
        drop_fractions (self);
    }
  else if (axis->scale == ASSAY_SCALE_TIME && assay_is_calendar_range (ruler->range) && span > 2e-3)
    step = assay_ticks_fill_time (self, ruler->range, least);
  else if (axis->period > 0)
    step = assay_ticks_fill_periodic (self, ruler->range, least, axis->period);
  else
    {
      const AssayInterval values = {
        assay_unmeasure (ruler->range.min, is_log),
        MIN (assay_unmeasure (ruler->range.max, is_log), G_MAXDOUBLE),
      };
      const double stretch = assay_range_span (values) / span;
      const double finest = axis->whole ? 1 : 1e-305;

      step = assay_ticks_fill_linear (self, values, fmax (least * stretch, finest)) / stretch;
    }

  for (guint i = 0; i < self->n; i++)
    place_tick (&self->ticks[i], ruler,
                assay_range_fraction (ruler->range, assay_measure (self->ticks[i].value, is_log)));
  return step;
}

/* A name too long for the tick loses its middle. */
static void
write_name (AssayTick *tick, const char *name)
{
  const gsize length = strlen (name), half = sizeof tick->text / 2 - 4;

  if (length < sizeof tick->text)
    {
      g_strlcpy (tick->text, name, sizeof tick->text);
      return;
    }

  g_autofree char *valid = g_utf8_make_valid (name, -1);
  const char *head_end = g_utf8_find_prev_char (valid, valid + half);
  const char *tail = g_utf8_find_next_char (valid + strlen (valid) - half, NULL);

  g_snprintf (tick->text, sizeof tick->text, "%.*s…%s", (int) (head_end - valid), valid, tail);
}

/* Every `stride`th name in view, each wrapped into its share of the axis. FALSE if they lie along
 * it and would lose words there. */
static gboolean
fill_names (AssayTicks *self, const AssayRuler *ruler, gsize stride, gboolean upright)
{
  const AssayColumn *names = ruler->axis->names;
  const double last = MIN (ruler->range.max, assay_column_get_rows (names));
  const gsize first = (gsize) ceil (MAX (ruler->range.min - 1, 0) / stride) * stride + 1;
  const double share = ruler->length * MIN (stride / assay_range_span (ruler->range), 1);
  const double line = assay_label_measure (&(AssayLabel){ "0", .small = TRUE }, ruler->fonts).y;
  const gboolean lie_along = !ruler->vertical && !upright;
  const double length = MAX (lie_along ? share - LABEL_GAP_ACROSS - 1 : ruler->name_room, 1);
  const int lines = (int) ((lie_along ? ruler->name_room : share) / line);

  self->n = 0;
  for (gsize place = first; place <= last && self->n < ASSAY_MAX_TICKS; place += stride)
    {
      AssayTick *tick = &self->ticks[self->n++];
      g_autofree char *name = assay_column_format_cell (names, place - 1);

      *tick = (AssayTick){ place, .upright = upright, .max_length = length, .max_lines = lines };
      write_name (tick, name);
      place_tick (tick, ruler, assay_range_fraction (ruler->range, place));

      const AssayLabel label = assay_tick_get_label (tick, ruler->vertical);

      if (lie_along && !assay_label_wraps_well (&label, ruler->fonts))
        return FALSE;
    }
  return TRUE;
}

/* Names are wrapped, and then turned upright, before any is left out. */
static void
choose_names (AssayTicks *self, const AssayRuler *ruler)
{
  const double span = assay_range_span (ruler->range);
  const double most = CLAMP (ruler->length / SMALLEST_NAME, 1, ASSAY_MAX_TICKS);
  gsize stride = (gsize) ceil (span / most);

  self->decades = FALSE;
  for (;; stride += 1 + stride / 4)
    for (gboolean upright = FALSE; upright <= !ruler->vertical; upright++)
      if (fill_names (self, ruler, stride, upright) && labels_fit (self, ruler))
        return;
}

static void
choose_numbers (AssayTicks *self, const AssayRuler *ruler)
{
  const double spacing = ruler->vertical ? SPACING_UP : SPACING_ACROSS;
  const double span = assay_range_span (ruler->range);
  double step = fill (self, ruler, span / CLAMP (ruler->length / spacing, 5, 12));

  while (!labels_fit (self, ruler))
    {
      AssayTicks coarser;

      step = fill (&coarser, ruler, step * 1.01);

      /* One tick gives no scale, so thin these out instead. */
      if (coarser.n < 2)
        drop_crowded (self, ruler);
      else
        *self = coarser;
    }
}

void
assay_ticks_choose (AssayTicks *self, const AssayRuler *ruler)
{
  if (ruler->axis->hidden)
    self->n = self->decades = 0;
  else if (ruler->axis->names != NULL)
    choose_names (self, ruler);
  else
    choose_numbers (self, ruler);
}

void
assay_ticks_choose_for_palette (AssayTicks *self, const AssayRasterInfo *info, double length,
                                PangoContext *fonts)
{
  static const double lifted_shares[] = { 0, 0.01, 0.05, 0.1, 0.25, 0.5, 1 };
  static const AssayAxis plain = { .scale = ASSAY_SCALE_LINEAR };
  const AssayRuler ruler = { &plain, { info->low, info->high }, length, TRUE, fonts };
  const double span = assay_range_span (ruler.range);

  self->n = 0;
  self->decades = FALSE;
  if (!(span > 0 && isfinite (span)))
    return;
  if (info->palette != ASSAY_PALETTE_INK)
    {
      assay_ticks_choose (self, &ruler);
      return;
    }

  for (; self->n < G_N_ELEMENTS (lifted_shares); self->n++)
    {
      AssayTick *tick = &self->ticks[self->n];
      const double value = assay_range_at (ruler.range, lifted_shares[self->n]);
      g_autofree char *text = assay_format_number_at (value, span / 1000);

      *tick = (AssayTick){ .value = value };
      g_strlcpy (tick->text, text, sizeof tick->text);
      place_tick (tick, &ruler, assay_palette_position (info, value));
    }
  drop_crowded (self, &ruler);
}

AssayPoint
assay_ticks_get_label_size (const AssayTicks *self)
{
  AssayPoint size = { 0, 0 };

  for (guint i = 0; i < self->n; i++)
    {
      size.x = MAX (size.x, self->ticks[i].label_size.x);
      size.y = MAX (size.y, self->ticks[i].label_size.y);
    }
  return size;
}
