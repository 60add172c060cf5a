#include "catalogue.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/memory.h"
#include "engine/round.h"

/* Beyond these, a product of three sums of weights could overflow, or lose its digits. */
#define LARGEST_WEIGHT 1e75
#define SMALLEST_WEIGHTS 1e-75

/* What a block of rows holds. */
typedef struct
{
  gsize kept;
  Range ranges[N_ROLES]; /* Of the rows that are kept. */
  gsize bad_row;         /* The first whose text is no angle, from 1; or 0. */
  Role bad_role;
} Findings;

typedef struct
{
  Catalogue *catalogue;
  gsize rows;
  const double *whole[N_ROLES]; /* With their gaps. */
  double *filled[N_ROLES];      /* Where the current pass writes, or NULL. */
  gsize *starts;                /* For each block, the rows kept before it. */
} Reading;

double *
catalogue_add_cells (Catalogue *self, Role role, gsize n, GError **error)
{
  double *cells = assay_alloc_uncleared (n, sizeof (double), _ ("the catalogue"), error);

  g_clear_pointer (&self->cells[role], assay_column_unref);
  if (cells != NULL)
    self->cells[role] = assay_column_new_numbers ("", NULL, cells, n);
  return cells;
}

const double *
catalogue_peek (const Catalogue *self, Role role)
{
  return self->cells[role] != NULL ? assay_column_peek (self->cells[role]) : NULL;
}

/* Brings a block of a column that is text, or still in its file, into memory. */
static gboolean
fetch (const Reading *self, Role role, gsize first, gsize n, Findings *found, GError **error)
{
  const AssayColumn *column = self->catalogue->layout.columns[role];
  double *cells = self->filled[role];

  if (assay_column_get_type (column) != ASSAY_COLUMN_TEXT)
    return assay_column_read (column, first, n, cells + first, error);

  for (gsize row = first; row < first + n; row++)
    {
      cells[row] = columns_get_cell (column, row);
      if (isnan (cells[row]) && found->bad_row == 0 && assay_column_get_text (column, row) != NULL)
        *found = (Findings){ .bad_row = row + 1, .bad_role = role };
    }
  return TRUE;
}

static void
mark_gaps (const Reading *self, gsize first, gsize n, guint8 *has_gap)
{
  memset (has_gap, 0, n);
  for (Role role = 0; role < N_ROLES; role++)
    for (gsize k = 0; self->whole[role] != NULL && k < n; k++)
      has_gap[k] |= isnan (self->whole[role][first + k]) != 0;
}

/* Passes over the rows that are marked, if any are. Tells whether it met a gap. */
static gboolean
find_range (const double *values, const guint8 *marked, gsize n, Range *range)
{
  double low = INFINITY, high = -INFINITY;
  gboolean has_gap = FALSE;

  for (gsize k = 0; k < n; k++)
    if (!(values[k] >= low && values[k] <= high) && (marked == NULL || !marked[k]))
      {
        has_gap |= isnan (values[k]) != 0;
        low = values[k] < low ? values[k] : low;
        high = values[k] > high ? values[k] : high;
      }
  *range = (Range){ low, high };
  return has_gap;
}

static gboolean
find_ranges (const Reading *self, gsize first, gsize n, const guint8 *marked, Findings *found)
{
  gboolean has_gap = FALSE;

  for (Role role = 0; role < N_ROLES; role++)
    if (self->whole[role] != NULL)
      has_gap |= find_range (self->whole[role] + first, marked, n, &found->ranges[role]);
  return has_gap;
}

static gboolean
survey_block (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Reading *self = data;
  const gsize first = piece->first * BLOCK_ROWS, n = MIN (BLOCK_ROWS, self->rows - first);
  Findings *found = piece->partials;

  *found = (Findings){ 0 };
  for (Role role = 0; role < N_ROLES; role++)
    if (self->filled[role] != NULL && !fetch (self, role, first, n, found, error))
      return FALSE;

  found->kept = n;
  if (find_ranges (self, first, n, NULL, found))
    {
      guint8 has_gap[BLOCK_ROWS];

      mark_gaps (self, first, n, has_gap);
      find_ranges (self, first, n, has_gap, found);
      for (gsize k = 0; k < n; k++)
        found->kept -= has_gap[k];
    }
  return TRUE;
}

