/* What each option of shaping does to whole tables. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "data/column-private.h"
#include "data/input-private.h"
#include "data/names.h"
#include "data/share.h"
#include "shaping/row-list.h"
#include "shaping/shaping-private.h"
#include "shaping/times.h"

#define ROWS_GLANCED_AT 100

/* One option's work on one input. */
typedef struct
{
  AssayShaping *shaping;
  ShapedInput *input;
  const char *text;
  guint line;
  AssaySynonyms synonyms;
  AssayJob *job;
  AssayFault fault;
} Task;

typedef gboolean (*TaskFunc) (Task *task, GError **error);

static void
remark (Task *task, GPtrArray *remarks, const char *text)
{
  g_autofree char *name = g_filename_display_name (assay_input_get_path (task->input->input));

  g_ptr_array_add (remarks, task->shaping->n_inputs > 1 ? g_strdup_printf ("%s: %s", name, text)
                                                        : g_strdup (text));
}

/* Takes over `column`, which takes the place of any with its name. Gives whether there was one. */
static gboolean
put_column (ShapedInput *input, AssayColumn *column)
{
  const char *name = assay_column_get_name (column);
  g_autoptr (AssayTable) shared = input->uncut;
  const AssayColumn *old = assay_table_find (shared, name, NULL);
  const gboolean replaces = old != NULL && assay_names_match (assay_column_get_name (old), name);

  assay_column_set_first_row (column, assay_input_get_first_row (input->input));
  input->uncut = assay_table_copy (shared);
  if (replaces)
    assay_table_replace (input->uncut, old, column);
  else
    assay_table_add (input->uncut, column);
  return replaces;
}

static const AssayColumn *
find_column (Task *task, const char *option, const char *name, GError **error)
{
  const AssayColumn *column = assay_find_column (task->input->uncut, name, task->synonyms, error);

  task->fault.lacks_column = column == NULL;
  if (column == NULL)
    g_prefix_error (error, "--%s: ", option);
  return column;
}

static gboolean
make_time (Task *task, GError **error)
{
  const gboolean one_name = assay_table_find (task->input->uncut, task->text, NULL) != NULL;
  g_auto (GStrv) names = g_strsplit (task->text, ",", one_name ? 1 : -1);
  ShapingTimeParts parts = { .n = g_strv_length (names),
                             .format = task->shaping->params->time_format };
  g_autofree char *warning = NULL;

  if (parts.n == 0 || parts.n > SHAPING_MAX_TIME_PARTS)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--time takes 1 to %d columns."),
                       SHAPING_MAX_TIME_PARTS);
  for (guint c = 0; c < parts.n; c++)
    if ((parts.columns[c] = find_column (task, "time", names[c], error)) == NULL)
      return FALSE;

  AssayColumn *times = shaping_make_times (&parts, task->job, &warning, error);
  if (times == NULL)
    return FALSE;
  if (warning != NULL)
    remark (task, task->shaping->warnings, warning);
  put_column (task->input, times);
  return TRUE;
}

static AssayExpression *
compile (Task *task, const char *option, gsize start, GError **error)
{
  AssayExpression *expression = assay_expression_new (task->text, start, task->input->uncut,
                                                      task->synonyms, &task->fault, error);

  if (expression == NULL)
    g_prefix_error (error, "--%s: ", option);
  return expression;
}

