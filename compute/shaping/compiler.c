#include "shaping/compiler.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/error.h"
#include "data/cells/cell.h"
#include "data/column-traits.h"
#include "data/names.h"

/* Of the expression, on either side of the place of an error. */
#define QUOTED_CHARACTERS 24

gboolean
shaping_fail_at (Compiler *self, const char *place, const char *format, ...)
{
  const glong at = g_utf8_pointer_to_offset (self->text, place);
  const glong length = g_utf8_strlen (self->text, -1);
  const glong from = MAX (at - QUOTED_CHARACTERS, 0), to = MIN (at + QUOTED_CHARACTERS, length);
  g_autofree char *before = g_utf8_substring (self->text, from, at);
  g_autofree char *after = g_utf8_substring (self->text, at, to);
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *complaint = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  self->fault->place = at;
  self->fault->complaint = strlen (complaint);
  g_set_error (self->error, ASSAY_ERROR,
               self->fault->lacks_column ? ASSAY_ERROR_INPUT : ASSAY_ERROR_USAGE,
               _ ("At character %ld, “%s%s▸%s%s”: %s"), at + 1, from > 0 ? "…" : "", before, after,
               to < length ? "…" : "", complaint);
  return FALSE;
}

const AssayColumn *
assay_find_column (const AssayTable *table, const char *name, AssaySynonyms synonyms,
                   GError **error)
{
  const AssayColumn *column = assay_table_find (table, name, NULL);

  for (; column == NULL && synonyms != NULL && *synonyms != NULL; synonyms++)
    if (assay_name_rank (name, *synonyms) >= 0)
      column = assay_table_find_usual (table, *synonyms);
  return column != NULL ? column : assay_table_find (table, name, error);
}

static void
add_step (Compiler *self, Step step, int growth)
{
  g_array_append_val (self->program->steps, step);
  self->depth += growth;
  self->program->depth = MAX (self->program->depth, self->depth);
}

static gboolean
find_column (Compiler *self, const Token *token, const AssayColumn **column)
{
  g_autofree char *name = shaping_token_dup_content (token);
  g_autoptr (GError) failure = NULL;

  *column = assay_find_column (self->program->table, name, self->synonyms, &failure);
  if (*column != NULL)
    return TRUE;
  self->fault->lacks_column = TRUE;
  return shaping_fail_at (self, token->start, "%s %s", failure->message,
                          token->kind == TOKEN_WORD
                              ? _ ("Put text in 'quotes', and a name with spaces or signs in "
                                   "`backquotes`.")
                              : _ ("Put text in 'quotes'."));
}

gboolean
shaping_compile_leaf (Compiler *self, const Token *token, Operand *out)
{
  Step step = { STEP_CONSTANT, token->number };
  const AssayColumn *column;

  *out = (Operand){ ASSAY_COLUMN_NUMBER, token->start, .step = self->program->steps->len };
  if (token->kind == TOKEN_TEXT)
    {
      g_autofree char *content = shaping_token_dup_content (token);

      out->type = ASSAY_COLUMN_TEXT;
      out->text.constant = g_string_chunk_insert (self->program->texts, content);
    }
  else if (token->kind == TOKEN_NUMBER)
    out->form = FORM_NUMERAL;
  else
    {
      if (!find_column (self, token, &column))
        return FALSE;
      if (assay_column_get_type (column) != ASSAY_COLUMN_COUNT)
        out->type = assay_column_get_type (column);
      if (assay_column_get_traits (column) & ASSAY_TRAIT_SINGLE)
        out->form = FORM_SINGLE;
      if (out->type == ASSAY_COLUMN_TEXT)
        out->text.column = column;
      else
        step = (Step){ STEP_COLUMN, .column = column };
    }
  add_step (self, step, 1);
  return TRUE;
}

gboolean
shaping_check_numeric (Compiler *self, const Operand *operand)
{
  g_autoptr (GError) failure = NULL;

  if (operand->type != ASSAY_COLUMN_TEXT)
    return TRUE;
  if (operand->text.column != NULL && !assay_column_check_numeric (operand->text.column, &failure))
    return shaping_fail_at (self, operand->start, "%s", failure->message);
  return shaping_fail_at (self, operand->start,
                          _ ("This is text, where a number is needed. A column’s name takes "
                             "`backquotes`."));
}

