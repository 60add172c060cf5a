#include "data/formats/netcdf/conventions.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <netcdf.h>
#include <string.h>

#include "data/calendar.h"

typedef enum
{
  CALENDAR_STANDARD, /* Julian before 1582-10-15. */
  CALENDAR_GREGORIAN,
  CALENDAR_OTHER,
} Calendar;

static char *
dup_text_attribute (const AssayVariable *variable, const char *name)
{
  nc_type type;
  size_t length;
  char *string = NULL;

  if (nc_inq_att (variable->group, variable->id, name, &type, &length) != NC_NOERR)
    return NULL;
  if (type == NC_CHAR)
    {
      g_autofree char *text = g_malloc0 (length + 1);

      nc_get_att_text (variable->group, variable->id, name, text);
      return g_strstrip (g_utf8_make_valid (text, -1));
    }
  if (type != NC_STRING || length != 1
      || nc_get_att_string (variable->group, variable->id, name, &string) != NC_NOERR)
    return NULL;

  char *text = g_strstrip (g_utf8_make_valid (string != NULL ? string : "", -1));

  nc_free_string (1, &string);
  return text;
}

/* The attribute's length, or 0 unless it has from 1 to `most` numbers. */
static gsize
read_numbers (const AssayVariable *variable, const char *name, double *numbers, gsize most)
{
  size_t length;

  if (nc_inq_attlen (variable->group, variable->id, name, &length) != NC_NOERR || length > most
      || nc_get_att_double (variable->group, variable->id, name, numbers) != NC_NOERR)
    return 0;
  return length;
}

/* Adds the bits that `number` has as an item of the variable, if it can be one. */
static void
add_null (AssayElement *element, double number)
{
  const double range = ldexp (1, (int) (8 * element->size));
  const union
  {
    float value;
    guint32 bits;
  } single = { (float) number };
  const union
  {
    double value;
    guint64 bits;
  } full = { number };

  if (element->storage == ASSAY_STORED_FLOAT)
    element->nulls[element->n_nulls++] = element->size == 4 ? single.bits : full.bits;
  else if (number == trunc (number) && number >= -range / 2 && number < range)
    element->nulls[element->n_nulls++] = (number < 0 ? (guint64) (gint64) number : (guint64) number)
                                         & G_MAXUINT64 >> (64 - 8 * element->size);
}

static gboolean
add_nulls (const AssayVariable *variable, const char *name, AssayElement *element)
{
  double numbers[ASSAY_MAX_NULLS];
  const gsize n = read_numbers (variable, name, numbers, ASSAY_MAX_NULLS - element->n_nulls);
  nc_type type = NC_NAT;

  /* A 64-bit integer may not survive the way through a double. */
  nc_inq_atttype (variable->group, variable->id, name, &type);
  if (n > 0 && type == variable->type && element->size == 8)
    {
      nc_get_att (variable->group, variable->id, name, element->nulls + element->n_nulls);
      element->n_nulls += n;
    }
  else
    for (gsize i = 0; i < n; i++)
      add_null (element, numbers[i]);
  return n > 0;
}

/* What the library puts where nothing was written. In a short type it may well be data. */
static void
add_default_fill (int type, AssayElement *element)
{
  if (type == NC_FLOAT || type == NC_DOUBLE)
    add_null (element, NC_FILL_DOUBLE);
  else if (type == NC_INT || type == NC_UINT)
    add_null (element, type == NC_INT ? (double) NC_FILL_INT : (double) NC_FILL_UINT);
  else if (type == NC_INT64 || type == NC_UINT64)
    element->nulls[element->n_nulls++] =
        type == NC_INT64 ? (guint64) NC_FILL_INT64 : NC_FILL_UINT64;
}

static AssayStorage
find_storage (const AssayVariable *variable)
{
  g_autofree char *is_unsigned = dup_text_attribute (variable, "_Unsigned");

  switch (variable->type)
    {
    case NC_CHAR:
      return ASSAY_STORED_CHARS;
    case NC_FLOAT:
    case NC_DOUBLE:
      return ASSAY_STORED_FLOAT;
    case NC_BYTE:
    case NC_SHORT:
    case NC_INT:
    case NC_INT64:
      return is_unsigned != NULL && g_ascii_strcasecmp (is_unsigned, "true") == 0
                 ? ASSAY_STORED_UNSIGNED
                 : ASSAY_STORED_SIGNED;
    default:
      return ASSAY_STORED_UNSIGNED;
    }
}

