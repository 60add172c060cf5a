/* Parsing one piece straight into the columns. */
#pragma once

#include "data/text/pieces.h"
#include "data/text/typing.h"

/* A column being filled. Its cells are doubles or, for text, pointers. */
typedef struct
{
  AssayVerdict verdict;
  gboolean settled; /* Its cells are right already, and are left alone. */
  gpointer cells;
  const AssayDialect *dialect; /* The document's, or one with this column's marks for missing. */
} AssayTarget;

/* How often something happened, and on which line first. */
typedef struct
{
  gsize count, line;
} AssayIncident;

typedef enum
{
  ASSAY_INCIDENT_SHORT_ROW,
  ASSAY_INCIDENT_COMMENT,
  ASSAY_INCIDENT_BLANK,
  ASSAY_INCIDENT_HEADER,
  ASSAY_N_INCIDENTS,
} AssayIncidentKind;

/* Where a piece's rows go, and what they held. */
typedef struct
{
  gsize first_row, rows;
  AssayTally *tallies; /* One a column. */
  AssayIncident incidents[ASSAY_N_INCIDENTS];
  GStringChunk *texts; /* Made for the first cell of text. */
  GError *error;
} AssayYield;

/* Reads at most piece->max_rows rows. On failure sets yield->error. */
void assay_parse_rows (const AssayDocument *document, const AssayTextPiece *piece,
                       const AssayTarget *targets, AssayYield *yield);
