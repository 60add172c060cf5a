/* A plugin whose file has the flaw that a macro names. */
#include <assay/plugin.h>

void assay_study_foretell (AssayStudy *study);

#if defined LATER_VERSION
const unsigned assay_plugin_version = ASSAY_PLUGIN_VERSION + 1;
#elif !defined NO_VERSION
const unsigned assay_plugin_version = ASSAY_PLUGIN_VERSION;
#endif

#ifndef NO_ENTRY
static void
run (AssayStudy *study)
{
#ifdef MISSING_SYMBOL
  assay_study_foretell (study);
#endif
}

void
assay_plugin_declare (AssayAnalysis *analysis)
{
  assay_analysis_define (analysis, "flawed", "Flawed", "Must not be listed", run);
}
#endif
