#include "figure/tick-labels.h"

#include <string.h>

#include "base/format.h"

#define MINUS "−"

static int
decade_of (double value)
{
  return (int) floor (log10 (fabs (value)) + 1e-13);
}

/* -1234.5 as "−1,234.50" */
static void
write_fixed (AssayTick *tick, double value, int decimals)
{
  char format[16];
  char digits[48];

  g_snprintf (format, sizeof format, "%%.%df", CLAMP (decimals, 0, 20));
  g_ascii_formatd (digits, sizeof digits, format, fabs (value));

  const gboolean negative = value < 0 && strpbrk (digits, "123456789") != NULL;
  char *fraction;
  const guint64 whole = g_ascii_strtoull (digits, &fraction, 10);

  g_snprintf (tick->text, sizeof tick->text, "%s%s%s", negative ? MINUS : "",
              assay_format_count (whole).text, fraction);
}

static void
append_power (AssayTick *tick, const char *base, int exponent)
{
  tick->exponent_start = g_strlcat (tick->text, base, sizeof tick->text);
  g_strlcat (tick->text, exponent < 0 ? MINUS : "", sizeof tick->text);
  g_strlcat (tick->text, assay_format_count (ABS (exponent)).text, sizeof tick->text);
}

double
assay_round_step (double least)
{
  const double power = pow (10, decade_of (least));
  const double multiple = least / power * (1 - 1e-9);

  return power * (multiple <= 1 ? 1 : multiple <= 2 ? 2 : multiple <= 5 ? 5 : 10);
}

double
assay_ticks_fill_linear (AssayTicks *self, AssayInterval values, double least)
{
  const double step = assay_round_step (least);
  const double first = ceil (values.min / step - 1e-9);
  const int step_decade = decade_of (step);
  const int decade = decade_of (MAX (fabs (values.min), fabs (values.max)));

  /* A power of ten pays only where it saves many zeros. */
  const gboolean with_power = decade < -4 || decade > 14 || (decade > 6 && step_decade > 4);

  self->n = 0;
  while (self->n < ASSAY_MAX_TICKS && first + self->n <= values.max / step + 1e-9)
    {
      AssayTick *tick = &self->ticks[self->n];

      *tick = (AssayTick){ .value = (first + self->n) * step };
      if (tick->value == 0)
        write_fixed (tick, 0, 0);
      else if (with_power)
        {
          write_fixed (tick, tick->value / pow (10, decade), decade - step_decade);
          append_power (tick, "×10", decade);
        }
      else
        write_fixed (tick, tick->value, -step_decade);
      self->n++;
    }
  return step;
}

double
assay_wrap (double value, double period)
{
  return period > 0 ? value - period * floor (value / period + 1e-12) : value;
}

double
assay_ticks_fill_periodic (AssayTicks *self, AssayInterval values, double least, double period)
{
  static const int parts[] = { 12, 6, 4, 2, 1 };
  double step = assay_round_step (least);

  for (gsize i = 0; i < G_N_ELEMENTS (parts) && step > period / 18; i++)
    if (period / parts[i] >= least)
      {
        step = period / parts[i];
        break;
      }

  const double first = ceil (values.min / step - 1e-9);

  for (self->n = 0; self->n < ASSAY_MAX_TICKS && first + self->n <= values.max / step + 1e-9;
       self->n++)
    {
      AssayTick *tick = &self->ticks[self->n];

      *tick = (AssayTick){ .value = (first + self->n) * step };
      write_fixed (tick, assay_wrap (tick->value, period), -decade_of (step));
    }
  return step;
}

double
assay_ticks_fill_log (AssayTicks *self, AssayInterval decades, double least)
{
  static const int multiples[] = { 1, 2, 5 };
  const gboolean subdivided = least <= 0.3;
  const int stride = (int) assay_round_step (MAX (least, 1));
  const gboolean with_power = decades.min <= -4 || decades.max >= 5;

  self->n = 0;
  self->decades = stride == 1;
  for (int decade = (int) floor (decades.min / stride) * stride; decade <= decades.max;
       decade += stride)
    for (int i = 0; i < (subdivided ? 3 : 1) && self->n < ASSAY_MAX_TICKS; i++)
      {
        const double measure = decade + log10 (multiples[i]);
        AssayTick *tick = &self->ticks[self->n];

        if (measure < decades.min - 1e-9 || measure > decades.max + 1e-9 || measure > 308.2)
          continue;

        *tick = (AssayTick){ .value = multiples[i] * pow (10, decade) };
        if (!with_power)
          write_fixed (tick, tick->value, -decade);
        else if (i == 0)
          append_power (tick, "10", decade);
        else
          {
            write_fixed (tick, multiples[i], 0);
            append_power (tick, "×10", decade);
          }
        self->n++;
      }
  return subdivided ? 0.3 : stride;
}

char *
assay_format_number_at (double value, double resolution)
{
  AssayTick tick;

  if (value == 0 || !isfinite (value) || !(resolution > 0))
    return g_strdup (assay_format_rounded (value, 6).text);

  const int decade = decade_of (value);
  const int last_decade = MAX (decade_of (resolution), decade - 14);

  if (decade > 14 || last_decade < -12)
    return g_strdup (assay_format_rounded (value, MAX (decade - last_decade + 1, 1)).text);

  write_fixed (&tick, value, -last_decade);
  if (last_decade < 0)
    {
      char *end = tick.text + strlen (tick.text) - 1;

      while (*end == '0')
        end--;
      end[*end == '.' ? 0 : 1] = '\0';
    }
  return g_strdup (tick.text);
}
