#include "trees.h"

#include <R_ext/Memory.h>

/* NULL for NA, and if there are no such strings. */
static const char *
get_text (SEXP strings, R_xlen_t index)
{
  if (index >= Rf_xlength (strings) || STRING_ELT (strings, index) == NA_STRING)
    return NULL;
  return Rf_translateCharUTF8 (STRING_ELT (strings, index));
}

static void
add_texts (AssayData *parent, const char *name, SEXP strings)
{
  const void *const mark = vmaxget ();
  const R_xlen_t n = Rf_xlength (strings);
  const char **texts = (const char **) R_alloc (n, sizeof *texts);

  for (R_xlen_t i = 0; i < n; i++)
    texts[i] = get_text (strings, i);
  assay_data_add_texts (parent, name, texts, n);
  vmaxset (mark);
}

/* Of strings, all are added. */
static void
add_cells (AssayData *parent, const char *name, SEXP vector, R_xlen_t first, R_xlen_t n)
{
  if (Rf_isString (vector))
    add_texts (parent, name, vector);
  else if (Rf_inherits (vector, "POSIXct"))
    assay_data_add_times (parent, name, REAL_RO (vector) + first, n);
  else
    assay_data_add_numbers (parent, name, REAL_RO (vector) + first, n);
}

/* Its blocks are vectors and matrices of doubles, and `headers` names the columns of them all. */
static void
add_table (AssayData *parent, const char *name, SEXP blocks)
{
  AssayData *table = assay_data_add_table (parent, name);
  SEXP headers = PROTECT (Rf_getAttrib (blocks, Rf_install ("headers")));
  R_xlen_t column = 0;

  for (R_xlen_t i = 0; i < Rf_xlength (blocks); i++)
    {
      SEXP block = VECTOR_ELT (blocks, i);
      const int is_matrix = Rf_isMatrix (block);
      const R_xlen_t rows = is_matrix ? Rf_nrows (block) : Rf_xlength (block);

      for (int c = 0; c < (is_matrix ? Rf_ncols (block) : 1); c++)
        add_cells (table, get_text (headers, column++), block, c * rows, rows);
    }
  UNPROTECT (1);
}

/* From integers by row, column, channel and page. */
static void
add_pages (AssayData *parent, const char *name, SEXP array)
{
  AssayData *pages = assay_data_add_list (parent, name);
  const int depth = Rf_asInteger (Rf_getAttrib (array, Rf_install ("depth")));
  const int *level = INTEGER_RO (array);
  const int *dim = INTEGER_RO (Rf_getAttrib (array, R_DimSymbol));
  const size_t height = dim[0], width = dim[1], channels = dim[2];

  for (int page = 0; page < dim[3]; page++)
    {
      void *samples = assay_data_add_image (pages, NULL, width, height, channels, depth);

      if (samples == NULL)
        Rf_error ("The image in `%s` is too large.", name);
      for (size_t c = 0; c < channels; c++)
        for (size_t x = 0; x < width; x++)
          for (size_t y = 0; y < height; y++)
            {
              const size_t at = (y * width + x) * channels + c;

              if (depth == 8)
                ((uint8_t *) samples)[at] = *level++;
              else
                ((uint16_t *) samples)[at] = *level++;
            }
    }
}

void
add_elements (AssayData *parent, SEXP list)
{
  SEXP names = PROTECT (Rf_getAttrib (list, R_NamesSymbol));

  for (R_xlen_t i = 0; i < Rf_xlength (list); i++)
    {
      SEXP element = VECTOR_ELT (list, i);
      const char *name = get_text (names, i);

      if (Rf_inherits (element, "assay_table"))
        add_table (parent, name, element);
      else if (Rf_inherits (element, "assay_pages"))
        add_pages (parent, name, element);
      else if (Rf_isNewList (element))
        add_elements (assay_data_add_list (parent, name), element);
      else
        add_cells (parent, name, element, 0, Rf_xlength (element));
    }
  UNPROTECT (1);
}
