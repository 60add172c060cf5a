/* FITS tables. CFITSIO reads the headers; the rows are a slab of the file, so that they load on
 * all threads or stream without it. */
#include "data/formats/formats.h"

#include <fitsio.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "data/binary/schema.h"
#include "data/formats/fits/header.h"
#include "data/names.h"

#define FITS_BLOCK 2880

/* Not every build of CFITSIO is thread-safe. */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct
{
  AssayReading *reading;
  fitsfile *fits;
  int status; /* Once it is set, every call of CFITSIO does nothing. */
  AssaySchema *schema;
  double row_size;
} Reader;

/* What the header says of one column. */
typedef struct
{
  int number;
  char name[FLEN_VALUE], unit[FLEN_VALUE], form[FLEN_VALUE];
  AssayElement element;
} Column;

static gboolean
check_status (const Reader *self, GError **error)
{
  char cause[FLEN_STATUS];

  if (self->status == 0)
    return TRUE;
  if (self->status == MEMORY_ALLOCATION || self->status == ARRAY_TOO_BIG)
    return assay_fail_no_memory (error);
  fits_get_errstatus (self->status, cause);
  return assay_fail_damaged (cause, error);
}

/* Reads a keyword that may be absent or blank. `column` is appended to it unless it is 0. */
static gboolean
read_key (Reader *self, const char *key, int column, int type, void *value)
{
  char name[FLEN_KEYWORD];

  if (self->status != 0)
    return FALSE;
  g_snprintf (name, sizeof name, "%s%.0d", key, column);
  if (fits_read_key (self->fits, type, name, value, NULL, &self->status) == 0)
    return TRUE;
  if (self->status == KEY_NO_EXIST || self->status == VALUE_UNDEFINED)
    self->status = 0;
  return FALSE;
}

static gboolean
is_wanted (const char *wanted, const char *name, int index, int type)
{
  guint64 number;

  if (wanted == NULL)
    return type != IMAGE_HDU;
  return (*name != '\0' && assay_names_match (name, wanted))
         || (g_ascii_string_to_unsigned (wanted, 10, 0, G_MAXINT, &number, NULL)
             && (int) number == index);
}

static gboolean
fail_to_find (Reader *self, const GPtrArray *tables, gboolean is_image, GError **error)
{
  const char *wanted = self->reading->options->hdu;
  g_autofree char *list = assay_names_join (tables);

  if (self->status != END_OF_FILE && !check_status (self, error))
    return FALSE;
  if (assay_file_get_size (self->reading->file) % FITS_BLOCK != 0)
    return assay_fail_damaged (_ ("it ends in the middle of a FITS block"), error);
  if (tables->len == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("There is no data to read: this FITS file has images, but no table."));
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     is_image
                         ? _ ("HDU “%s” is an image, not a table. For --hdu, the tables are %s.")
                         : _ ("There is no HDU “%s”. For --hdu, the tables are %s."),
                     wanted, list);
}

static gboolean
move_to_table (Reader *self, int *type, GError **error)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new_with_free_func (g_free);
  gboolean is_image = FALSE;

  for (int index = 0; fits_movabs_hdu (self->fits, index + 1, type, &self->status) == 0; index++)
    {
      char name[FLEN_VALUE] = "";
      LONGLONG next = 0;

      read_key (self, "EXTNAME", 0, TSTRING, name);
      if (is_wanted (self->reading->options->hdu, name, index, *type))
        {
          if (*type != IMAGE_HDU)
            return TRUE;
          is_image = TRUE;
        }
      if (*type != IMAGE_HDU)
        g_ptr_array_add (tables, *name != '\0' ? g_strdup (name) : g_strdup_printf ("%d", index));
      fits_get_hduaddrll (self->fits, NULL, NULL, &next, &self->status);
      if (!assay_check_fits_header (self->reading->file, MAX (next, 0), error))
        return FALSE;
    }
  return fail_to_find (self, tables, is_image, error);
}

