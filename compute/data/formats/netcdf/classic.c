#include "data/formats/netcdf/classic.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <netcdf.h>
#include <string.h>

#include "data/reading.h"

/* Of a tag or a type, and what everything is padded to. */
#define WORD 4

/* Sizes are doubles, which no damage can make overflow. */
typedef struct
{
  const AssayFile *file;
  gsize count_size, offset_size;
  double at;
  GError *error; /* After the first, every number reads as 0. */

  GArray *lengths; /* Of the dimensions; 0 is that of the records. */
  guint record_variables;
  double record_size, first_record_end, fixed_end;
  double last_row;
} Walk;

static double
padded (double bytes)
{
  return WORD * ceil (bytes / WORD);
}

static double
take_number (Walk *self, gsize size)
{
  guint8 bytes[sizeof (guint64)];
  double number = 0;

  if (self->error != NULL
      || !assay_file_check_extent (self->file, self->at, (double) size, &self->error)
      || !assay_file_read (self->file, (guint64) self->at, size, bytes, &self->error))
    return 0;
  self->at += (double) size;
  for (gsize i = 0; i < size; i++)
    number = 256 * number + bytes[i];
  return number;
}

static double
take_count (Walk *self)
{
  return take_number (self, self->count_size);
}

static gboolean
expect (Walk *self, gboolean holds)
{
  if (!holds && self->error == NULL)
    assay_fail_damaged (nc_strerror (NC_ENOTNC), &self->error);
  return self->error == NULL;
}

static void
skip_name (Walk *self)
{
  const double length = take_count (self);

  if (expect (self, length > 0 && length < (double) assay_file_get_size (self->file))
      && length > NC_MAX_NAME)
    g_set_error (&self->error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("A name in the file is longer than netCDF's limit of %d bytes."), NC_MAX_NAME);
  self->at += padded (length);
}

/* Gives the size of an item. */
static double
take_type (Walk *self)
{
  static const guint8 sizes[] = {
    [NC_BYTE] = 1,  [NC_CHAR] = 1,   [NC_SHORT] = 2,  [NC_INT] = 4,
    [NC_FLOAT] = 4, [NC_DOUBLE] = 8, [NC_UBYTE] = 1,  [NC_USHORT] = 2,
    [NC_UINT] = 4,  [NC_INT64] = 8,  [NC_UINT64] = 8,
  };
  const double type = take_number (self, WORD);

  return expect (self, type >= NC_BYTE && type <= NC_UINT64) ? sizes[(int) type] : 0;
}

/* Each item starts with its name. */
static void
take_list (Walk *self, void (*take_item) (Walk *self))
{
  self->at += WORD;

  const double count = take_count (self);

  for (guint64 i = 0; (double) i < count && self->error == NULL; i++)
    {
      skip_name (self);
      take_item (self);
    }
}

static void
take_dimension (Walk *self)
{
  const double length = take_count (self);

  g_array_append_val (self->lengths, length);
}

static void
take_attribute (Walk *self)
{
  const double item_size = take_type (self);
  const double count = take_count (self);

  self->at += padded (item_size * count);
}

static void
take_variable (Walk *self)
{
  const double rank = take_count (self);
  gboolean has_records = FALSE;
  double size = 1;

  for (int axis = 0; axis < rank && expect (self, rank <= NC_MAX_VAR_DIMS); axis++)
    {
      const double id = take_count (self);
      const double length = expect (self, id < self->lengths->len)
                                ? g_array_index (self->lengths, double, (guint) id)
                                : 0;

      has_records |= length == 0;
      size *= MAX (length, 1);
    }
  take_list (self, take_attribute);
  size *= take_type (self);

  /* The size that is stored is wrong from 4 GiB. */
  take_count (self);

  double *end = has_records ? &self->first_record_end : &self->fixed_end;

  *end = fmax (*end, take_number (self, self->offset_size) + size);
  if (has_records)
    {
      self->record_variables++;
      self->record_size += padded (size);
      self->last_row = size;
    }
}

gboolean
assay_check_classic_netcdf (const AssayFile *file, GError **error)
{
  char magic[WORD];

  if (!assay_file_read (file, 0, sizeof magic, magic, error))
    return FALSE;
  if (memcmp (magic, "CDF", 3) != 0)
    return TRUE;

  g_autoptr (GArray) lengths = g_array_new (FALSE, FALSE, sizeof (double));
  Walk self = { file, magic[3] == 5 ? 8 : 4, magic[3] == 1 ? 4 : 8, WORD, .lengths = lengths };
  const double records = take_count (&self);

  take_list (&self, take_dimension);
  take_list (&self, take_attribute);
  take_list (&self, take_variable);
  if (self.error != NULL)
    {
      g_propagate_error (error, self.error);
      return FALSE;
    }

  /* Records are padded variable by variable, unless they hold just one. */
  const double step = self.record_variables > 1 ? self.record_size : self.last_row;
  const double records_end = records > 0 ? self.first_record_end + (records - 1) * step : 0;

  return assay_file_check_extent (file, 0, fmax (self.fixed_end, records_end), error);
}
