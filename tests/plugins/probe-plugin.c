/* A plugin that reports what it is given, or does the wrong that --act names. */
#include <assay/plugin.h>
#include <string.h>

const unsigned assay_plugin_version = ASSAY_PLUGIN_VERSION;

static void
read_row (AssayStudy *study, const void *data, size_t row, void *partial)
{
  double value;

  for (size_t c = 0; c < assay_study_count_columns (study, "x"); c++)
    if (assay_study_read (study, "x", c, row, 1, &value))
      *(double *) partial += value;
  if (*(double *) partial < 0)
    assay_study_fail (study, "Row %zu is negative.", assay_study_get_row_number (study, row));
}

/* Running totals are right only if the rows are merged in order. */
static void
add_up (void *data, size_t row, const void *partial)
{
  double *totals = data;

  totals[row] = (row > 0 ? totals[row - 1] : 0) + *(const double *) partial;
}

static void
work_for_ever (AssayStudy *study, const void *data, size_t unit, void *partial)
{
  while (assay_study_goes_on (study))
    continue;
}

static void
note_in_work (AssayStudy *study, const void *data, size_t unit, void *partial)
{
  assay_study_note (study, "Out of turn.");
}

static void
report (AssayStudy *study, const double *totals, size_t rows)
{
  const char *const words[] = { assay_study_get_header (study, "x", 0), NULL };

  assay_study_add_number (study, "total", "Total", totals[rows - 1]);
  assay_study_add_number (study, "flag", "Flag", assay_study_get_number (study, "flag"));
  assay_study_add_number (study, "whole", "Whole", assay_study_get_number (study, "whole"));
  assay_study_add_number (study, "real", "Real", assay_study_get_number (study, "real"));
  assay_study_add_number (study, "index", "Index", assay_study_get_number (study, "side"));
  assay_study_add_text (study, "side", "Side", assay_study_get_text (study, "side"));
  assay_study_add_count (study, "seed", "Seed", assay_study_get_seed (study));
  assay_study_warn (study, "%d%% made up.", 100);

  assay_study_add_table (study, "words", "Words", 2);
  assay_study_add_texts (study, "word", words);
  assay_study_add_row_table (study, "rows", "Rows");
  assay_study_add_numbers (study, "running", "m", totals);

  assay_study_add_figure (study, "totals", "Totals", "Across", "Up");
  assay_study_draw (study, ASSAY_DRAW_ROWS, "Rows", totals, totals, rows);
  assay_study_draw (study, ASSAY_DRAW_BARS, "Bars", totals, totals, rows);
}

static void
do_wrong (AssayStudy *study, const char *act, double *totals, size_t rows)
{
  if (strcmp (act, "for-ever") == 0)
    assay_study_share_out (study, "Waiting", rows, sizeof (double), work_for_ever, add_up, totals);
  else if (strcmp (act, "note-in-work") == 0)
    assay_study_share_out (study, "Noting", rows, sizeof (double), note_in_work, add_up, totals);
  else if (strcmp (act, "memory") == 0)
    assay_study_allocate (study, SIZE_MAX / 2, 16);
  else if (strcmp (act, "unknown-option") == 0)
    assay_study_get_number (study, "absent");
  else if (strcmp (act, "other-type") == 0)
    assay_study_get_text (study, "x");
  else if (strcmp (act, "past-end") == 0)
    assay_study_read (study, "x", 0, 1, rows, totals);
  else if (strcmp (act, "no-such-column") == 0)
    assay_study_read (study, "x", 9, 0, rows, totals);
  else if (strcmp (act, "same-value") == 0)
    assay_study_add_count (study, "total", "Total", 1);
  else if (strcmp (act, "path") == 0)
    assay_study_add_table (study, "../up", "Up", 1);
  else if (strcmp (act, "no-table") == 0)
    assay_study_add_numbers (study, "early", NULL, totals);
  else if (strcmp (act, "no-figure") == 0)
    assay_study_draw (study, ASSAY_DRAW_LINE, "Early", totals, totals, rows);
}

static void
run (AssayStudy *study)
{
  const size_t rows = assay_study_count_rows (study);
  const char *act = assay_study_get_text (study, "act");
  double *totals = assay_study_allocate (study, rows, sizeof (double));

  if (totals == NULL
      || !assay_study_share_out (study, "Adding", rows, sizeof (double), read_row, add_up, totals))
    return;
  if (act != NULL)
    do_wrong (study, act, totals, rows);
  report (study, totals, rows);
}

static int
guess (const char *option, const char *header)
{
  return strncmp (header, "probe", 5) == 0 ? 2 : strcmp (header, "id") != 0;
}

void
assay_plugin_declare (AssayAnalysis *analysis)
{
  static const char *const sides[] = { "left", "Left", "right", "Right", NULL };

  assay_analysis_define (analysis, "probe", "Probe", "Reports what it is given", run);
  assay_analysis_add_columns (analysis, "x", "Columns", "Are added up.", 0);
  assay_analysis_add_flag (analysis, "flag", "Flag", "Is reported.");
  assay_analysis_add_integer (analysis, "whole", "Whole", "Is reported.", NULL, -5, 5);
  assay_analysis_add_number (analysis, "real", "Real", "Is reported.", "0.5", 0, 1);
  assay_analysis_add_choice (analysis, "side", "Side", "Is reported.", sides);
  assay_analysis_add_text (analysis, "act", "Act", "What to do wrong.", NULL);
  assay_analysis_set_guess (analysis, guess);
}
