#include "data/bounds.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/format.h"

gboolean
assay_check_columns (double columns, GError **error)
{
  return columns <= ASSAY_MAX_COLUMNS
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("The table is wider than the limit of %s columns. Save fewer columns, "
                           "or swap rows and columns."),
                        assay_format_count (ASSAY_MAX_COLUMNS).text);
}
