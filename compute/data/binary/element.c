#include "data/binary/element.h"

#include <math.h>
#include <string.h>

#include "data/cells/number.h"

AssayColumnType
assay_element_get_type (const AssayElement *self)
{
  if (self->storage == ASSAY_STORED_CHARS || self->storage == ASSAY_STORED_UCS4)
    return ASSAY_COLUMN_TEXT;
  return self->seconds != 0 ? ASSAY_COLUMN_TIME : ASSAY_COLUMN_NUMBER;
}

static inline guint64
load_bits (const guint8 *bytes, gsize size, gboolean big_endian)
{
  guint16 two;
  guint32 four;
  guint64 eight;

  switch (size)
    {
    case 1:
      return *bytes;
    case 2:
      memcpy (&two, bytes, sizeof two);
      return big_endian ? GUINT16_FROM_BE (two) : GUINT16_FROM_LE (two);
    case 4:
      memcpy (&four, bytes, sizeof four);
      return big_endian ? GUINT32_FROM_BE (four) : GUINT32_FROM_LE (four);
    default:
      memcpy (&eight, bytes, sizeof eight);
      return big_endian ? GUINT64_FROM_BE (eight) : GUINT64_FROM_LE (eight);
    }
}

static double
decode_half (guint bits)
{
  const int exponent = (int) (bits >> 10 & 31);
  const guint fraction = bits & 1023;
  double magnitude = ldexp (exponent > 0 ? fraction + 1024 : 2 * fraction, exponent - 25);

  if (exponent == 31)
    magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 ? -magnitude : magnitude;
}

static inline double
decode_bits (guint64 bits, AssayStorage storage, gsize size, guint bit)
{
  const guint64 top = (guint64) 1 << (8 * size - 1);
  const union
  {
    guint32 bits;
    float value;
  } single = { (guint32) bits };
  const union
  {
    guint64 bits;
    double value;
  } full = { bits };

  switch (storage)
    {
    case ASSAY_STORED_FLOAT:
      return size == 8 ? full.value : size == 4 ? single.value : decode_half (bits);
    case ASSAY_STORED_SIGNED:
      return (double) (gint64) ((bits ^ top) - top);
    case ASSAY_STORED_OFFSET:
      return (double) (bits ^ top);
    case ASSAY_STORED_LOGICAL:
      return bits == 'T' ? 1 : bits == 'F' ? 0 : NAN;
    case ASSAY_STORED_BIT:
      return (double) (bits >> (7 - bit) & 1);
    default:
      return (double) bits;
    }
}

/* Inlined once for each size, so that the loads have no branches. */
static inline void
decode_sized (const AssayElement *self, gsize size, const guint8 *bytes, gsize stride, guint bit,
              gsize n, double *restrict values)
{
  for (gsize i = 0; i < n; i++)
    values[i] = decode_bits (load_bits (bytes + i * stride, size, self->big_endian), self->storage,
                             size, bit);
  for (guint k = 0; k < self->n_nulls; k++)
    for (gsize i = 0; i < n; i++)
      if (load_bits (bytes + i * stride, size, self->big_endian) == self->nulls[k])
        values[i] = NAN;
}

static gboolean
is_null_text (const AssayElement *self, AssaySpan text)
{
  const gsize length = text.end - text.start;

  return length == strlen (self->null_text) && memcmp (text.start, self->null_text, length) == 0;
}

static double
decode_digits (const AssayElement *self, const char *field)
{
  const AssaySpan text = assay_span_trim ((AssaySpan){ field, field + self->size });
  const double value = is_null_text (self, text) ? NAN : assay_parse_number (text, '.', FALSE);

  if (self->decimals > 0 && memchr (text.start, '.', text.end - text.start) == NULL)
    return value / pow (10, self->decimals);
  return value;
}

static void
decode_stored (const AssayElement *self, const guint8 *bytes, gsize stride, guint bit, gsize n,
               double *values)
{
  if (self->storage == ASSAY_STORED_DIGITS)
    for (gsize i = 0; i < n; i++)
      values[i] = decode_digits (self, (const char *) bytes + i * stride);
  else if (self->size == 8)
    decode_sized (self, 8, bytes, stride, bit, n, values);
  else if (self->size == 4)
    decode_sized (self, 4, bytes, stride, bit, n, values);
  else if (self->size == 2)
    decode_sized (self, 2, bytes, stride, bit, n, values);
  else
    decode_sized (self, 1, bytes, stride, bit, n, values);
}

