#include "data/formats/fits/header.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "data/reading.h"

#define CARD 80

static gboolean
matches (const char *pattern, const char *card)
{
  return g_regex_match_simple (pattern, card, G_REGEX_RAW, 0);
}

gboolean
assay_check_fits_header (const AssayFile *file, guint64 offset, GError **error)
{
  static const char *const mandatory[] = { "XTENSION", "BITPIX", "NAXIS",  "NAXIS1",
                                           "NAXIS2",   "PCOUNT", "GCOUNT", "TFIELDS" };
  char card[CARD + 1] = "";

  /* A header that is cut off is for CFITSIO to report. */
  for (gsize i = 0; assay_file_read (file, offset + i * CARD, CARD, card, NULL); i++)
    {
      if (i == 0 && strstr (card, "TABLE") == NULL)
        return TRUE;

      /* Without these, CFITSIO allocates by counts that it has never set. */
      if (i > 0 && i < G_N_ELEMENTS (mandatory))
        {
          g_autofree char *pattern = g_strdup_printf ("^%-8s= +\\+?\\d{1,18} *(/|$)", mandatory[i]);

          if (!matches (pattern, card))
            return assay_fail_damaged (_ ("a table's header lacks a mandatory keyword"), error);
        }

      /* A name whose quote is not closed overruns its buffer. */
      if (g_str_has_prefix (card, "TTYPE")
          && !matches ("^.{8}= +(?>'([^']|'')*+'|[^' ]{0,40} *(/|$))", card))
        return assay_fail_damaged (_ ("the name of a column is garbled"), error);
      if (g_str_has_prefix (card, "END     "))
        break;
    }
  return TRUE;
}
