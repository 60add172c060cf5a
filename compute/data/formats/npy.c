/* NumPy's .npy, in format versions 1 to 3. */
#include "data/formats/formats.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "data/binary/schema.h"
#include "data/bounds.h"
#include "data/formats/npy-header.h"

#define MAGIC_SIZE 6

typedef struct
{
  char kind;  /* NumPy's letter. */
  gsize size; /* Of one item. */
  AssayElement element;
} Type;

/* Sets `data_offset` to where the array starts. */
static char *
read_header_text (const AssayFile *file, guint64 *data_offset, GError **error)
{
  guint8 lead[MAGIC_SIZE + 6];

  if (!assay_file_read (file, 0, sizeof lead, lead, error))
    return NULL;

  const guint version = lead[MAGIC_SIZE];
  const gsize start = MAGIC_SIZE + (version == 1 ? 4 : 6);
  gsize size = 0;

  for (gsize i = start; i-- > MAGIC_SIZE + 2;)
    size = size << 8 | lead[i];
  if (version < 1 || version > 3 || size > (gsize) ASSAY_MAX_LINE_MIB << 20)
    {
      assay_fail_damaged (_ ("its npy header cannot be parsed"), error);
      return NULL;
    }
  if (!assay_file_check_extent (file, (double) start, (double) size, error))
    return NULL;

  g_autofree char *text = g_malloc0 (size + 1);

  if (!assay_file_read (file, start, size, text, error))
    return NULL;
  *data_offset = start + size;
  return version == 3 ? g_utf8_make_valid (text, -1)
                      : g_convert (text, -1, "UTF-8", "ISO-8859-1", NULL, NULL, error);
}

static gboolean
parse_time_unit (const char *unit, AssayElement *element)
{
  static const struct
  {
    const char *name;
    double seconds, per;
  } units[] = {
    { "[W]", 604800, 1 }, { "[D]", 86400, 1 }, { "[h]", 3600, 1 }, { "[m]", 60, 1 },
    { "[s]", 1, 1 },      { "[ms]", 1, 1e3 },  { "[us]", 1, 1e6 }, { "[ns]", 1, 1e9 },
  };

  element->nulls[element->n_nulls++] = (guint64) G_MININT64; /* NaT */
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (unit, units[i].name))
      {
        element->seconds = units[i].seconds;
        element->per = units[i].per;
        return TRUE;
      }
  return FALSE;
}

static gboolean
parse_type (const char *text, Type *type)
{
  AssayElement *element = &type->element;
  char *rest;

  if (strlen (text) < 3 || strchr ("<>|=", text[0]) == NULL || !g_ascii_isdigit (text[2]))
    return FALSE;

  const guint64 size = g_ascii_strtoull (text + 2, &rest, 10);
  const gboolean is_word = size == 1 || size == 2 || size == 4 || size == 8;

  *type = (Type){ text[1], size, { .size = size, .big_endian = text[0] == '>' } };
  if (size > G_MAXINT32 || (*rest != '\0' && type->kind != 'M'))
    return FALSE;
  switch (type->kind)
    {
    case 'b':
    case 'u':
      element->storage = ASSAY_STORED_UNSIGNED;
      return is_word;
    case 'i':
    case 'M':
      element->storage = ASSAY_STORED_SIGNED;
      return type->kind == 'i' ? is_word : size == 8 && parse_time_unit (rest, element);
    case 'f':
      element->storage = ASSAY_STORED_FLOAT;
      return is_word && size > 1;
    case 'c':
      element->storage = ASSAY_STORED_FLOAT;
      element->size = size / 2;
      return size == 8 || size == 16;
    case 'U':
      element->storage = ASSAY_STORED_UCS4;
      type->size = element->size = 4 * size;
      return size > 0;
    default:
      element->storage = ASSAY_STORED_CHARS;
      return type->kind == 'V' || (type->kind == 'S' && size > 0);
    }
}

