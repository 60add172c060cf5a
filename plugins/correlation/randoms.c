/* Randoms that fill a box of RA and Dec evenly. */
#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/random.h"
#include "catalogue.h"

/* Positions, vectors and the sorted copies that counting makes. */
#define BYTES_PER_RANDOM 96

enum
{
  RA1,
  RA2,
  DEC1,
  DEC2,
  N_CORNERS
};

typedef struct
{
  guint64 seed;
  gsize n;
  double west, width;    /* In radians. */
  double south, height;  /* In sin Dec. */
  const Catalogue *data; /* Gives the redshifts. */
  double *cells[N_ROLES];
} Scatter;

/* Eastwards from the first RA to the second, in degrees. */
static double
get_width (const double *box)
{
  const double width = box[RA2] - box[RA1];

  return width < 0 && width > -360 ? width + 360 : width;
}

gboolean
randoms_check_box (const Params *params, GError **error)
{
  const double *box = params->random_box.items;

  if (params->random_box.n == 0)
    return TRUE;
  if (params->random_box.n != N_CORNERS)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--random-box needs four numbers in degrees, RA1,RA2,DEC1,DEC2, such as "
                          "350,10,-35,-25."));
  if (!(get_width (box) > 0 && get_width (box) <= 360))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--random-box must span more than 0° and at most 360° eastwards from its "
                          "first RA to its second. The full circle is 0,360."));
  if (!(-90 <= box[DEC1] && box[DEC1] < box[DEC2] && box[DEC2] <= 90))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--random-box must end with the lower and then the higher Dec, both "
                          "within ±90°."));
  return TRUE;
}

static gboolean
scatter_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Scatter *self = data;
  const double *redshifts = catalogue_peek (self->data, ROLE_Z);

  for (gsize i = block * BLOCK_ROWS; i < get_block_end (block, self->n); i++)
    {
      const double sine = self->south + self->height * assay_random_uniform (self->seed, 3 * i + 1);

      self->cells[ROLE_RA][i] = self->west + self->width * assay_random_uniform (self->seed, 3 * i);
      self->cells[ROLE_DEC][i] = asin (MIN (sine, 1));
      if (redshifts != NULL)
        self->cells[ROLE_Z][i] = redshifts[assay_random (self->seed, 3 * i + 2) % self->data->n];
    }
  return TRUE;
}

gboolean
randoms_generate (Catalogue *self, const Catalogue *data, const Params *params, AssayJob *job,
                  GError **error)
{
  const double *box = params->random_box.items, degree = angle_unit_radians (UNIT_DEGREES);
  const double n = round (params->random_factor * (double) data->n);

  if (n > MOST_GENERATED_RANDOMS)
    return assay_fail (
        error, ASSAY_ERROR_USAGE, _ ("--random-factor asks for %s randoms, and the most is %s."),
        assay_format_rounded (n, 3).text, assay_format_count (MOST_GENERATED_RANDOMS).text);
  if (!assay_memory_check (n * BYTES_PER_RANDOM,
                           _ ("so many randoms (a smaller --random-factor gives fewer)"), error))
    return FALSE;

  Scatter scatter = {
    .seed = assay_job_get_seed (job),
    .n = (gsize) n,
    .west = (box[RA1] - 360 * floor (box[RA1] / 360)) * degree,
    .width = get_width (box) * degree,
    .south = sin (box[DEC1] * degree),
    .height = sin (box[DEC2] * degree) - sin (box[DEC1] * degree),
    .data = data,
  };

  assay_job_rename_stage (job, _ ("Generating the randoms"));
  self->n = scatter.n;
  self->layout = (Layout){ .units = { UNIT_RADIANS, UNIT_RADIANS } };
  for (Role role = 0; role <= ROLE_Z && data->cells[role] != NULL; role++)
    {
      scatter.cells[role] = catalogue_add_cells (self, role, self->n, error);
      if (scatter.cells[role] == NULL)
        return FALSE;
    }
  return assay_job_for_each (job, count_blocks (self->n), 0, scatter_block, &scatter, error);
}