/* Turns a quoted date into a time, and leaves anything else. */
static gboolean
read_as_time (Compiler *self, Operand *operand)
{
  const char *text = operand->text.constant;

  if (operand->type != ASSAY_COLUMN_TEXT || text == NULL)
    return TRUE;

  const AssayParsedCell cell =
      assay_cell_read (assay_span_trim ((AssaySpan){ text, text + strlen (text) }),
                       &(AssayCellRules){ &(AssayMarks){ 0 } });

  if (cell.kind != ASSAY_CELL_TIME)
    return shaping_fail_at (self, operand->start,
                            _ ("This is not a date such as '2020-01-31' or '2020-01-31T12:00'."));
  g_array_index (self->program->steps, Step, operand->step).constant = cell.value[0];
  operand->type = ASSAY_COLUMN_TIME;
  return TRUE;
}

static gboolean
read_dates_beside_times (Compiler *self, Operand *left, Operand *right)
{
  return (left->type != ASSAY_COLUMN_TIME || read_as_time (self, right))
         && (right->type != ASSAY_COLUMN_TIME || read_as_time (self, left));
}

gboolean
shaping_compile_unary (Compiler *self, StepKind kind, Operand *operand)
{
  if (kind == STEP_MISSING && operand->text.column != NULL)
    kind = STEP_MISSING_TEXT;
  else if (!shaping_check_numeric (self, operand))
    return FALSE;
  if (kind >= STEP_YEAR && kind <= STEP_HOUR && operand->type != ASSAY_COLUMN_TIME)
    return shaping_fail_at (self, operand->start,
                            _ ("This is a number, where a time is needed. --time makes one."));

  add_step (self, (Step){ kind, .texts = { operand->text } }, 0);
  *operand =
      (Operand){ ASSAY_COLUMN_NUMBER, operand->start,
                 .form = kind == STEP_NEGATE || kind == STEP_ABS ? operand->form : FORM_OTHER };
  return TRUE;
}

gboolean
shaping_compile_binary (Compiler *self, StepKind kind, Operand *left, Operand *right)
{
  const gboolean lists = kind == STEP_OR && left->form == FORM_EQUALITY;

  /* “x == 1 or 2” would quietly hold for every row. */
  if (lists && (right->form == FORM_NUMERAL || right->text.constant != NULL))
    return shaping_fail_at (self, right->start,
                            _ ("Write each comparison in full, as in x == 1 or x == 2."));
  if (!read_dates_beside_times (self, left, right) || !shaping_check_numeric (self, left)
      || !shaping_check_numeric (self, right))
    return FALSE;

  /* Times are seconds, so a time moved by a number is a time. */
  const gboolean a = left->type == ASSAY_COLUMN_TIME, b = right->type == ASSAY_COLUMN_TIME;
  const gboolean is_time = kind == STEP_ADD ? a != b
                           : kind == STEP_SUBTRACT
                               ? a && !b
                               : (kind == STEP_MIN || kind == STEP_MAX) && a && b;

  add_step (self, (Step){ kind }, -1);
  *left = (Operand){ is_time ? ASSAY_COLUMN_TIME : ASSAY_COLUMN_NUMBER, left->start,
                     .form = lists && right->form == FORM_EQUALITY ? FORM_EQUALITY : FORM_OTHER };
  return TRUE;
}

gboolean
shaping_compile_comparison (Compiler *self, guint outcomes, gboolean keeps_right, Operand *left,
                            Operand *right)
{
  if (!read_dates_beside_times (self, left, right))
    return FALSE;

  const gboolean of_texts = left->type == ASSAY_COLUMN_TEXT && right->type == ASSAY_COLUMN_TEXT;

  if (!of_texts && (!shaping_check_numeric (self, left) || !shaping_check_numeric (self, right)))
    return FALSE;
  if (left->type != right->type)
    return shaping_fail_at (self, left->type == ASSAY_COLUMN_TIME ? right->start : left->start,
                            _ ("A time is compared with a number. Write a date in quotes, such as "
                               "'2020-01-31', or take year() of the time."));

  /* The float that stands for 0.7 is a little less, and “z >= 0.7” must keep it. */
  const gboolean in_single = (left->form == FORM_SINGLE && right->form == FORM_NUMERAL)
                             || (left->form == FORM_NUMERAL && right->form == FORM_SINGLE);

  add_step (self,
            (Step){ of_texts ? STEP_COMPARE_TEXTS : STEP_COMPARE,
                    .texts = { left->text, right->text }, .outcomes = outcomes,
                    .in_single = in_single, .keeps_right = keeps_right },
            keeps_right ? 0 : -1);
  *left = (Operand){ ASSAY_COLUMN_NUMBER, left->start,
                     .form = outcomes == IF_EQUAL ? FORM_EQUALITY : FORM_OTHER };
  return TRUE;
}
