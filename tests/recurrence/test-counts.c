/* Holds every backend to the reference, on seeded random plots of awkward sizes and values. */
#include "recurrence/reference.h"
#include "support/backends.h"

#define SCENARIOS 150

typedef struct
{
  RecurrenceSpace *spaces[2];
  RecurrenceShape shape;
  RecurrencePlot plots[3];
  gsize n_plots;
  double thresholds[2];
  gboolean strict;
  RecurrenceWanted wanted;
  guint checked; /* A bit for each plot. */
} Scenario;

static void
scenario_clear (Scenario *self)
{
  for (int s = 0; s < 2; s++)
    g_clear_pointer (&self->spaces[s], recurrence_space_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scenario, scenario_clear)

static gsize
pick (GRand *rand, gsize n)
{
  return g_rand_int_range (rand, 0, (gint32) n);
}

static gboolean
one_in (GRand *rand, gsize n)
{
  return pick (rand, n) == 0;
}

/* What the values of a scenario's series are like. */
typedef struct
{
  double memory; /* From noise at 0 to long runs near 1. */
  double grid;   /* Steps that put many distances on the threshold; 0 for none. */
  double scale, offset;
  gboolean gaps, wild;
} Texture;

static Texture
pick_texture (GRand *rand)
{
  static const double memories[] = { 0, 0.9, 0.999 };
  static const double grids[] = { 0, 0.1, 0.1, 1, 1000 };
  static const double scales[] = { 1, 1, 1, 1, 1, 1e-30, 1e30, 1e-160, 1e150 };
  Texture texture = { .memory = memories[pick (rand, G_N_ELEMENTS (memories))] };

  texture.grid = grids[pick (rand, G_N_ELEMENTS (grids))];
  texture.scale = scales[pick (rand, G_N_ELEMENTS (scales))];
  texture.offset = one_in (rand, 5) ? 1e9 : 0;
  texture.gaps = one_in (rand, 3);
  texture.wild = one_in (rand, 4);
  return texture;
}

static RecurrenceSeries *
make_series (GRand *rand, const Texture *texture, gsize rows, guint n_columns)
{
  g_autoptr (GPtrArray) columns =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  g_autoptr (GError) error = NULL;

  for (guint c = 0; c < n_columns; c++)
    {
      double *values = g_new (double, rows), level = 0;
      gsize gap = 0;

      for (gsize row = 0; row < rows; row++)
        {
          level = texture->memory * level + g_rand_double_range (rand, -1, 1);
          values[row] = texture->grid > 0 ? round (level / texture->grid) * texture->grid : level;
          values[row] = (values[row] + texture->offset) * texture->scale;
          if (texture->wild && one_in (rand, 150))
            values[row] = 1e12 * texture->scale;
          if (texture->gaps && row > 0 && one_in (rand, 100))
            gap = one_in (rand, 8) ? 140 : 1;
          if (gap > 0 && gap--)
            values[row] = NAN;
        }
      g_ptr_array_add (columns, assay_column_new_numbers ("x", NULL, values, rows));
    }

  const AssayColumns list = { (const AssayColumn *const *) columns->pdata, n_columns };
  RecurrenceSeries *series =
      recurrence_series_prepare (&list, &(RecurrencePreparation){ 0 }, &error);
  g_assert_no_error (error);
  return series;
}

/* Around the words, blocks and tiles of every backend. */
static gsize
pick_size (GRand *rand)
{
  static const gsize sizes[] = { 2,   3,   31,  32,  33,  63,  64,  65,
                                 127, 128, 129, 200, 256, 257, 385, 513 };

  return sizes[pick (rand, G_N_ELEMENTS (sizes))];
}

static void
make_spaces (Scenario *self, GRand *rand, gsize vectors)
{
  const Texture texture = pick_texture (rand);
  const gboolean cross = one_in (rand, 4), joint = !cross && one_in (rand, 4);
  const guint columns = one_in (rand, 4) ? 2 + pick (rand, 2) : 1;
  /* The largest is too many components for a GPU's shared memory. */
  const gsize dimension = vectors < 70 && one_in (rand, 8) ? 300 : 1 + pick (rand, 5);
  const gsize delay = 1 + pick (rand, 4), span = (dimension - 1) * delay;
  const RecurrenceNorm norm = pick (rand, 3);
  g_autoptr (RecurrenceSeries) x = make_series (rand, &texture, vectors + span, columns);
  g_autoptr (RecurrenceSeries) y =
      make_series (rand, &texture, (cross ? pick_size (rand) : vectors) + span, columns);

  self->shape.symmetric = !cross;
  self->spaces[0] = recurrence_space_new (x, cross ? y : x, dimension, delay, norm, NULL);
  if (joint)
    {
      g_autoptr (RecurrenceSpace) first = self->spaces[0];
      g_autoptr (RecurrenceSpace) second =
          recurrence_space_new (y, y, dimension, delay, norm, NULL);

      self->spaces[0] = recurrence_space_with_gaps_of (first, second, NULL);
      self->spaces[1] = recurrence_space_with_gaps_of (second, first, NULL);
    }
}

/* The distance of some cell, so that at least that one lies exactly on it; or an extreme. */
static double
pick_threshold (GRand *rand, const RecurrenceSpace *space)
{
  const RecurrenceShape cell = { space, .width = 1, .height = 1 };
  RecurrencePlot at = { pick (rand, space->x.vectors) };

  at.y_first = pick (rand, space->y.vectors);
  const double distance = recurrence_select_reference (&cell, &at, 0.5);
  if (one_in (rand, 10) || !isfinite (distance))
    return one_in (rand, 2) ? 0 : 1e300;
  return distance;
}

static void
scenario_init (Scenario *self, guint32 seed, gsize vectors)
{
  static const gsize bands[] = { 0, 1, 1, 2, 40, 150, 1000 };
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  RecurrenceShape *shape = &self->shape;

  g_test_message ("scenario %u", seed);
  make_spaces (self, rand, vectors > 0 ? vectors : pick_size (rand));
  shape->space = self->spaces[0];
  shape->joint = self->spaces[1];
  shape->width = shape->space->x.vectors;
  shape->height = shape->space->y.vectors;
  shape->theiler = bands[pick (rand, G_N_ELEMENTS (bands))];
  shape->band_everywhere = one_in (rand, 2);
  shape->inner_white = one_in (rand, 2);

  self->strict = one_in (rand, 3);
  self->wanted = (RecurrenceWanted){ TRUE, TRUE, pick (rand, 9) };
  self->wanted.shift_y = shape->symmetric ? self->wanted.shift_x : pick (rand, 9);

  /* Windows that start a few vectors apart. */
  self->n_plots = MIN (shape->width, shape->height) > 20 && one_in (rand, 4) ? 3 : 1;
  shape->width -= (self->n_plots - 1) * 7;
  shape->height -= (self->n_plots - 1) * 7;
  for (int s = 0; s < 2 && self->spaces[s] != NULL; s++)
    {
      self->thresholds[s] = pick_threshold (rand, self->spaces[s]);
      for (gsize p = 0; p < self->n_plots; p++)
        {
          self->plots[p].x_first = self->plots[p].y_first = p * 7;
          self->plots[p].limits[s] =
              recurrence_space_get_limit (self->spaces[s], self->thresholds[s], self->strict);
        }
    }
}

static gboolean
check_counts (gpointer data, gsize plot, RecurrenceCounts *counts, GError **error)
{
  Scenario *self = data;
  g_auto (RecurrenceCounts) expected = { 0 };

  g_assert_false (g_atomic_int_or (&self->checked, 1U << plot) >> plot & 1);
  g_assert_true (recurrence_counts_init (&expected, &self->shape, &self->wanted, NULL));
  recurrence_count_reference (&self->shape, &self->wanted, &self->plots[plot], self->thresholds,
                              self->strict, &expected);

  g_assert_cmpuint (counts->cells, ==, expected.cells);
  g_assert_cmpuint (counts->points, ==, expected.points);
  for (int kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
    for (gsize length = 0; length <= expected.longest; length++)
      g_assert_cmpuint (counts->lines[kind][length], ==, expected.lines[kind][length]);
  for (gsize lag = 0; lag < expected.n_lags; lag++)
    {
      g_assert_cmpuint (counts->lag_points[lag], ==, expected.lag_points[lag]);
      g_assert_cmpuint (counts->lag_cells[lag], ==, expected.lag_cells[lag]);
    }
  for (gsize pixel = 0; pixel < expected.picture_width * expected.picture_height; pixel++)
    g_assert_cmpuint (counts->picture[pixel], ==, expected.picture[pixel]);
  return TRUE;
}

static void
check_scenario (AssayJob *job, guint32 seed, gsize vectors)
{
  g_auto (Scenario) scenario = { 0 };
  g_autoptr (GError) error = NULL;

  scenario_init (&scenario, seed, vectors);
  recurrence_count (job, &scenario.shape, &scenario.wanted, scenario.plots, scenario.n_plots,
                    check_counts, &scenario, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (scenario.checked, ==, (1U << scenario.n_plots) - 1);
}

static void
test_counts (AssayJob *job)
{
  for (guint32 seed = 0; seed < (g_test_thorough () ? 20 : 1) * SCENARIOS; seed++)
    check_scenario (job, seed, 0);
}

/* Rounded values far from their centre put many cells inside a filter's error band. Each size of
 * the GPU's kernel for products gets its least and its greatest dimension. */
static void
test_crowded_band (AssayJob *job)
{
  static const gsize dimensions[] = { 2, 4, 5, 9, 10, 14, 15, 20, 21, 30, 31, 41, 42, 52, 53 };
  static const Texture textures[] = { { 0.99, 0.1, 1 }, { 0.9, 0.5, 1e-30, 1e6, TRUE, TRUE } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (gsize trial = 0; trial < G_N_ELEMENTS (dimensions) * 2; trial++)
    {
      const gsize dimension = dimensions[trial / 2], vectors = 300;
      g_autoptr (RecurrenceSeries) x =
          make_series (rand, &textures[trial % 2], vectors + dimension - 1, 1);
      RecurrenceSpace *space =
          recurrence_space_new (x, x, dimension, 1, RECURRENCE_EUCLIDEAN, NULL);
      g_auto (Scenario) scenario = {
        { space }, { space, NULL, vectors, vectors, TRUE }, .n_plots = 1, .wanted = { TRUE, TRUE }
      };
      const RecurrenceShape *shape = &scenario.shape;

      g_assert_true (
          recurrence_select (job, shape, scenario.plots, 1, 0.1, scenario.thresholds, NULL));
      g_assert_cmpfloat (scenario.thresholds[0], ==,
                         recurrence_select_reference (shape, scenario.plots, 0.1));
      scenario.plots[0].limits[0] =
          recurrence_space_get_limit (space, scenario.thresholds[0], FALSE);
      g_assert_true (recurrence_count (job, shape, &scenario.wanted, scenario.plots, 1,
                                       check_counts, &scenario, NULL));
    }
}

/* Tenths that are 0.3 apart fall on either side of that threshold, as they happen to round. */
static void
test_untie (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (RecurrenceSeries) x = make_series (rand, &(Texture){ 0.99, 0.1, 1 }, 500, 1);
  g_autoptr (RecurrenceSpace) space = recurrence_space_new (x, x, 1, 1, RECURRENCE_MAXIMUM, NULL);
  double limit = 0.3;
  g_autoptr (RecurrenceSpace) untied = recurrence_space_untie (space, &limit, NULL);
  const double *moved = untied->x.series->values;

  for (gsize i = 0; i < x->rows; i++)
    for (gsize j = 0; j < i; j++)
      if (fabs (x->values[i] - x->values[j]) <= 0.3)
        g_assert_cmpfloat (fabs (moved[i] - moved[j]), <=, limit - 0.5);
      else
        g_assert_cmpfloat (fabs (moved[i] - moved[j]), >=, limit + 0.5);
}

/* A sample in steps of 24 rows would see only zeros of this sine, and take the rest for wild. */
static void
test_period_is_not_wild (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (RecurrenceSeries) x = make_series (rand, &(Texture){ .scale = 1 }, 12000, 1);

  for (gsize t = 0; t < x->rows; t++)
    x->values[t] = sin ((double) t * G_PI / 12);

  g_autoptr (RecurrenceSpace) space = recurrence_space_new (x, x, 1, 1, RECURRENCE_EUCLIDEAN, NULL);
  for (gsize t = 0; t < x->rows; t++)
    g_assert_cmpint (space->x.kinds[t], ==, RECURRENCE_VECTOR_PLAIN);
}

/* Runs longer than a GPU counts in shared memory, and several tiles of the usual size. */
static void
test_long_lines (AssayJob *job)
{
  for (guint32 seed = 1000; seed < (g_test_thorough () ? 1012 : 1002); seed++)
    check_scenario (job, seed, g_test_thorough () ? 4500 : 1700);
}

static void
test_select (AssayJob *job)
{
  static const double rates[] = { 0.05, 0.5, 1e-9, 0.999999, 0.01 };

  for (guint32 seed = 0; seed < (g_test_thorough () ? 10 : 1) * SCENARIOS / 2; seed++)
    {
      const double rate = rates[seed % G_N_ELEMENTS (rates)];
      g_auto (Scenario) scenario = { 0 };
      g_autoptr (GError) error = NULL;
      double found[G_N_ELEMENTS (scenario.plots)];

      scenario_init (&scenario, seed, 0);
      if (scenario.shape.joint != NULL)
        continue;
      recurrence_select (job, &scenario.shape, scenario.plots, scenario.n_plots, rate, found,
                         &error);
      g_assert_no_error (error);

      for (gsize p = 0; p < scenario.n_plots; p++)
        {
          const double expected =
              recurrence_select_reference (&scenario.shape, &scenario.plots[p], rate);

          if (isnan (expected))
            g_assert_true (isnan (found[p]));
          else
            g_assert_cmpfloat (found[p], ==, expected);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_backend_tests ("/recurrence/counts", test_counts);
  add_backend_tests ("/recurrence/crowded-band", test_crowded_band);
  add_backend_tests ("/recurrence/long-lines", test_long_lines);
  add_backend_tests ("/recurrence/select", test_select);
  g_test_add_func ("/recurrence/untie", test_untie);
  g_test_add_func ("/recurrence/period-is-not-wild", test_period_is_not_wild);
  return g_test_run ();
}
