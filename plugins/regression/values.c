/* The numbers of one fit. They are listed once, and become either the result's values or a row of
 * the table of groups. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "study.h"

#define MOST_ENTRIES 32

typedef enum
{
  NUMBER,
  COUNT,
  FLAG,
} Kind;

typedef struct
{
  const char *section; /* Translatable, as is `label`; NULL to keep it from people. */
  const char *name, *label;
  Kind kind;
  double value; /* NaN is undefined. */
} Entry;

typedef struct
{
  Entry entries[MOST_ENTRIES];
  guint n;
  const char *section;
  gboolean has_slope;
} List;

static void
add (List *self, const char *name, const char *label, Kind kind, double value)
{
  self->entries[self->n++] = (Entry){ self->section, name, label, kind, value };
}

static void
add_of_slope (List *self, const char *name, const char *label, double value)
{
  if (self->has_slope)
    add (self, name, label, NUMBER, value);
}

static void
list_ordinary (List *self, const char *const *names, const Ordinary *fit)
{
  add_of_slope (self, names[0], N_ ("Slope"), fit->estimates[1]);
  add_of_slope (self, names[1], N_ ("Slope’s standard error"), fit->errors[1]);
  add (self, names[2], N_ ("Intercept"), NUMBER, fit->estimates[0]);
  add (self, names[3], N_ ("Intercept’s standard error"), NUMBER, fit->errors[0]);
  add (self, names[4], N_ ("Residual deviation σ"), NUMBER, fit->sigma);
  add (self, names[5], N_ ("R²"), NUMBER, fit->r2);
}

static void
list_group (List *self, const Study *study, gsize group)
{
  static const char *const rls[] = { "rls_slope",        "rls_slope_se", "rls_intercept",
                                     "rls_intercept_se", "rls_sigma",    "rls_r2" };
  static const char *const ols[] = { "ols_slope",        "ols_slope_se", "ols_intercept",
                                     "ols_intercept_se", "ols_sigma",    "ols_r2" };
  const Sample *sample = &study->samples.items[group];
  const Outcome *outcome = &study->outcomes[group];
  const gboolean fitted = sample->refusal == NOT_REFUSED, has_h = method_has_h (study->method);
  const gboolean has_interval = study->method == &methods[METHOD_THEIL_SEN];

  self->n = 0;
  self->has_slope = study->predictors == 1;
  self->section = study->method->title;
  add_of_slope (self, "slope", N_ ("Slope"), outcome->estimates[1]);
  add (self, "intercept", N_ ("Intercept"), NUMBER, outcome->estimates[0]);
  add (self, "scale", N_ ("Scale"), NUMBER, outcome->scale);
  add (self, "n", N_ ("Rows"), COUNT, sample->problem.n);
  add (self, "outliers", N_ ("Outliers"), COUNT, fitted ? (double) outcome->outliers : NAN);
  add (self, "h", has_h ? N_ ("Rows covered, h") : NULL, COUNT,
       fitted && has_h ? (double) sample->problem.h : NAN);
  add (self, "objective", isnan (outcome->objective) ? NULL : N_ ("Objective"), NUMBER,
       outcome->objective);
  add (self, "raw_scale", isnan (outcome->raw_scale) ? NULL : N_ ("Raw scale"), NUMBER,
       outcome->raw_scale);
  /* xgettext:no-c-format */
  add_of_slope (self, "slope_low", has_interval ? N_ ("Slope, 95% from") : NULL,
                sample->fit.slope_low + 0.0);
  /* xgettext:no-c-format */
  add_of_slope (self, "slope_high", has_interval ? N_ ("Slope, 95% to") : NULL,
                sample->fit.slope_high + 0.0);
  add (self, "exact", N_ ("Exact answer"), FLAG,
       fitted ? (double) (sample->fit.exact != FALSE) : NAN);
  add (self, "exact_fit", outcome->exact_fit ? N_ ("Exact fit") : NULL, FLAG,
       fitted ? (double) outcome->exact_fit : NAN);

  self->section = N_ ("Least Squares Without Outliers");
  list_ordinary (self, rls, &outcome->rls);
  self->section = N_ ("Least Squares on All Rows");
  list_ordinary (self, ols, &outcome->ols);
}

static guint64
to_count (double value)
{
  return isnan (value) ? ASSAY_COUNT_MISSING : (guint64) value;
}

static void
add_as_values (const Study *study, AssayResult *result)
{
  List list;

  list_group (&list, study, 0);
  for (guint i = 0; i < list.n; i++)
    {
      const Entry *entry = &list.entries[i];
      const char *label = entry->label != NULL ? _ (entry->label) : NULL;

      if (i == 0 || entry->section != entry[-1].section)
        assay_result_begin_section (result, _ (entry->section));
      if (entry->kind == NUMBER)
        assay_result_add_number (result, entry->name, label, entry->value);
      else if (entry->kind == COUNT)
        assay_result_add_count (result, entry->name, label, to_count (entry->value));
      else
        assay_result_add_flag (result, entry->name, label, entry->value == 1);
    }
}

static void
add_as_table (const Study *study, AssayResult *result)
{
  const gsize groups = study->samples.n;
  g_autoptr (AssayTable) table = assay_table_new ();
  double *numbers[MOST_ENTRIES] = { NULL };
  guint64 *counts[MOST_ENTRIES] = { NULL };
  List list;

  assay_table_add (
      table, assay_column_new_texts ("group", (const char *const *) study->groups->names, groups));
  list_group (&list, study, 0);
  for (guint i = 0; i < list.n; i++)
    if (list.entries[i].kind == NUMBER)
      {
        numbers[i] = g_new (double, groups);
        assay_table_add (table,
                         assay_column_new_numbers (list.entries[i].name, NULL, numbers[i], groups));
      }
    else
      {
        counts[i] = g_new (guint64, groups);
        assay_table_add (table, assay_column_new_counts (list.entries[i].name, counts[i], groups));
      }

  for (gsize g = 0; g < groups; g++)
    {
      list_group (&list, study, g);
      for (guint i = 0; i < list.n; i++)
        if (numbers[i] != NULL)
          numbers[i][g] = list.entries[i].value;
        else if (counts[i] != NULL)
          counts[i][g] = to_count (list.entries[i].value);
    }
  assay_result_add_table (result, "groups", _ ("Groups"), table);
}

void
values_add (const Study *study, AssayResult *result)
{
  gsize outliers = 0;

  if (study->groups == NULL)
    {
      add_as_values (study, result);
      return;
    }

  for (gsize g = 0; g < study->samples.n; g++)
    outliers += study->outcomes[g].outliers;
  assay_result_begin_section (result, _ (study->method->title));
  assay_result_add_count (result, "groups", _ ("Groups"), study->samples.n);
  assay_result_add_count (result, "n", _ ("Rows"), study->n);
  assay_result_add_count (result, "outliers", _ ("Outliers"), outliers);
  add_as_table (study, result);
}