static Column
read_column (Reader *self, int number)
{
  Column column = { number, .element = { .big_endian = TRUE, .scale = 1 } };

  read_key (self, "TTYPE", number, TSTRING, column.name);
  read_key (self, "TUNIT", number, TSTRING, column.unit);
  read_key (self, "TFORM", number, TSTRING, column.form);
  read_key (self, "TSCAL", number, TDOUBLE, &column.element.scale);
  read_key (self, "TZERO", number, TDOUBLE, &column.element.zero);
  column.element.scaled = column.element.scale != 1 || column.element.zero != 0;
  g_strstrip (column.name);
  return column;
}

static gboolean
check_in_row (const Reader *self, double offset, double size, GError **error)
{
  return check_status (self, error)
         && ((offset >= 0 && size >= 0 && offset + size <= self->row_size)
             || assay_fail_damaged (_ ("a column lies outside its table"), error));
}

static gboolean
add_ascii_column (Reader *self, Column *column, GError **error)
{
  AssayElement *element = &column->element;
  int code = 0, decimals = 0;
  long width = 0, start = 0;

  G_STATIC_ASSERT (sizeof element->null_text >= FLEN_VALUE);
  read_key (self, "TBCOL", column->number, TLONG, &start);
  read_key (self, "TNULL", column->number, TSTRING, element->null_text);
  fits_ascii_tform (column->form, &code, &width, &decimals, &self->status);
  g_strstrip (element->null_text);
  element->storage = code == TSTRING ? ASSAY_STORED_CHARS : ASSAY_STORED_DIGITS;
  element->size = width;
  element->decimals = decimals;
  return check_in_row (self, (double) start - 1, (double) width, error)
         && assay_schema_add_field (self->schema, column->name, column->unit, start - 1, 1, element,
                                    error);
}

static void
describe_integer (Reader *self, Column *column, int code)
{
  AssayElement *element = &column->element;
  LONGLONG null;

  element->storage = code == TBYTE ? ASSAY_STORED_UNSIGNED : ASSAY_STORED_SIGNED;
  if (read_key (self, "TNULL", column->number, TLONGLONG, &null))
    {
      const guint64 mask = G_MAXUINT64 >> (64 - 8 * element->size);
      const LONGLONG most = (LONGLONG) (code == TBYTE ? mask : mask / 2);

      if (null <= most && null >= (code == TBYTE ? 0 : -most - 1))
        element->nulls[element->n_nulls++] = (guint64) null & mask;
    }

  /* Adding 2^63 in double would wipe out every small value. */
  if (code == TLONGLONG && element->zero == 0x1p63 && element->scale == 1)
    {
      element->storage = ASSAY_STORED_OFFSET;
      element->scaled = FALSE;
    }
}

/* A field of characters may be several strings, whose length TDIM or the form gives. */
static LONGLONG
describe_strings (Reader *self, Column *column, LONGLONG characters, long width)
{
  LONGLONG first_axis = 0;
  int axes = 0, status = 0;

  fits_read_tdimll (self->fits, column->number, 1, &axes, &first_axis, &status);
  column->element.storage = ASSAY_STORED_CHARS;
  column->element.size =
      CLAMP (status == 0 && axes > 1 ? first_axis : width, 1, MAX (characters, 1));
  return characters / (LONGLONG) column->element.size;
}