/* The usual cells, in one pass. */
static inline gsize
decode_floats (gsize size, gboolean big_endian, const guint8 *bytes, gsize stride, gsize n,
               double *values)
{
  gsize infinite = 0;

#pragma GCC unroll 4
  for (gsize i = 0; i < n; i++)
    {
      values[i] = decode_bits (load_bits (bytes + i * stride, size, big_endian), ASSAY_STORED_FLOAT,
                               size, 0);
      if (G_UNLIKELY (isinf (values[i])))
        {
          values[i] = NAN;
          infinite++;
        }
    }
  return infinite;
}

gsize
assay_element_decode (const AssayElement *self, const guint8 *bytes, gsize stride, guint bit,
                      gsize n, const AssayMarks *missing, double *values)
{
  const gboolean is_single = self->storage == ASSAY_STORED_FLOAT && self->size == 4;
  gsize infinite = 0;

  if (self->storage == ASSAY_STORED_FLOAT && self->size >= 4 && self->n_nulls == 0 && !self->scaled
      && missing->n_numbers == 0 && self->seconds == 0)
    return is_single ? decode_floats (4, self->big_endian, bytes, stride, n, values)
                     : decode_floats (8, self->big_endian, bytes, stride, n, values);

  decode_stored (self, bytes, stride, bit, n, values);
  for (gsize i = 0; self->scaled && i < n; i++)
    values[i] = values[i] * self->scale + self->zero;

  for (guint k = 0; k < missing->n_numbers; k++)
    {
      /* The user types -99.99 for the float that is nearest to it. */
      const double mark = is_single ? (float) missing->numbers[k] : missing->numbers[k];

      for (gsize i = 0; i < n; i++)
        values[i] = values[i] == mark ? NAN : values[i];
    }
  for (gsize i = 0; self->seconds != 0 && i < n; i++)
    values[i] = self->epoch + values[i] * self->seconds / self->per;

  for (gsize i = 0; i < n; i++)
    if (G_UNLIKELY (isinf (values[i])))
      {
        values[i] = NAN;
        infinite++;
      }
  return infinite;
}

const char *
assay_keep_text (const char *text, gsize size, const AssayMarks *missing, GStringChunk *chunk)
{
  const AssaySpan span = assay_span_trim ((AssaySpan){ text, text + strnlen (text, size) });
  const gssize length = span.end - span.start;

  if (assay_cell_read (span, &(AssayCellRules){ missing }).kind <= ASSAY_CELL_DECLARED)
    return NULL;
  if (g_utf8_validate (span.start, length, NULL))
    return g_string_chunk_insert_len (chunk, span.start, length);

  g_autofree char *valid = g_utf8_make_valid (span.start, length);

  return g_string_chunk_insert (chunk, valid);
}

const char *
assay_element_decode_text (const AssayElement *self, const guint8 *bytes, const AssayMarks *missing,
                           GStringChunk *chunk)
{
  if (self->storage == ASSAY_STORED_CHARS)
    {
      const char *text = assay_keep_text ((const char *) bytes, self->size, missing, chunk);

      return text != NULL && !g_str_equal (text, self->null_text) ? text : NULL;
    }

  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < self->size; i += 4)
    {
      const gunichar character = load_bits (bytes + i, 4, self->big_endian);

      g_string_append_unichar (text, g_unichar_validate (character) ? character : 0xfffd);
    }
  return assay_keep_text (text->str, text->len, missing, chunk);
}

gboolean
assay_element_is_long (const AssayElement *self)
{
  return self->storage <= ASSAY_STORED_OFFSET && self->size == 8 && !self->scaled
         && self->seconds == 0;
}

const char *
assay_element_decode_long (const AssayElement *self, const guint8 *bytes, GStringChunk *chunk)
{
  const guint64 bits = load_bits (bytes, 8, self->big_endian);
  char text[24];

  for (guint k = 0; k < self->n_nulls; k++)
    if (bits == self->nulls[k])
      return NULL;
  if (self->storage == ASSAY_STORED_SIGNED)
    g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, (gint64) bits);
  else
    g_snprintf (text, sizeof text, "%" G_GUINT64_FORMAT,
                self->storage == ASSAY_STORED_OFFSET ? bits ^ (guint64) 1 << 63 : bits);
  return g_string_chunk_insert (chunk, text);
}
