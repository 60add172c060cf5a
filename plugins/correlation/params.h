/* The options of the correlation analysis, as the engine fills them in. */
#pragma once

#include "engine/plugin.h"

typedef enum
{
  KIND_ANGULAR,
  KIND_REDSHIFT,
  KIND_THREE_POINT,
} Kind;

/* What a column of a catalogue is for. */
typedef enum
{
  ROLE_RA,
  ROLE_DEC,
  ROLE_Z,
  ROLE_WEIGHT,
  ROLE_PATCH,
  N_ROLES
} Role;

typedef enum
{
  COORDS_DEG,
  COORDS_RAD,
  COORDS_HOURS,
} CoordUnits;

typedef enum
{
  SEP_DEG,
  SEP_ARCMIN,
  SEP_ARCSEC,
  SEP_RAD,
} SepUnits;

typedef enum
{
  SPACING_LOG,
  SPACING_LINEAR,
} Spacing;

typedef enum
{
  ESTIMATOR_LANDY_SZALAY,
  ESTIMATOR_NATURAL,
} Estimator;

typedef enum
{
  NORMALIZATION_PAIRS,
  NORMALIZATION_RATIO,
} Normalization;

typedef struct
{
  int kind;
  AssayFileArgument randoms, randoms2;
  AssayNumbers random_box;
  double random_factor;
  AssayColumns columns[N_ROLES];
  int coord_units, sep_units;
  double min, max;
  gint64 bins;
  int spacing;
  double dz_max;
  gint64 dz_bins;
  double theta1;
  int estimator, normalization;
  gint64 patches;
} Params;

static inline gboolean
params_have_randoms (const Params *self)
{
  return self->randoms.path != NULL || self->random_box.n > 0;
}