static gboolean
get_type (const AssayNpyHeader *header, guint index, Type *type, GError **error)
{
  const AssayNpyField *field = &g_array_index (header->fields, AssayNpyField, index);

  if (strchr (field->type, 'O') != NULL)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("The array holds pickled Python objects, which are not read. Save it "
                          "with a numeric dtype."));

  /* Raw bytes with no name are the padding of a structure. */
  if (parse_type (field->type, type)
      && (type->kind != 'V' || (header->structured && *field->name == '\0')))
    return TRUE;
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("The array's dtype “%.40s” is not read. Save it as float64."), field->type);
}

static gboolean
add_items (AssaySchema *schema, const char *name, gsize offset, double count, const Type *type,
           GError **error)
{
  if (type->kind == 'c')
    return assay_schema_add_complex (schema, name, NULL, offset, (guint64) count, &type->element,
                                     error);
  return type->kind == 'V'
         || assay_schema_add_field (schema, name, NULL, offset, (guint64) count, &type->element,
                                    error);
}

/* In Fortran order each column is a slab of its own. */
static gboolean
add_fortran_columns (AssaySchema *schema, const AssayNpyHeader *header, AssayFile *file,
                     guint64 start, const Type *type, GError **error)
{
  const gsize rows = (gsize) header->rows;

  for (gsize c = 0; c < (gsize) header->columns; c++)
    {
      assay_schema_add_slab (
          schema, assay_slab_new (file, start + c * rows * type->size, rows, type->size));
      for (guint part = 0; part < (type->kind == 'c' ? 2 : 1); part++)
        {
          g_autofree char *name = type->kind == 'c'
                                      ? g_strdup_printf ("%s_%zu", part == 0 ? "re" : "im", c + 1)
                                      : g_strdup ("");

          if (!assay_schema_add_field (schema, name, NULL, part * type->element.size, 1,
                                       &type->element, error))
            return FALSE;
        }
    }
  return TRUE;
}

static gboolean
describe (AssaySchema *schema, const AssayNpyHeader *header, AssayFile *file, guint64 start,
          GError **error)
{
  double row_size = 0;
  Type type = { 0 };

  for (guint i = 0; i < header->fields->len; i++)
    {
      if (!get_type (header, i, &type, error))
        return FALSE;
      row_size += g_array_index (header->fields, AssayNpyField, i).count * header->columns
                  * (double) type.size;
    }
  if (header->rows == 0 || row_size == 0)
    return assay_fail_no_data (error);
  if (!assay_file_check_extent (file, (double) start, header->rows * row_size, error)
      || !assay_check_columns (header->columns, error))
    return FALSE;
  if (header->fortran_order && header->columns > 1)
    return add_fortran_columns (schema, header, file, start, &type, error);

  gsize offset = 0;

  assay_schema_add_slab (schema,
                         assay_slab_new (file, start, (gsize) header->rows, (gsize) row_size));
  for (guint i = 0; i < header->fields->len; i++)
    {
      const AssayNpyField *field = &g_array_index (header->fields, AssayNpyField, i);

      if (!get_type (header, i, &type, error)
          || !add_items (schema, field->name, offset, field->count * header->columns, &type, error))
        return FALSE;
      offset += (gsize) field->count * type.size;
    }
  return TRUE;
}

gboolean
assay_read_npy (AssayReading *reading, GError **error)
{
  guint64 start = 0;
  g_autofree char *text = read_header_text (reading->file, &start, error);
  g_auto (AssayNpyHeader) header = { 0 };

  if (text == NULL || !assay_npy_header_parse (&header, text, error))
    return FALSE;
  if (header.dimensions < 1 || header.dimensions > 2 || (header.structured && header.columns > 1))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("The array has %u dimensions, but a table has one or two, and a "
                          "structured one has one. Reshape it to rows and columns."),
                       header.dimensions);

  g_autoptr (AssaySchema) schema = assay_schema_new ((gsize) header.rows);

  return describe (schema, &header, reading->file, start, error)
         && assay_schema_read (schema, reading, error);
}
