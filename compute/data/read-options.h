/* The options of reading, parsed and checked. */
#pragma once

#include "base/format.h"
#include "data/cells/cell.h"
#include "engine/option.h"

/* As a delimiter, a space stands for any run of spaces and tabs. */
#define ASSAY_WHITESPACE ' '

typedef enum
{
  ASSAY_HEADER_AUTO,
  ASSAY_HEADER_YES,
  ASSAY_HEADER_NO,
} AssayHeaderMode;

typedef struct
{
  char delimiter; /* 0 to detect it. */
  int decimal;    /* ASSAY_POINT, ASSAY_COMMA or ASSAY_DETECT. */
  int date_order; /* ASSAY_DAY_FIRST, ASSAY_MONTH_FIRST or ASSAY_DETECT. */
  int header;     /* An AssayHeaderMode. */
  gint64 skip;
  AssayMarks missing;
  gboolean verbatim; /* Every column of a text is text, and only empty cells are missing. */

  /* Each may be NULL. */
  const char *comment, *encoding, *sheet, *hdu, *variable;

  /* What the fields above are made from. */
  const char *delimiter_text, *missing_text;
  AssayArguments *arguments;
} AssayReadOptions;

gboolean assay_read_options_init (AssayReadOptions *self, const AssaySettings *settings,
                                  GError **error);
void assay_read_options_clear (AssayReadOptions *self);

/* As --delimiter spells it. */
AssayText assay_delimiter_name (char delimiter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayReadOptions, assay_read_options_clear)
