#include "angles.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

const AngleUnitInfo angle_units[N_UNITS] = {
  [UNIT_DEGREES] = { "deg", N_ ("degrees"), 180, WORDS ("deg", "degree", "degrees", "degs", "°") },
  [UNIT_RADIANS] = { "rad", N_ ("radians"), G_PI, WORDS ("rad", "radian", "radians") },
  [UNIT_HOURS] = { "h", N_ ("hours"), 12, WORDS ("h", "hr", "hrs", "hour", "hours", "hourangle") },
  [UNIT_ARCMIN] = { "arcmin", N_ ("arcminutes"), 10800, WORDS ("arcmin") },
  [UNIT_ARCSEC] = { "arcsec", N_ ("arcseconds"), 648000, WORDS ("arcsec") },
  [UNIT_MAS] = { "mas", N_ ("milliarcseconds"), 648e6, WORDS ("mas") },
};

gboolean
angle_unit_parse (const char *text, AngleUnit *unit)
{
  g_autofree char *word = g_strstrip (g_ascii_strdown (text, -1));

  for (AngleUnit u = 0; u < N_UNITS; u++)
    if (g_strv_contains (angle_units[u].spellings, word))
      {
        *unit = u;
        return TRUE;
      }
  return FALSE;
}

static gboolean
skip (const char **text, const char *word)
{
  const gboolean found = strncmp (*text, word, strlen (word)) == 0;

  *text += found ? strlen (word) : 0;
  return found;
}

/* Digits, perhaps with a fraction. NaN if there are none. */
static double
read_part (const char **text, gboolean *has_fraction)
{
  const char *at = *text;
  double digits = 0, scale = 1;

  if (!g_ascii_isdigit (*at))
    return NAN;
  while (g_ascii_isdigit (*at))
    digits = 10 * digits + (*at++ - '0');
  *has_fraction = skip (&at, ".");
  for (; g_ascii_isdigit (*at); at++)
    if (scale < 1e18)
      {
        digits = 10 * digits + (*at - '0');
        scale *= 10;
      }
  *text = at;
  return digits / scale;
}

double
angle_parse_sexagesimal (const char *text)
{
  static const char *const marks[3][5] = {
    { ":", "h", "d", "°" },
    { ":", "m", "'", "′" },
    { "s", "\"", "″" },
  };
  double parts[3] = { 0 };
  gboolean has_fraction = FALSE;
  int n = 0;

  text += strspn (text, " ");

  const gboolean negative = skip (&text, "-") || skip (&text, "−");
  if (!negative)
    skip (&text, "+");

  for (; n < 3 && *text != '\0' && !has_fraction; n++)
    {
      const char *const *mark = marks[n];

      parts[n] = read_part (&text, &has_fraction);
      while (*mark != NULL && !skip (&text, *mark))
        mark++;
      text += strspn (text, " ");
    }

  /* Programs that round leave 60 seconds, or minutes. */
  if (n < 2 || *text != '\0' || parts[1] > 60 || parts[2] > 60)
    return NAN;
  return (negative ? -1 : 1) * (parts[0] + (parts[1] + parts[2] / 60) / 60);
}
