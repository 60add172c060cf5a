#include "trees.h"

#include <R_ext/Arith.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

#define LARGEST_EXACT (UINT64_C (1) << 53)

static SEXP
make_string (const char *text)
{
  return text != NULL ? Rf_mkCharCE (text, CE_UTF8) : NA_STRING;
}

static void
set_attribute (SEXP object, const char *name, SEXP value)
{
  PROTECT (value);
  Rf_setAttrib (object, Rf_install (name), value);
  UNPROTECT (1);
}

static SEXP
make_list (const AssayData *data)
{
  const R_xlen_t n = assay_data_get_length (data);
  SEXP list = PROTECT (Rf_allocVector (VECSXP, n));
  SEXP names = PROTECT (Rf_allocVector (STRSXP, n));

  for (R_xlen_t i = 0; i < n; i++)
    {
      const AssayData *item = assay_data_get_item (data, i);

      SET_VECTOR_ELT (list, i, make_object (item));
      SET_STRING_ELT (names, i, make_string (assay_data_get_name (item)));
    }
  if (n > 0 && STRING_ELT (names, 0) != NA_STRING)
    Rf_setAttrib (list, R_NamesSymbol, names);
  UNPROTECT (2);
  return list;
}

static SEXP
make_data_frame (const AssayData *data)
{
  const size_t rows = assay_data_get_length (assay_data_get_item (data, 0));

  if (rows > INT_MAX)
    Rf_error ("The table %s has more rows than a data frame can hold.", assay_data_get_name (data));

  SEXP frame = PROTECT (make_list (data));
  SEXP row_names = PROTECT (Rf_allocVector (INTSXP, 2));

  /* R's short form of 1, 2, 3... */
  INTEGER (row_names)[0] = NA_INTEGER;
  INTEGER (row_names)[1] = -(int) rows;
  set_attribute (frame, "row.names", row_names);
  set_attribute (frame, "class", Rf_mkString ("data.frame"));
  UNPROTECT (2);
  return frame;
}

static SEXP
make_digits (const AssayData *data)
{
  const R_xlen_t n = assay_data_get_length (data);
  SEXP strings = PROTECT (Rf_allocVector (STRSXP, n));

  for (R_xlen_t i = 0; i < n; i++)
    {
      const uint64_t count = assay_data_get_count (data, i);
      char text[24];

      snprintf (text, sizeof text, "%" PRIu64, count);
      SET_STRING_ELT (strings, i, make_string (count != UINT64_MAX ? text : NULL));
    }
  UNPROTECT (1);
  return strings;
}

static void
mark_as_times (SEXP numbers)
{
  SEXP classes = PROTECT (Rf_allocVector (STRSXP, 2));

  SET_STRING_ELT (classes, 0, make_string ("POSIXct"));
  SET_STRING_ELT (classes, 1, make_string ("POSIXt"));
  set_attribute (numbers, "class", classes);
  set_attribute (numbers, "tzone", Rf_mkString ("UTC"));
  UNPROTECT (1);
}

static SEXP
make_numbers (const AssayData *data)
{
  const AssayDataKind kind = assay_data_get_kind (data);
  const R_xlen_t n = assay_data_get_length (data);
  SEXP numbers = PROTECT (Rf_allocVector (REALSXP, n));
  double *values = REAL (numbers);
  int rounded = 0;

  for (R_xlen_t i = 0; i < n; i++)
    {
      const double value = assay_data_get_number (data, i);

      values[i] = isnan (value) ? NA_REAL : value;
      if (kind == ASSAY_DATA_COUNTS && value >= (double) LARGEST_EXACT)
        rounded |= assay_data_get_count (data, i) > LARGEST_EXACT;
    }
  if (rounded)
    set_attribute (numbers, "digits", make_digits (data));
  if (kind == ASSAY_DATA_TIMES)
    mark_as_times (numbers);

  SEXP object = kind == ASSAY_DATA_FLAGS ? Rf_coerceVector (numbers, LGLSXP) : numbers;

  UNPROTECT (1);
  return object;
}

static SEXP
make_strings (const AssayData *data)
{
  const R_xlen_t n = assay_data_get_length (data);
  SEXP strings = PROTECT (Rf_allocVector (STRSXP, n));

  for (R_xlen_t i = 0; i < n; i++)
    SET_STRING_ELT (strings, i, make_string (assay_data_get_text (data, i)));
  UNPROTECT (1);
  return strings;
}

/* Integers by row, column and channel. */
static SEXP
make_page (const AssayData *data)
{
  unsigned width, height, channels, depth;
  const void *samples = assay_data_get_image (data, &width, &height, &channels, &depth);
  SEXP array = PROTECT (Rf_alloc3DArray (INTSXP, height, width, channels));
  int *level = INTEGER (array);

  for (size_t c = 0; c < channels; c++)
    for (size_t x = 0; x < width; x++)
      for (size_t y = 0; y < height; y++)
        {
          const size_t at = (y * width + x) * channels + c;

          *level++ =
              depth == 8 ? ((const uint8_t *) samples)[at] : ((const uint16_t *) samples)[at];
        }
  UNPROTECT (1);
  return array;
}

SEXP
make_object (const AssayData *data)
{
  switch (assay_data_get_kind (data))
    {
    case ASSAY_DATA_LIST:
      return make_list (data);
    case ASSAY_DATA_TABLE:
      return make_data_frame (data);
    case ASSAY_DATA_NUMBERS:
    case ASSAY_DATA_TIMES:
    case ASSAY_DATA_COUNTS:
    case ASSAY_DATA_FLAGS:
      return make_numbers (data);
    case ASSAY_DATA_TEXTS:
      return make_strings (data);
    case ASSAY_DATA_IMAGE:
      return make_page (data);
    default:
      return R_NilValue;
    }
}