gsize
assay_shaping_split_definition (const char *text, char **name, char **unit)
{
  g_autoptr (GRegex) head = g_regex_new (
      "^\\s*(?|`([^`]+)`|([^][`=<>!]*[^][`=<>!\\s]))\\s*(?:\\[\\s*(.*?)\\s*\\])?\\s*=(?!=)", 0, 0,
      NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int start;

  if (!g_utf8_validate (text, -1, NULL) || !g_regex_match (head, text, 0, &match))
    return 0;
  g_match_info_fetch_pos (match, 0, NULL, &start);
  *name = g_match_info_fetch (match, 1);
  *unit = g_match_info_fetch (match, 2);
  return start;
}

static gboolean
define (Task *task, GError **error)
{
  g_autofree char *name = NULL, *unit = NULL;
  const gsize start = assay_shaping_split_definition (task->text, &name, &unit);

  if (start == 0)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--define must be NAME=EXPRESSION, or NAME[unit]=EXPRESSION."));

  const gsize rows = assay_table_get_rows (task->input->uncut);
  g_autoptr (AssayExpression) expression = compile (task, "define", start, error);
  g_autofree double *values =
      expression != NULL ? assay_new (double, rows, _ ("the defined column"), error) : NULL;

  if (values == NULL || !assay_expression_evaluate (expression, task->job, values, error))
    return FALSE;
  if (put_column (task->input,
                  assay_column_new_doubles (name, unit, assay_expression_get_type (expression),
                                            g_steal_pointer (&values), rows)))
    {
      g_autofree char *note = g_strdup_printf (
          _ ("The defined column “%s” takes the place of the one with that name."), name);

      remark (task, task->shaping->notes, note);
    }
  return TRUE;
}

/* The flags are the input's alone until shaping ends. */
static guint8 *
get_flags (ShapedInput *input, GError **error)
{
  const gsize rows = assay_table_get_rows (input->uncut);

  if (input->kept == NULL)
    {
      guint8 *flags = assay_new (guint8, rows, _ ("the cut"), error);

      if (flags == NULL)
        return NULL;
      input->kept = g_bytes_new_take (memset (flags, TRUE, rows), rows);
    }
  return (guint8 *) g_bytes_get_data (input->kept, NULL);
}

static gboolean
cut (Task *task, GError **error)
{
  g_autoptr (AssayExpression) expression = compile (task, "where", 0, error);

  if (expression != NULL && assay_expression_get_type (expression) == ASSAY_COLUMN_TIME)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--where must be a condition, not a time. Compare it with a date."));

  guint8 *flags = expression != NULL ? get_flags (task->input, error) : NULL;
  return flags != NULL && assay_expression_test (expression, task->job, flags, error);
}

static gboolean
group (Task *task, GError **error)
{
  const AssayColumn *column = find_column (task, "group", task->text, error);

  task->input->key = column;
  task->input->groups = column != NULL ? assay_groups_new (column, task->job, error) : NULL;
  return task->input->groups != NULL;
}

/* Does it to every input that has the columns which `text` names, and fails if none has. */
static gboolean
apply_to_each (Task *task, const char *option, const char *text, TaskFunc func, GError **error)
{
  AssayShaping *self = task->shaping;
  g_autoptr (GError) first_lack = NULL;
  AssayFault first_fault = { 0 };
  guint applied = 0;

  task->text = text;
  for (guint i = 0; text != NULL && i < self->n_inputs; i++)
    {
      g_autoptr (GError) failure = NULL;

      task->input = &self->inputs[i];
      task->fault = (AssayFault){ 0 };
      assay_job_set_stage (task->job, _ ("Shaping"),
                           (double) assay_table_get_rows (task->input->uncut));
      if (func (task, &failure))
        {
          applied++;
          continue;
        }
      task->fault.option = option;
      task->fault.line = task->line;

      /* The first input's groups are the run's. */
      if (!task->fault.lacks_column || (func == group && i == 0))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }

      g_autofree char *warning = g_strdup_printf (
          _ ("This file was left whole by --%s “%s”, since it lacks a column named there."), option,
          text);
      remark (task, self->warnings, warning);
      if (first_lack == NULL)
        {
          first_lack = g_steal_pointer (&failure);
          first_fault = task->fault;
        }
    }
  if (text == NULL || applied > 0)
    return TRUE;
  task->fault = first_fault;
  g_propagate_error (error, g_steal_pointer (&first_lack));
  return FALSE;
}

static gboolean
exclude (Task *task, GError **error)
{
  ShapedInput *first = task->shaping->inputs;
  const char *list = task->shaping->params->exclude_rows;
  guint8 *flags = list != NULL ? get_flags (first, error) : NULL;

  task->fault = (AssayFault){ .option = "exclude-rows" };
  if (flags == NULL)
    return list == NULL;

  AssayRowSet *rows = shaping_read_rows (list, assay_input_get_rows (first->input),
                                         &task->shaping->row_list, task->job, error);
  const gsize before = assay_input_get_first_row (first->input);
  const gsize last = before + assay_table_get_rows (first->uncut);

  for (gsize row = before; (row = assay_row_set_next (rows, row)) != 0 && row <= last;)
    flags[row - before - 1] = 0;
  task->shaping->excluded = rows;
  return rows != NULL;
}

