/* What tells runs apart, in a few words. */
#pragma once

#include "runs.h"

/* Every option that a run of this plugin can have, as pointers to AssayOption: the plugin's own,
 * then those of shaping and of the engine. */
GPtrArray *assay_plugin_list_run_options (const AssayPlugin *plugin);

/* Valid UTF-8 on one line, with an ellipsis in place of all past `length` characters. It does not
 * read further, since a list of rows may be megabytes long. */
char *assay_shorten (const char *text, gsize length);

/* For each run, its name, or else the options that it does not share with all of `runs` of the same
 * analysis and data, or else the title of its analysis. */
GStrv assay_runs_make_titles (const AssayRun *const *runs, guint n);

/* For each run, its analysis and its data where `runs` differ in those and `titles` does not say
 * so; else "". */
GStrv assay_runs_make_subtitles (const AssayRun *const *runs, guint n, GStrv titles);

/* For legends: its name, or else its number with both of those. */
GStrv assay_runs_make_labels (const AssayRun *const *runs, guint n);

/* The digest that a run keeps. It also has the names of the choices that the analysis made. */
AssayResult *assay_run_make_digest (const AssayPlugin *plugin, const AssayResult *result);