static Calendar
find_calendar (const char *name)
{
  if (name == NULL || g_ascii_strcasecmp (name, "standard") == 0
      || g_ascii_strcasecmp (name, "gregorian") == 0)
    return CALENDAR_STANDARD;
  return g_ascii_strcasecmp (name, "proleptic_gregorian") == 0 ? CALENDAR_GREGORIAN
                                                               : CALENDAR_OTHER;
}

static gboolean
find_step (const char *word, AssayElement *element)
{
  static const struct
  {
    const char *names;
    double seconds, per;
  } steps[] = {
    { " weeks week ", 604800, 1 },
    { " days day d ", 86400, 1 },
    { " hours hour hrs hr h ", 3600, 1 },
    { " minutes minute mins min ", 60, 1 },
    { " seconds second secs sec s ", 1, 1 },
    { " milliseconds millisecond msecs msec ms ", 1, 1e3 },
    { " microseconds microsecond usec us ", 1, 1e6 },
    { " nanoseconds nanosecond ns ", 1, 1e9 },
  };
  g_autofree char *lower = g_ascii_strdown (word, -1);
  g_autofree char *key = g_strconcat (" ", lower, " ", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (strstr (steps[i].names, key) != NULL)
      {
        element->seconds = steps[i].seconds;
        element->per = steps[i].per;
        return TRUE;
      }
  return FALSE;
}

/* 0 for a part that is absent. */
static double
get_part (const GMatchInfo *match, int part)
{
  g_autofree char *text = g_match_info_fetch (match, part);

  return text != NULL ? g_ascii_strtod (text, NULL) : 0;
}

static gboolean
parse_time_unit (const char *unit, Calendar calendar, AssayElement *element)
{
  enum
  {
    STEP = 1,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    ZONE_HOUR,
    ZONE_MINUTE
  };
  g_autoptr (GRegex) pattern =
      g_regex_new ("^(\\w+) +since +(\\d{1,4})-(\\d\\d?)-(\\d\\d?)"
                   "(?:[T ] *(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?(?:\\.\\d*)?))?)?)?"
                   " *(?:Z|UTC|GMT|([-+ ]\\d\\d?)(?::?(\\d\\d))?)?$",
                   G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (calendar == CALENDAR_OTHER || !g_regex_match (pattern, unit, 0, &match))
    return FALSE;

  g_autofree char *step = g_match_info_fetch (match, STEP);
  const int year = (int) get_part (match, YEAR);
  const int month = (int) get_part (match, MONTH), day = (int) get_part (match, DAY);

  if (!assay_date_is_valid (year, month, day) || !find_step (step, element))
    return FALSE;

  const double zone_hours = get_part (match, ZONE_HOUR);
  const double zone = zone_hours * 60 + copysign (get_part (match, ZONE_MINUTE), zone_hours);
  const int century = (year - (month <= 2)) / 100;
  gint64 days = assay_date_to_days (year, month, day);

  /* Reanalyses count hours since 1-1-1, which is a Julian date. */
  if (calendar == CALENDAR_STANDARD && days < assay_date_to_days (1582, 10, 15))
    days += century - century / 4 - 2;
  element->epoch = (double) days * ASSAY_SECONDS_PER_DAY + get_part (match, HOUR) * 3600
                   + (get_part (match, MINUTE) - zone) * 60 + get_part (match, SECOND);
  return TRUE;
}

char *
assay_variable_describe (const AssayVariable *variable, AssayElement *element,
                         AssayReading *reading)
{
  g_autofree char *unit = dup_text_attribute (variable, "units");
  g_autofree char *calendar = dup_text_attribute (variable, "calendar");

  *element = (AssayElement){ find_storage (variable), variable->item_size,
                             G_BYTE_ORDER == G_BIG_ENDIAN, .scale = 1 };
  if (variable->type == NC_CHAR)
    return NULL;

  if (!add_nulls (variable, "_FillValue", element))
    add_default_fill (variable->type, element);
  add_nulls (variable, "missing_value", element);
  element->scaled = read_numbers (variable, "scale_factor", &element->scale, 1)
                        + read_numbers (variable, "add_offset", &element->zero, 1)
                    > 0;

  if (unit != NULL && parse_time_unit (unit, find_calendar (calendar), element))
    return NULL;
  if (unit != NULL && strstr (unit, " since ") != NULL)
    assay_reading_warn (reading,
                        _ ("Variable “%s” stays a number: “%s” in the calendar “%s” cannot be put "
                           "into seconds of the real one."),
                        variable->name, unit, calendar != NULL ? calendar : "standard");
  return g_steal_pointer (&unit);
}
