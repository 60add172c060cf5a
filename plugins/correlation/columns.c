#include "columns.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "data/names.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The first rows, in which text must show that it holds angles. */
#define ROWS_SEEN 1000

static const char *const role_options[N_ROLES] = { "ra", "dec", "z", "weight", "patch-column" };

/* The most preferred first. */
const char *const *const columns_usual_names[N_ROLES + 1] = {
  [ROLE_RA] = NAMES ("ra", "raj2000", "radeg", "alphaj2000", "rightascension"),
  [ROLE_DEC] =
      NAMES ("dec", "de", "dej2000", "decj2000", "dedeg", "decdeg", "deltaj2000", "declination"),
  [ROLE_Z] = NAMES ("z", "redshift", "zspec", "zphot"),
  [ROLE_WEIGHT] = NAMES ("weight", "weights", "w"),
  [ROLE_PATCH] = NAMES ("patch"),
};

gboolean
columns_has_usual_name (const AssayColumn *column, Role role)
{
  return assay_name_rank (assay_column_get_name (column), columns_usual_names[role]) >= 0;
}

/* A position comes last, because another file may have its columns in another order. */
static const AssayColumn *
find_column (const AssayTable *table, const AssayColumns *named, Role role)
{
  if (named->n == 0)
    return assay_table_find_usual (table, columns_usual_names[role]);

  const AssayColumn *found =
      assay_table_find (table, assay_column_get_name (named->items[0]), NULL);

  if (found == NULL)
    found = assay_table_find_usual (table, columns_usual_names[role]);
  return found != NULL ? found : assay_table_find (table, named->text, NULL);
}

static gboolean
is_in_use (const Params *params, Role role)
{
  return (role != ROLE_Z || params->kind == KIND_REDSHIFT)
         && (role != ROLE_WEIGHT || params->columns[role].keyword == NULL)
         && (role != ROLE_PATCH || params->columns[role].n > 0);
}

static gboolean
refuse_absent (const AssayTable *table, Role role, GError **error)
{
  static const char *const contents[N_ROLES] = {
    [ROLE_RA] = N_ ("right ascensions"),
    [ROLE_DEC] = N_ ("declinations"),
    [ROLE_Z] = N_ ("redshifts"),
    [ROLE_PATCH] = N_ ("patch labels"),
  };
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    g_ptr_array_add (names, (gpointer) assay_column_get_name (assay_table_get_column (table, c)));

  g_autofree char *list = assay_names_join (names);
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("No column of %s was found among %s. Name it with --%s; every file needs "
                        "one."),
                     _ (contents[role]), list, role_options[role]);
}

double
columns_get_cell (const AssayColumn *column, gsize row)
{
  if (assay_column_get_type (column) != ASSAY_COLUMN_TEXT)
    return assay_column_get_number (column, row);

  const char *text = assay_column_get_text (column, row);
  return text != NULL ? angle_parse_sexagesimal (text) : NAN;
}

static gboolean
check_type (const AssayColumn *column, Role role, GError **error)
{
  const AssayColumnType type = assay_column_get_type (column);

  if (type == ASSAY_COLUMN_TIME)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Column “%s” holds dates. Choose another with --%s."),
                       assay_column_get_name (column), role_options[role]);
  if (type == ASSAY_COLUMN_TEXT && role < N_COORDS)
    for (gsize row = 0; row < MIN (assay_column_get_rows (column), ROWS_SEEN); row++)
      if (!isnan (columns_get_cell (column, row)))
        return TRUE;
  if (assay_column_check_numeric (column, error))
    return TRUE;
  g_prefix_error (error, "--%s: ", role_options[role]);
  return FALSE;
}

static void
choose_unit (Layout *layout, Role role, int coord_units)
{
  const char *stated = assay_column_get_unit (layout->columns[role]);
  AngleUnit *unit = &layout->units[role];

  *unit = UNIT_DEGREES;
  if (assay_column_get_type (layout->columns[role]) == ASSAY_COLUMN_TEXT)
    {
      layout->origins[role] = UNIT_OF_TEXT;
      if (role == ROLE_RA)
        *unit = UNIT_HOURS;
    }
  else if (coord_units >= 0)
    {
      layout->origins[role] = UNIT_OF_OPTION;
      if (coord_units == COORDS_RAD)
        *unit = UNIT_RADIANS;
      else if (coord_units == COORDS_HOURS && role == ROLE_RA)
        *unit = UNIT_HOURS;
    }
  else if (stated != NULL && angle_unit_parse (stated, unit))
    layout->origins[role] = UNIT_OF_COLUMN;
}

gboolean
columns_find (Layout *layout, const AssayTable *table, const Params *params, GError **error)
{
  *layout = (Layout){ 0 };
  for (Role role = 0; role < N_ROLES; role++)
    {
      if (!is_in_use (params, role))
        continue;

      const AssayColumn *column = find_column (table, &params->columns[role], role);

      if (column == NULL && role == ROLE_WEIGHT)
        continue;
      if (column == NULL)
        return refuse_absent (table, role, error);
      if (!check_type (column, role, error))
        return FALSE;
      layout->columns[role] = column;
      if (role < N_COORDS)
        choose_unit (layout, role, params->coord_units);
    }

  return layout->columns[ROLE_RA] != layout->columns[ROLE_DEC]
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        _ ("--ra and --dec are both the column “%s”. Choose another for one."),
                        assay_column_get_name (layout->columns[ROLE_RA]));
}

char *
columns_join_names (const Layout *layout)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (Role role = 0; role < N_ROLES; role++)
    if (layout->columns[role] != NULL)
      g_ptr_array_add (names, (gpointer) assay_column_get_name (layout->columns[role]));
  return assay_names_join (names);
}

static gboolean
suggest (const AssayTable *table, Role role, AssaySettings *settings)
{
  const AssayColumn *column = assay_table_find_usual (table, columns_usual_names[role]);

  if (column == NULL || !check_type (column, role, NULL))
    return FALSE;
  assay_settings_set (settings, role_options[role], assay_column_get_name (column));
  return TRUE;
}

gboolean
columns_suggest (const AssayTable *table, AssaySettings *settings)
{
  if (!suggest (table, ROLE_RA, settings) || !suggest (table, ROLE_DEC, settings))
    return FALSE;
  suggest (table, ROLE_WEIGHT, settings);
  return assay_table_get_rows (table) >= 2 ? ASSAY_SUITS_BEST : ASSAY_SUITS_NOT;
}