static void
count_kept (ShapedInput *input)
{
  gsize rows = assay_table_get_rows (input->uncut), kept = 0;
  const guint8 *flags = input->kept != NULL ? g_bytes_get_data (input->kept, NULL) : NULL;

  for (gsize row = 0; flags != NULL && row < rows; row++)
    kept += flags[row];
  input->n_kept = flags != NULL ? kept : rows;
  input->whole_rows = rows;
  input->whole_kept = input->n_kept;
  if (input->n_kept == rows)
    g_clear_pointer (&input->kept, g_bytes_unref);
}

static gboolean
count_shares (ShapedInput *input, AssayJob *job, GError **error)
{
  guint64 counts[] = { input->whole_rows, input->whole_kept };

  if (!assay_job_add_up (job, counts, G_N_ELEMENTS (counts), error))
    return FALSE;
  input->whole_rows = counts[0];
  input->whole_kept = counts[1];
  return TRUE;
}

/* Amounts such as 1e17 are as large as long identifiers, but have few digits. */
static void
warn_of_rounded_groups (Task *task, const char *name)
{
  task->input = task->shaping->inputs;

  const AssayColumn *column =
      name != NULL ? assay_find_column (task->input->uncut, name, task->synonyms, NULL) : NULL;
  const gsize rows = column != NULL ? MIN (assay_column_get_rows (column), ROWS_GLANCED_AT) : 0;

  for (gsize row = 0; row < rows; row++)
    {
      const double cell = fabs (assay_column_get_number (column, row));
      char text[G_ASCII_DTOSTR_BUF_SIZE];

      if (cell >= 0x1p53 && cell <= 0x1p64 && cell != (float) cell
          && g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.15g", cell), NULL) != cell)
        {
          remark (task, task->shaping->warnings,
                  _ ("The numbers that --group goes by have more than 15 digits, and were rounded "
                     "when read. So the groups’ names are not exact, and close ones are joined. To "
                     "keep them apart, save them with a letter in front."));
          return;
        }
    }
}

static gboolean
shape (Task *task, const AssaySettings *settings, GError **error)
{
  AssayShaping *self = task->shaping;
  const ShapingParams *params = self->params;
  g_auto (GStrv) definitions = g_strsplit (params->define != NULL ? params->define : "", "\n", -1);

  if (params->time_format != NULL && params->time == NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--time-format needs --time."));
  if (!apply_to_each (task, "time", params->time, make_time, error))
    return FALSE;
  for (; definitions[task->line] != NULL; task->line++)
    if (!apply_to_each (task, "define", definitions[task->line], define, error))
      return FALSE;
  if (!apply_to_each (task, "where", params->where, cut, error) || !exclude (task, error))
    return FALSE;
  for (guint i = 0; i < self->n_inputs; i++)
    count_kept (&self->inputs[i]);
  if (assay_job_has_share (task->job) && !count_shares (self->inputs, task->job, error))
    return FALSE;

  warn_of_rounded_groups (task, assay_settings_get (settings, "group"));

  /* A plugin that groups by itself has a series in each group, which a cut must not break. */
  const gboolean cuts_series = self->plugin != NULL
                               && self->plugin->row_order != ASSAY_ROWS_INDEPENDENT
                               && self->inputs[0].kept != NULL;
  return apply_to_each (task, "group",
                        cuts_series ? assay_settings_get (settings, "group") : params->group, group,
                        error);
}

gboolean
shaping_take_steps (AssayShaping *self, const AssaySettings *settings, AssayJob *job,
                    AssayFault *fault, GError **error)
{
  Task task = { self, .synonyms = self->plugin != NULL ? self->plugin->synonyms : NULL,
                .job = job };
  const gboolean ok = shape (&task, settings, error);

  if (fault != NULL)
    *fault = task.fault;
  return ok;
}