static gboolean
merge_findings (gpointer data, gsize block, gconstpointer partial, GError **error)
{
  const Reading *self = data;
  const Findings *found = partial;
  Catalogue *catalogue = self->catalogue;

  self->starts[block] = catalogue->n;
  catalogue->n += found->kept;
  for (Role role = 0; role < N_ROLES; role++)
    catalogue->ranges[role] =
        (Range){ MIN (catalogue->ranges[role].low, found->ranges[role].low),
                 MAX (catalogue->ranges[role].high, found->ranges[role].high) };
  if (found->bad_row == 0)
    return TRUE;

  const AssayColumn *column = catalogue->layout.columns[found->bad_role];
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("Column “%s” has “%.40s” in row %zu, which is not an angle such as "
                        "12:34:56.7. Correct it or, if it stands for a gap, list it in --missing."),
                     assay_column_get_name (column),
                     assay_column_get_text (column, found->bad_row - 1),
                     assay_column_get_row_number (column, found->bad_row - 1));
}

static gboolean
survey (Reading *self, AssayJob *job, GError **error)
{
  Catalogue *catalogue = self->catalogue;
  const AssayRound round = { .units = count_blocks (self->rows),
                             .on_cpu = survey_block,
                             .merge = merge_findings,
                             .partial_size = sizeof (Findings),
                             .data = self };

  for (Role role = 0; role < N_ROLES; role++)
    {
      const AssayColumn *column = catalogue->layout.columns[role];

      if (column == NULL)
        continue;
      if (assay_column_peek (column) != NULL)
        catalogue->cells[role] = assay_column_ref (column);
      else
        self->filled[role] = catalogue_add_cells (catalogue, role, self->rows, error);
      if (catalogue->cells[role] == NULL)
        return FALSE;
      self->whole[role] = catalogue_peek (catalogue, role);
      catalogue->ranges[role] = (Range){ INFINITY, -INFINITY };
    }
  return assay_job_run_round (job, &round, error);
}

static double
get_largest_allowed (const Layout *layout, Role role)
{
  if (role == ROLE_DEC)
    return angle_units[layout->units[role]].half_turn / 2;
  return role == ROLE_WEIGHT ? LARGEST_WEIGHT : G_MAXDOUBLE;
}

static const char *
advise_on_dec (const Catalogue *self)
{
  const Range dec = self->ranges[ROLE_DEC];
  const double half_turn = MAX (angle_units[self->layout.units[ROLE_DEC]].half_turn, 180);

  if (self->layout.units[ROLE_DEC] == UNIT_RADIANS && dec.low >= -90 && dec.high <= 90)
    return _ ("If the positions are in degrees, set --coord-units to deg.");
  if ((dec.low < -90 && dec.high <= 90) || range_get_magnitude (dec) > 2 * half_turn)
    return _ ("If such values stand for gaps, list them in --missing.");
  return _ ("RA and Dec may be swapped: check --dec and --ra.");
}

static gboolean
check_range (const Reading *self, Role role, GError **error)
{
  const Catalogue *catalogue = self->catalogue;
  const double largest = get_largest_allowed (&catalogue->layout, role);
  const double *values = self->whole[role];
  gsize row = 0;

  if (values == NULL
      || (catalogue->ranges[role].low >= -largest && catalogue->ranges[role].high <= largest))
    return TRUE;
  while (!(fabs (values[row]) > largest))
    row++;

  const char *name = assay_column_get_name (catalogue->layout.columns[role]);
  const AssayText value = assay_format_exact (values[row]);
  const gsize number = assay_column_get_row_number (catalogue->layout.columns[role], row);

  if (role == ROLE_DEC)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Dec must be within ±90°, but column “%s” has %s %s in row %zu. %s"),
                       name, value.text, _ (angle_units[catalogue->layout.units[role]].plural),
                       number, advise_on_dec (catalogue));
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("Column “%s” has %s in row %zu, too large to compute with. Scale it down "
                        "or, if it stands for a gap, list it in --missing."),
                     name, value.text, number);
}

