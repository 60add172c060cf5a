/* Which columns of a table hold a catalogue, and in what units. */
#pragma once

#include "angles.h"
#include "params.h"

/* RA and Dec are the first roles. */
#define N_COORDS 2

typedef enum
{
  UNIT_ASSUMED,
  UNIT_OF_COLUMN,
  UNIT_OF_OPTION,
  UNIT_OF_TEXT,
} UnitOrigin;

typedef struct
{
  const AssayColumn *columns[N_ROLES]; /* NULL where a role is not in use. */
  AngleUnit units[N_COORDS];
  UnitOrigin origins[N_COORDS];
} Layout;

/* For each role, and then NULL. */
extern const char *const *const columns_usual_names[N_ROLES + 1];

gboolean columns_find (Layout *layout, const AssayTable *table, const Params *params,
                       GError **error);

gboolean columns_has_usual_name (const AssayColumn *column, Role role);

/* A cell of numbers or of sexagesimal text. NaN if it is missing or malformed. */
double columns_get_cell (const AssayColumn *column, gsize row);

gboolean columns_suggest (const AssayTable *table, AssaySettings *settings);

/* Those in use, for a message. */
char *columns_join_names (const Layout *layout);
