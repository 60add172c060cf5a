/* Balloons over a mountain lake at dusk: smooth shades, sharp edges between strong colours, and
 * ropes and ripples as fine as a pixel, all under impulse noise. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "median/noise.h"
#include "study.h"

#define WIDTH 960
#define HEIGHT 640
#define SHORE 470.0
#define NOISE_SHARE 0.06

/* Samples along each side of a pixel. */
#define GRAIN 2

#define N_RIDGES 4
#define GORES 12

typedef struct
{
  double red, green, blue;
} Colour;

typedef struct
{
  double x, y, radius;
  Colour stripes[3];
} Balloon;

static const Balloon balloons[] = {
  { 560, 235, 26, { { 250, 245, 235 }, { 130, 70, 180 }, { 240, 120, 170 } } },
  { 790, 130, 56, { { 20, 150, 160 }, { 250, 245, 230 }, { 30, 70, 150 } } },
  { 270, 165, 112, { { 225, 45, 50 }, { 255, 200, 40 }, { 30, 110, 200 } } },
};

static Colour
mix (Colour from, Colour to, double share)
{
  share = CLAMP (share, 0, 1);
  return (Colour){ from.red + share * (to.red - from.red),
                   from.green + share * (to.green - from.green),
                   from.blue + share * (to.blue - from.blue) };
}

/* A jagged line between -1 and 1. */
static double
wander (guint64 seed, double x, int octaves)
{
  double sum = 0;

  for (int octave = 0; octave < octaves; octave++)
    {
      const double at = ldexp (x, octave), share = at - floor (at);
      const guint64 knot = (guint64) at + ((guint64) octave << 20);

      sum += ldexp ((1 - share) * assay_random_uniform (seed, knot)
                        + share * assay_random_uniform (seed, knot + 1) - 0.5,
                    -octave);
    }
  return sum;
}

/* The nearest ridge is a row of firs. */
static double
find_ridge (int ridge, double x)
{
  static const double heights[N_RIDGES] = { 105, 70, 38, 8 },
                      swings[N_RIDGES] = { 110, 75, 45, 12 };
  const double top = SHORE - heights[ridge] + swings[ridge] * wander (ridge + 11, x / 170, 6);
  const double fir = 8 + 18 * assay_random_uniform (5, (guint64) (x / 9));

  return ridge < N_RIDGES - 1 ? top : top - fir * (1 - fabs (fmod (x, 9) / 4.5 - 1));
}

static Colour
paint_land (double x, double y, const double *ridges)
{
  static const Colour slopes[N_RIDGES] = {
    { 150, 105, 150 }, { 98, 76, 130 }, { 52, 56, 98 }, { 16, 34, 48 }
  };
  const double from_sun = sqrt ((x - 660) * (x - 660) + (y - 335) * (y - 335));

  for (int ridge = N_RIDGES - 1; ridge >= 0; ridge--)
    if (y > ridges[ridge])
      return mix (slopes[ridge], (Colour){ 235, 160, 150 },
                  ridge < N_RIDGES - 1 ? (y - ridges[ridge]) / 230 : 0);
  if (from_sun < 38)
    return (Colour){ 255, 246, 215 };

  const Colour high = mix ((Colour){ 36, 70, 140 }, (Colour){ 190, 140, 175 }, y / 260);
  const Colour sky = mix (high, (Colour){ 255, 185, 120 }, (y - 190) / 170);
  return mix (sky, (Colour){ 255, 228, 160 }, 1 / (1 + from_sun * from_sun / 9000));
}

static Colour
paint_lake (double x, double y, const double *ridges)
{
  const double depth = y - SHORE, wave = 420 * log1p (depth / 160);
  const double ripple = sin (wave + 2.5 * sin (x / 37 + wave / 5));
  const Colour mirrored = paint_land (x, SHORE - 1.15 * depth + ripple * depth / 22, ridges);

  return mix (mirrored, (Colour){ 20, 50, 95 }, 0.22 + depth / 650 + 0.05 * ripple);
}