static gboolean
check_faint_weights (const Catalogue *self, GError **error)
{
  const AssayColumn *weights = self->layout.columns[ROLE_WEIGHT];
  const double largest = range_get_magnitude (self->ranges[ROLE_WEIGHT]);

  return weights == NULL || largest <= 0 || largest >= SMALLEST_WEIGHTS
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("The weights of column “%s” reach only %s, too small to compute with. "
                           "Scale them up."),
                        assay_column_get_name (weights), assay_format_rounded (largest, 3).text);
}

static gboolean
pack_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Reading *self = data;
  const gsize first = block * BLOCK_ROWS, n = MIN (BLOCK_ROWS, self->rows - first);
  guint8 has_gap[BLOCK_ROWS];

  mark_gaps (self, first, n, has_gap);
  for (Role role = 0; role < N_ROLES; role++)
    for (gsize k = 0, at = self->starts[block]; self->whole[role] != NULL && k < n; k++)
      if (!has_gap[k])
        self->filled[role][at++] = self->whole[role][first + k];
  for (gsize k = 0, at = self->starts[block]; k < n; k++)
    if (!has_gap[k])
      self->catalogue->kept[at++] = (guint32) (first + k);
  return TRUE;
}

static gboolean
drop_gaps (Reading *self, AssayJob *job, GError **error)
{
  g_autoptr (AssayTable) whole = assay_table_new ();
  Catalogue *catalogue = self->catalogue;

  for (Role role = 0; role < N_ROLES; role++)
    if (catalogue->cells[role] != NULL)
      {
        assay_table_add (whole, g_steal_pointer (&catalogue->cells[role]));
        self->filled[role] = catalogue_add_cells (catalogue, role, catalogue->n, error);
        if (self->filled[role] == NULL)
          return FALSE;
      }
  catalogue->kept = assay_new (guint32, catalogue->n, _ ("the catalogue"), error);
  return catalogue->kept != NULL
         && assay_job_for_each (job, count_blocks (self->rows), 0, pack_block, self, error);
}

gboolean
catalogue_read (Catalogue *self, AssayJob *job, GError **error)
{
  const gsize rows = assay_column_get_rows (self->layout.columns[ROLE_RA]);

  if (rows > CORRELATION_MAX_ROWS)
    return assay_fail (
        error, ASSAY_ERROR_INPUT, _ ("A catalogue may have at most %s rows, and this has %s."),
        assay_format_count (CORRELATION_MAX_ROWS).text, assay_format_count (rows).text);

  g_autofree gsize *starts = g_new (gsize, count_blocks (rows));
  Reading reading = { self, rows, .starts = starts };

  if (!survey (&reading, job, error))
    return FALSE;
  for (Role role = 0; role < N_ROLES; role++)
    if (!check_range (&reading, role, error))
      return FALSE;
  self->dropped = rows - self->n;
  return check_faint_weights (self, error)
         && (self->dropped == 0 || drop_gaps (&reading, job, error));
}

gboolean
catalogue_make_points (Catalogue *self, AssayJob *job, GError **error)
{
  double **v = self->vectors;

  /* Fresh pages count as free until they are written, so the three are asked for together. */
  if (self->n > 1 << 22
      && !assay_memory_check (3.0 * self->n * sizeof (double), _ ("the catalogue"), error))
    return FALSE;
  for (int axis = 0; axis < 3; axis++)
    {
      v[axis] = assay_alloc_uncleared (self->n, sizeof (double), _ ("the catalogue"), error);
      if (v[axis] == NULL)
        return FALSE;
    }

  self->points = (CorrelationCatalogue){
    self->n, v[0], v[1], v[2], catalogue_peek (self, ROLE_Z), catalogue_peek (self, ROLE_WEIGHT),
  };
  return correlation_make_vectors (
      job, self->n, catalogue_peek (self, ROLE_RA),
      angle_unit_radians (self->layout.units[ROLE_RA]), catalogue_peek (self, ROLE_DEC),
      angle_unit_radians (self->layout.units[ROLE_DEC]), v[0], v[1], v[2], error);
}

void
catalogue_free (Catalogue *self)
{
  for (Role role = 0; role < N_ROLES; role++)
    g_clear_pointer (&self->cells[role], assay_column_unref);
  for (int axis = 0; axis < 3; axis++)
    g_free (self->vectors[axis]);
  g_free (self->kept);
  g_free (self->patches);
  g_free (self);
}
