/* What the files behind <assay/plugin.h> share. */
#pragma once

#include "api/adapter.h"
#include "api/assay/plugin.h"

/* An adapted plugin's parameters are an array of these, one for each option. */
typedef union
{
  gboolean flag;
  gint64 integer;
  double number;
  int choice;
  const char *text;
  AssayColumns columns;
} ApiField;

struct AssayAnalysis
{
  AssayPlugin plugin; /* First, so that each is found from the other. */
  GArray *options;
  GPtrArray *owned; /* The text and lists that the descriptor points to. */
  const char *folder;
  GError *fault; /* The first in its declaration. */

  AssayStudyFunc run;
  AssayGuessFunc guess;

  AssayExample examples[2];
  const char *const *example_headers;
  gsize example_rows;
  AssayCellFunc make_cell;
};

struct AssayStudy
{
  const AssayPlugin *plugin;
  const AssayCall *call;
  AssayJob *job;
  AssayResult *result; /* NULL in a unit of work, which has a study of its own. */
  GError *failure;
  GPtrArray *memory;

  /* The latest, which the result holds. */
  AssayTable *table;
  gsize table_rows;
  AssayFigure *figure;
};

gboolean api_is_name (const char *name);

/* What can be judged only of a whole declaration. */
gboolean api_check_analysis (const AssayAnalysis *self, GError **error);

/* Takes over `error`. Gives FALSE. */
gboolean api_study_keep_failure (AssayStudy *self, GError *error);

/* Gives `holds`, and otherwise fails the run because the plugin called `function` wrongly.
 * `subject` is the name that it gave, or NULL. */
gboolean api_study_require (AssayStudy *self, gboolean holds, const char *function,
                            const char *subject);

/* The plugin's words in the user's language, as valid UTF-8. NULL stays NULL. */
char *api_study_translate (const AssayStudy *self, const char *text);
char *api_study_format (const AssayStudy *self, const char *format, va_list arguments);
