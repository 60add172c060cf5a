/* Telling the user what became of the rows and cells. */
#pragma once

#include "data/text/rows.h"

void assay_report_incidents (const AssayDocument *document, const AssayYield *yields, guint n);

typedef struct
{
  const AssayDocument *document;
  const GArray *pieces;
  const char *name;
  const AssayTally *tally;
  const AssayVerdict *verdict;
} AssayColumnReport;

/* Fails if the column's numbers are in doubt. For a text column `doubt` may be set to why an
 * analysis cannot use it. */
gboolean assay_report_column (const AssayColumnReport *report, char **doubt, GError **error);
