#include "base/format.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

static AssayText
format_digits (double value, int digits)
{
  AssayText out;
  char format[8];

  g_snprintf (format, sizeof format, "%%.%dg", digits);
  g_ascii_formatd (out.text, sizeof out.text, format, value);
  return out;
}

static AssayText
format_with_unit (double value, const char *unit)
{
  AssayText out = assay_format_rounded (value, 3);

  if (*unit != '\0')
    {
      g_strlcat (out.text, " ", sizeof out.text);
      g_strlcat (out.text, unit, sizeof out.text);
    }
  return out;
}

AssayText
assay_format_rounded (double value, int digits)
{
  if (isnan (value))
    return (AssayText){ "–" };

  /* Whole digits are kept where an exponent would be no shorter. */
  if (fabs (value) >= 1 && fabs (value) < 1e9)
    digits = MAX (digits, (int) log10 (fabs (value) + 0.5) + 1);
  return format_digits (value, digits);
}

AssayText
assay_format_count (guint64 count)
{
  AssayText out = { "" };
  char digits[24];
  const int length = g_snprintf (digits, sizeof digits, "%" G_GUINT64_FORMAT, count);
  /* Translators: at most three bytes, and no point, which is the decimal mark in every language. */
  const char *separator = C_ ("between thousands", ",");

  for (int i = 0; i < length; i++)
    {
      if (i > 0 && (length - i) % 3 == 0)
        g_strlcat (out.text, separator, sizeof out.text);
      g_strlcat (out.text, (const char[]){ digits[i], '\0' }, sizeof out.text);
    }
  return out;
}

AssayText
assay_format_duration (double seconds)
{
  AssayText out;

  if (seconds < 0.9995e-3)
    return format_with_unit (seconds * 1e6, "µs");
  if (seconds < 0.9995)
    return format_with_unit (seconds * 1e3, "ms");
  if (!(seconds >= 99.95))
    return format_with_unit (seconds, "s");

  const gint64 whole = llround (MIN (seconds, 1e15));

  if (whole < 3600)
    g_snprintf (out.text, sizeof out.text, "%d min %d s", (int) whole / 60, (int) whole % 60);
  else
    g_snprintf (out.text, sizeof out.text, "%" G_GINT64_FORMAT " h %d min", whole / 3600,
                (int) (whole % 3600) / 60);
  return out;
}

AssayText
assay_format_magnitude (double value)
{
  static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
  gsize step = 0;

  for (; fabs (value) >= 999.5 && step + 1 < G_N_ELEMENTS (prefixes); step++)
    value /= 1000;
  return format_with_unit (value, prefixes[step]);
}
