#include "units.h"

#include <glib/gi18n-lib.h>

static Unit
choose (const Unit *units, gsize n, double value)
{
  while (n > 1 && units[n - 1].size > value)
    n--;
  return (Unit){ _ (units[n - 1].name), units[n - 1].size };
}

Unit
units_choose_frequency (double hertz)
{
  static const Unit units[] = { { N_ ("Hz"), 1 },
                                { N_ ("kHz"), 1e3 },
                                { N_ ("MHz"), 1e6 },
                                { N_ ("GHz"), 1e9 },
                                { N_ ("THz"), 1e12 } };

  return choose (units, G_N_ELEMENTS (units), hertz);
}

Unit
units_choose_time (double seconds)
{
  static const Unit units[] = {
    { N_ ("ns"), 1e-9 }, { N_ ("µs"), 1e-6 }, { N_ ("ms"), 1e-3 }, { N_ ("s"), 1 }
  };

  return choose (units, G_N_ELEMENTS (units), seconds);
}

Unit
units_choose_multiple (double value)
{
  if (value >= 1e9)
    return (Unit){ "×10⁹", 1e9 };
  return value >= 1e6 ? (Unit){ "×10⁶", 1e6 } : (Unit){ NULL, 1 };
}