/* Moves `offset` past the column. */
static gboolean
add_binary_column (Reader *self, Column *column, double *offset, GError **error)
{
  AssayElement *element = &column->element;
  const gsize start = (gsize) *offset;
  LONGLONG repeat = 0;
  long width = 0;
  int code = 0;

  fits_binary_tformll (column->form, &code, &repeat, &width, &self->status);

  double size = (double) repeat * (double) width;

  if (code < 0)
    size = (double) repeat * (strpbrk (column->form, "Qq") != NULL ? 16 : 8);
  else if (code == TBIT || code == TSTRING)
    size = code == TBIT ? ceil ((double) repeat / 8) : (double) repeat;
  if (!check_in_row (self, *offset, size, error))
    return FALSE;
  *offset += size;

  element->size = width;
  element->storage = ASSAY_STORED_FLOAT;
  switch (code)
    {
    case TCOMPLEX:
    case TDBLCOMPLEX:
      element->size /= 2;
      return assay_schema_add_complex (self->schema, column->name, column->unit, start, repeat,
                                       element, error);
    case TSTRING:
      repeat = describe_strings (self, column, repeat, width);
      break;
    case TBIT:
    case TLOGICAL:
      *element = (AssayElement){ code == TBIT ? ASSAY_STORED_BIT : ASSAY_STORED_LOGICAL, 1 };
      break;
    case TBYTE:
    case TSHORT:
    case TLONG:
    case TLONGLONG:
      describe_integer (self, column, code);
      break;
    case TFLOAT:
    case TDOUBLE:
      break;
    default:
      assay_reading_warn (self->reading,
                          _ ("Column “%s” was left out, since its length varies from row to row."),
                          column->name);
      return TRUE;
    }
  return check_status (self, error)
         && assay_schema_add_field (self->schema, column->name, column->unit, start, repeat,
                                    element, error);
}

static gboolean
describe_table (Reader *self, GError **error)
{
  LONGLONG rows = 0, row_size = 0, start = 0;
  int type = 0, n_columns = 0, compressed = FALSE;
  double offset = 0;

  if (!check_status (self, error) || !move_to_table (self, &type, error))
    return FALSE;
  fits_get_num_rowsll (self->fits, &rows, &self->status);
  fits_get_num_cols (self->fits, &n_columns, &self->status);
  fits_get_hduaddrll (self->fits, NULL, &start, NULL, &self->status);
  read_key (self, "NAXIS1", 0, TLONGLONG, &row_size);
  read_key (self, "ZTABLE", 0, TLOGICAL, &compressed);
  if (!check_status (self, error))
    return FALSE;
  if (compressed)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("The table is tile-compressed. Unpack it with funpack first."));
  if (rows <= 0 || row_size <= 0)
    return assay_fail_no_data (error);
  self->row_size = (double) row_size;
  if (!assay_file_check_extent (self->reading->file, (double) start, (double) rows * self->row_size,
                                error))
    return FALSE;

  self->schema = assay_schema_new (rows);
  assay_schema_add_slab (self->schema, assay_slab_new (self->reading->file, start, rows, row_size));
  for (int number = 1; number <= n_columns; number++)
    {
      Column column = read_column (self, number);

      if (type == ASCII_TBL ? !add_ascii_column (self, &column, error)
                            : !add_binary_column (self, &column, &offset, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
assay_read_fits (AssayReading *reading, GError **error)
{
  GBytes *bytes = assay_file_peek_bytes (reading->file);
  g_autofree char *path = assay_file_dup_plain_path (reading->file);
  size_t size = 0;
  void *memory = bytes != NULL ? (void *) g_bytes_get_data (bytes, &size) : NULL;
  Reader self = { reading };

  /* From memory CFITSIO copies whole blocks, whether or not they are all there. */
  size -= size % FITS_BLOCK;

  pthread_mutex_lock (&library_lock);
  if (bytes != NULL)
    fits_open_memfile (&self.fits, "table", READONLY, &memory, &size, 0, NULL, &self.status);
  else
    fits_open_diskfile (&self.fits, path, READONLY, &self.status);

  const gboolean described = describe_table (&self, error);

  if (self.fits != NULL)
    fits_close_file (self.fits, &(int){ 0 });
  fits_clear_errmsg ();
  pthread_mutex_unlock (&library_lock);

  g_autoptr (AssaySchema) schema = self.schema;

  return described && assay_schema_read (schema, reading, error);
}