/* `u` runs across the envelope from -1 to 1, and `v` down from its centre in radii. */
static Colour
paint_envelope (const Balloon *balloon, double u, double v)
{
  const double gore = (asin (u) / M_PI + 0.5) * GORES;
  const double zigzag = v + 0.16 * fabs (fmod (gore, 1) - 0.5);
  const int band = zigzag > 0.2 && zigzag < 0.5 ? 2 : (int) gore % 2;
  const Colour lit = mix (balloon->stripes[band], (Colour){ 255, 235, 190 }, 0.3 * u * u * u);

  return mix (lit, (Colour){ 35, 25, 70 },
              0.2 - 0.33 * u + 0.1 * v + (fmod (gore, 1) < 0.07 ? 0.25 : 0));
}

static Colour
paint_balloon (const Balloon *balloon, double x, double y, Colour behind)
{
  const double u = (x - balloon->x) / balloon->radius, v = (y - balloon->y) / balloon->radius;

  if (fabs (u) >= 1 || v <= -1 || v > 1.75)
    return behind;
  if (v < 1.3)
    {
      /* A sphere, which goes on along its tangent as a cone. */
      const double half = v < 0.6 ? sqrt (1 - v * v) : 0.8 - 0.85 * (v - 0.6);

      return fabs (u) < half ? paint_envelope (balloon, u / half, v) : behind;
    }
  if (v > 1.56)
    return fabs (u) < 0.12 ? mix ((Colour){ 150, 95, 45 }, (Colour){ 75, 42, 25 },
                                  ((int) (x / 3) + (int) (y / 2)) % 2)
                           : behind;

  const double rope = 0.2 - 0.35 * (v - 1.3);
  const double off = MIN (fabs (fabs (u) - rope), fabs (fabs (u) - rope / 3)) * balloon->radius;
  return off < balloon->radius / 150 ? (Colour){ 40, 28, 30 } : behind;
}

static Colour
paint (double x, double y, const double *ridges)
{
  Colour colour = y < SHORE ? paint_land (x, y, ridges) : paint_lake (x, y, ridges);

  for (gsize i = 0; i < G_N_ELEMENTS (balloons); i++)
    colour = paint_balloon (&balloons[i], x, y, colour);
  return colour;
}

static gboolean
paint_column (gpointer image, gsize column, guint thread, GError **error)
{
  guint8 *pixel = (guint8 *) assay_image_get_samples (image) + 3 * column;
  double x[GRAIN], ridges[GRAIN][N_RIDGES];

  for (int i = 0; i < GRAIN; i++)
    {
      x[i] = (double) column + (i + 0.5) / GRAIN;
      for (int ridge = 0; ridge < N_RIDGES; ridge++)
        ridges[i][ridge] = find_ridge (ridge, x[i]);
    }
  for (int row = 0; row < HEIGHT; row++, pixel += (gsize) 3 * WIDTH)
    {
      Colour mean = { 0 };

      for (int i = 0; i < GRAIN; i++)
        for (int j = 0; j < GRAIN; j++)
          mean = mix (mean, paint (x[i], row + (j + 0.5) / GRAIN, ridges[i]),
                      1.0 / (i * GRAIN + j + 1));
      pixel[0] = (guint8) lrint (mean.red);
      pixel[1] = (guint8) lrint (mean.green);
      pixel[2] = (guint8) lrint (mean.blue);
    }
  return TRUE;
}

static AssayStack *
make_balloons (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayImage) clean =
      assay_image_new (&(AssayImageShape){ WIDTH, HEIGHT, 3, 8 }, &error);
  const MedianNoise noise = { .share = NOISE_SHARE, .seed = 1 };
  AssayImage *noisy = NULL;
  guint64 hits = 0;

  if (clean != NULL && assay_job_for_each (job, WIDTH, 0, paint_column, clean, &error))
    noisy = median_add_noise (clean, &noise, &hits, 0, job, &error);

  /* Only if two megabytes cannot be had, where g_malloc() gives up too. */
  if (noisy == NULL)
    g_error ("%s", error->message);

  AssayStack *stack = assay_stack_new (NULL);
  assay_stack_add (stack, noisy);
  return stack;
}

const AssayExample examples[] = {
  { "balloons", N_ ("Speckled Balloons"), N_ ("A picture with one pixel in 17 spoiled"),
    (const char *const[]){ "method", "switching", "peers", "3", NULL },
    .make_image = make_balloons },
  { NULL },
};
