/* A simulated reflectometer that sweeps four bands at a mirror. In each band the beat follows a
 * line, except where the echo fades and a stray reflection is stronger. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

#define RATE_MHZ 200.0
#define N_FADES 3

/* In counts of the digitiser. */
#define ECHO 600
#define STRAY 260
#define NOISE 45
#define OFFSET_I 310
#define OFFSET_Q (-470)

/* Its middle and half its length are shares of the sweep. */
typedef struct
{
  double middle, reach, stray_mhz;
} Fade;

typedef struct
{
  const char *name;
  gsize rows;
  double first_ghz, last_ghz;
  double first_mhz, last_mhz; /* Of the echo's beat. */
  Fade fades[N_FADES];
} Band;

static const Band bands[] = {
  { "Q", 1200, 42, 54, -48, 22, { { 0.1, 0.05, 68 }, { 0.55, 0.04, -75 }, { 0.92, 0.07, -64 } } },
  { "V", 2000, 51, 75, -32, 30, { { 0.06, 0.06, 74 }, { 0.4, 0.04, 52 }, { 0.85, 0.07, -58 } } },
  { "W", 2200, 75, 110, -14, 46, { { 0.14, 0.07, 81 }, { 0.6, 0.04, -45 }, { 0.94, 0.06, -70 } } },
  { "D", 2200, 110, 138, 40, -28, { { 0.08, 0.06, -66 }, { 0.3, 0.04, -38 }, { 0.8, 0.06, 62 } } },
};

/* One sample, before noise and offset. */
static void
receive (const Band *band, gsize row, double *i, double *q)
{
  const double share = (double) row / (double) (band->rows - 1);
  const double radians_per_mhz = 2 * G_PI * (double) row / RATE_MHZ;
  const double mean_mhz = band->first_mhz + (band->last_mhz - band->first_mhz) * share / 2;
  double echo = ECHO;

  *i = *q = 0;
  for (const Fade *fade = band->fades; fade < band->fades + N_FADES; fade++)
    {
      const double distance = (share - fade->middle) / fade->reach;
      const double stray = STRAY * exp (-distance * distance / 4);

      echo *= 1 - 0.9 * exp (-pow (distance, 4) / 3);
      *i += stray * cos (radians_per_mhz * fade->stray_mhz);
      *q += stray * sin (radians_per_mhz * fade->stray_mhz);
    }
  *i += echo * cos (radians_per_mhz * mean_mhz);
  *q += echo * sin (radians_per_mhz * mean_mhz);
}

static AssayTable *
make_reflectometer (void)
{
  AssayTable *table = assay_table_new ();
  gsize rows = 0, at = 0;

  for (gsize b = 0; b < G_N_ELEMENTS (bands); b++)
    rows += bands[b].rows;

  g_autofree const char **names = g_new (const char *, rows);
  double *probes = g_new (double, rows), *i = g_new (double, rows), *q = g_new (double, rows);

  for (const Band *band = bands; band < bands + G_N_ELEMENTS (bands); band++)
    for (gsize row = 0; row < band->rows; row++, at++)
      {
        const double share = (double) row / (double) (band->rows - 1);
        const double ghz = band->first_ghz + (band->last_ghz - band->first_ghz) * share;

        receive (band, row, &i[at], &q[at]);
        names[at] = band->name;
        probes[at] = round (1e6 * ghz) / 1e6;
        i[at] = round (i[at] + OFFSET_I + NOISE * assay_random_normal (1, at));
        q[at] = round (q[at] + OFFSET_Q + NOISE * assay_random_normal (2, at));
      }

  assay_table_add (table, assay_column_new_texts ("band", names, rows));
  assay_table_add (table, assay_column_new_numbers ("probe_ghz", "GHz", probes, rows));
  assay_table_add (table, assay_column_new_numbers ("I", NULL, i, rows));
  assay_table_add (table, assay_column_new_numbers ("Q", NULL, q, rows));
  return table;
}

const AssayExample examples[] = {
  { "reflectometer", N_ ("Reflectometer Sweep"),
    N_ ("Four simulated bands, with stray peaks where the echo fades"),
    (const char *const[]){ "i", "I", "q", "Q", "probe", "probe_ghz", "group", "band", NULL },
    make_reflectometer },
  { NULL },
};
