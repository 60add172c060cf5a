/* The trees. Their leaves are the engine's own columns and images, so nothing large is copied. */
#include <math.h>

#include "api/api.h"
#include "data/column-private.h"

struct AssayData
{
  AssayDataKind kind;
  char *name;
  GPtrArray *items;
  AssayColumn *column;
  AssayImage *image;
};

static AssayData *
data_new (const char *name, AssayDataKind kind)
{
  AssayData *self = g_new0 (AssayData, 1);

  self->kind = kind;
  self->name = name != NULL ? g_utf8_make_valid (name, -1) : NULL;
  if (kind == ASSAY_DATA_LIST || kind == ASSAY_DATA_TABLE)
    self->items = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_data_free);
  return self;
}

static AssayData *
add (AssayData *parent, const char *name, AssayDataKind kind)
{
  AssayData *item = data_new (name, kind);

  g_ptr_array_add (parent->items, item);
  return item;
}

AssayData *
assay_data_new (void)
{
  return data_new (NULL, ASSAY_DATA_LIST);
}

void
assay_data_free (AssayData *self)
{
  if (self == NULL)
    return;
  g_free (self->name);
  g_clear_pointer (&self->items, g_ptr_array_unref);
  g_clear_pointer (&self->column, assay_column_unref);
  g_clear_pointer (&self->image, assay_image_unref);
  g_free (self);
}

AssayData *
assay_data_add_list (AssayData *parent, const char *name)
{
  return add (parent, name, ASSAY_DATA_LIST);
}

AssayData *
assay_data_add_table (AssayData *parent, const char *name)
{
  return add (parent, name, ASSAY_DATA_TABLE);
}

void
api_add_column (AssayData *parent, const char *name, AssayDataKind kind, AssayColumn *column)
{
  add (parent, name, kind)->column = column;
}

void
api_add_page (AssayData *parent, const char *name, AssayImage *image)
{
  add (parent, name, ASSAY_DATA_IMAGE)->image = image;
}

void
assay_data_add_numbers (AssayData *parent, const char *name, const double *values, size_t n)
{
  api_add_column (parent, name, ASSAY_DATA_NUMBERS,
                  assay_column_new_borrowed (NULL, ASSAY_COLUMN_NUMBER, values, n));
}

void
assay_data_add_times (AssayData *parent, const char *name, const double *values, size_t n)
{
  api_add_column (parent, name, ASSAY_DATA_TIMES,
                  assay_column_new_borrowed (NULL, ASSAY_COLUMN_TIME, values, n));
}

void
assay_data_add_texts (AssayData *parent, const char *name, const char *const *texts, size_t n)
{
  g_autoptr (GPtrArray) mended = g_ptr_array_new_with_free_func (g_free);
  g_autofree const char **valid = g_new (const char *, n);

  for (size_t i = 0; i < n; i++)
    {
      valid[i] = texts[i];
      if (texts[i] != NULL && !g_utf8_validate (texts[i], -1, NULL))
        {
          valid[i] = g_utf8_make_valid (texts[i], -1);
          g_ptr_array_add (mended, (gpointer) valid[i]);
        }
    }
  api_add_column (parent, name, ASSAY_DATA_TEXTS, assay_column_new_texts (NULL, valid, n));
}

void *
assay_data_add_image (AssayData *parent, const char *name, unsigned width, unsigned height,
                      unsigned channels, unsigned depth)
{
  if (width == 0 || height == 0 || channels == 0 || channels > 4 || (depth != 8 && depth != 16))
    return NULL;

  AssayImage *image = assay_image_new (&(AssayImageShape){ width, height, channels, depth }, NULL);

  if (image == NULL)
    return NULL;
  api_add_page (parent, name, image);
  return assay_image_get_samples (image);
}

void
api_add_nothing (AssayData *parent, const char *name)
{
  add (parent, name, ASSAY_DATA_NOTHING);
}

static AssayColumn *
make_single (double number)
{
  return assay_column_new_numbers (NULL, NULL, g_memdup2 (&number, sizeof number), 1);
}

void
api_add_number (AssayData *parent, const char *name, double number)
{
  api_add_column (parent, name, ASSAY_DATA_NUMBERS, make_single (number));
}

void
api_add_count (AssayData *parent, const char *name, guint64 count)
{
  api_add_column (parent, name, ASSAY_DATA_COUNTS,
                  assay_column_new_counts (NULL, g_memdup2 (&count, sizeof count), 1));
}

void
api_add_flag (AssayData *parent, const char *name, gboolean flag)
{
  api_add_column (parent, name, ASSAY_DATA_FLAGS, make_single (flag ? 1 : 0));
}

void
api_add_text (AssayData *parent, const char *name, const char *text)
{
  if (text != NULL)
    assay_data_add_texts (parent, name, &text, 1);
  else
    api_add_nothing (parent, name);
}

const AssayColumn *
api_get_column (const AssayData *data)
{
  return data != NULL ? data->column : NULL;
}

const AssayImage *
api_get_page (const AssayData *data)
{
  return data != NULL ? data->image : NULL;
}

AssayDataKind
assay_data_get_kind (const AssayData *self)
{
  return self != NULL ? self->kind : ASSAY_DATA_NOTHING;
}

const char *
assay_data_get_name (const AssayData *self)
{
  return self != NULL ? self->name : NULL;
}

static size_t
count_items (const AssayData *self)
{
  return self != NULL && self->items != NULL ? self->items->len : 0;
}

static size_t
count_cells (const AssayData *self)
{
  return self != NULL && self->column != NULL ? assay_column_get_rows (self->column) : 0;
}

size_t
assay_data_get_length (const AssayData *self)
{
  return count_items (self) + count_cells (self);
}

const AssayData *
assay_data_get_item (const AssayData *self, size_t index)
{
  return index < count_items (self) ? self->items->pdata[index] : NULL;
}

const AssayData *
assay_data_find (const AssayData *self, const char *name)
{
  for (size_t i = 0; i < count_items (self); i++)
    if (g_strcmp0 (assay_data_get_name (self->items->pdata[i]), name) == 0)
      return self->items->pdata[i];
  return NULL;
}

double
assay_data_get_number (const AssayData *self, size_t index)
{
  if (index >= count_cells (self))
    return NAN;

  const double *values = assay_column_peek (self->column);

  return values != NULL ? values[index] : assay_column_get_number (self->column, index);
}

uint64_t
assay_data_get_count (const AssayData *self, size_t index)
{
  return index < count_cells (self) ? assay_column_get_count (self->column, index) : UINT64_MAX;
}

const char *
assay_data_get_text (const AssayData *self, size_t index)
{
  return index < count_cells (self) ? assay_column_get_text (self->column, index) : NULL;
}

const void *
assay_data_get_image (const AssayData *self, unsigned *width, unsigned *height, unsigned *channels,
                      unsigned *depth)
{
  const AssayImage *image = api_get_page (self);
  const AssayImageShape shape =
      image != NULL ? *assay_image_get_shape (image) : (AssayImageShape){ 0 };

  *width = shape.width;
  *height = shape.height;
  *channels = shape.channels;
  *depth = shape.depth;
  return image != NULL ? assay_image_peek (image) : NULL;
}
