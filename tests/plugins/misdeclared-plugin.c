/* A plugin that makes the mistake in $MISTAKE, with the name in $WORD. Without one it is silent,
 * which is a mistake too. */
#include <assay/plugin.h>
#include <stdlib.h>
#include <string.h>

const unsigned assay_plugin_version = ASSAY_PLUGIN_VERSION;

static void
run (AssayStudy *study)
{
}

static double
make_cell (size_t column, size_t row)
{
  return (double) row;
}

void
assay_plugin_declare (AssayAnalysis *analysis)
{
  const char *mistake = getenv ("MISTAKE"), *word = getenv ("WORD");
  const char *const one[] = { "a", NULL }, *const pair[] = { word, "9", NULL };

  if (mistake == NULL)
    return;

  assay_analysis_define (analysis, strcmp (mistake, "name") == 0 ? word : "misdeclared", "Title",
                         "Is listed", strcmp (mistake, "run") == 0 ? NULL : run);
  assay_analysis_add_integer (analysis, "k", "K", "Help.",
                              strcmp (mistake, "default") == 0 ? word : "1", 1,
                              strcmp (mistake, "bounds") == 0 ? 0 : 5);
  if (strcmp (mistake, "option") == 0)
    assay_analysis_add_flag (analysis, word, "Flag", "Help.");
  if (strcmp (mistake, "label") == 0)
    assay_analysis_add_text (analysis, word, NULL, "Help.", NULL);
  if (strcmp (mistake, "choices") == 0)
    assay_analysis_add_choice (analysis, word, "Choice", "Help.", one);
  if (strcmp (mistake, "domain") == 0)
    assay_analysis_set_domain (analysis, word, ".");
  assay_analysis_set_example (analysis, "Example", "Rows",
                              strcmp (mistake, "example") == 0 ? pair : NULL, one,
                              strcmp (mistake, "rows") == 0 ? SIZE_MAX : 3, make_cell);
}
