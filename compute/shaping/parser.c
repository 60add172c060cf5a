/* The grammar, by recursive descent. From the loosest binding: or, and, not, comparisons, + and -,
 * * / and %, a sign, ^. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "shaping/compiler.h"

typedef struct
{
  const char *text;
  guint meaning; /* A StepKind, or the outcomes of a comparison. */
} Operator;

typedef gboolean (*Rule) (Compiler *self, Operand *out);

static const char *const function_names[] = {
  "abs",   "sqrt", "exp", "log",  "log10", "sin", "cos",  "tan",     "floor", "ceil",
  "round", "min",  "max", "year", "month", "day", "hour", "missing", NULL,
};

static const StepKind function_steps[] = {
  STEP_ABS, STEP_SQRT, STEP_EXP,   STEP_LOG,  STEP_LOG10, STEP_SIN,
  STEP_COS, STEP_TAN,  STEP_FLOOR, STEP_CEIL, STEP_ROUND, STEP_MIN,
  STEP_MAX, STEP_YEAR, STEP_MONTH, STEP_DAY,  STEP_HOUR,  STEP_MISSING,
};
G_STATIC_ASSERT (G_N_ELEMENTS (function_names) == G_N_ELEMENTS (function_steps) + 1);

static gboolean parse_or (Compiler *self, Operand *out);
static gboolean parse_signed (Compiler *self, Operand *out);

const char *const *
assay_expression_get_functions (void)
{
  return function_names;
}

static Token
advance (Compiler *self)
{
  const Token taken = self->token;

  self->token = shaping_read_token (taken.end);
  return taken;
}

static gboolean
take (Compiler *self, const char *text)
{
  if (!shaping_token_is (&self->token, text))
    return FALSE;
  advance (self);
  return TRUE;
}

/* `operators` ends with { NULL }. */
static const Operator *
take_one_of (Compiler *self, const Operator *operators)
{
  while (operators->text != NULL && !take (self, operators->text))
    operators++;
  return operators->text != NULL ? operators : NULL;
}

static gboolean
fail_at_token (Compiler *self, const char *expectation)
{
  return shaping_fail_at (self, self->token.start, "%s", expectation);
}

static gboolean
fail_after_value (Compiler *self, const char *expectation)
{
  const gboolean is_comma = shaping_token_is (&self->token, ",");

  if (shaping_token_is (&self->token, "in"))
    return fail_at_token (self, _ ("Write each comparison in full, as in x == 1 or x == 2."));
  return fail_at_token (self, is_comma ? _ ("Write decimals with a point, and join conditions with "
                                            "and.")
                                       : expectation);
}

/* Every recursion passes here, which bounds the parser's stack and the program's. */
static gboolean
descend (Compiler *self, Rule rule, Operand *out)
{
  if (self->nesting == ASSAY_EXPRESSION_MAX_NESTING)
    return shaping_fail_at (self, self->token.start, _ ("This is nested more than %d deep."),
                            ASSAY_EXPRESSION_MAX_NESTING);
  self->nesting++;
  const gboolean ok = rule (self, out);
  self->nesting--;
  return ok;
}

static gboolean
close_bracket (Compiler *self)
{
  return take (self, ")") || fail_after_value (self, _ ("A closing bracket is missing."));
}

static gboolean
parse_arguments (Compiler *self, StepKind kind, Operand *out)
{
  Operand next;

  if (!descend (self, parse_or, out))
    return FALSE;
  if (kind == STEP_ROUND && take (self, ","))
    return descend (self, parse_or, &next)
           && shaping_compile_binary (self, STEP_ROUND_TO, out, &next);
  if (kind != STEP_MIN && kind != STEP_MAX)
    return shaping_token_is (&self->token, ",") ? fail_at_token (
               self, _ ("This function takes one value. Write decimals with a point."))
                                                : shaping_compile_unary (self, kind, out);

  if (!shaping_token_is (&self->token, ","))
    return fail_at_token (self, _ ("min and max take two or more values of the same row."));
  while (take (self, ","))
    if (!descend (self, parse_or, &next) || !shaping_compile_binary (self, kind, out, &next))
      return FALSE;
  return TRUE;
}

static gboolean
parse_call (Compiler *self, const Token *name, Operand *out)
{
  for (gsize i = 0; function_names[i] != NULL; i++)
    if (shaping_token_is (name, function_names[i]))
      {
        if (!parse_arguments (self, function_steps[i], out))
          return FALSE;
        out->start = name->start;
        return close_bracket (self);
      }

  g_autofree char *names = g_strjoinv (", ", (char **) function_names);
  return shaping_fail_at (self, name->start,
                          _ ("There is no such function; a column’s name that holds brackets needs "
                             "`backquotes`. The functions are %s."),
                          names);
}

static gboolean
parse_primary (Compiler *self, Operand *out)
{
  const TokenKind kind = self->token.kind;

  if (take (self, "("))
    return descend (self, parse_or, out) && close_bracket (self);
  if (kind == TOKEN_END || kind == TOKEN_SYMBOL || shaping_token_is_keyword (&self->token))
    return fail_at_token (self, _ ("A number, a column or a function is missing."));

  const Token token = advance (self);
  if (kind == TOKEN_WORD && take (self, "("))
    return parse_call (self, &token, out);
  return shaping_compile_leaf (self, &token, out);
}

static gboolean
parse_power (Compiler *self, Operand *out)
{
  Operand exponent;

  return parse_primary (self, out)
         && (!take (self, "^")
             || (descend (self, parse_signed, &exponent)
                 && shaping_compile_binary (self, STEP_POWER, out, &exponent)));
}

static gboolean
parse_signed (Compiler *self, Operand *out)
{
  if (take (self, "-"))
    return descend (self, parse_signed, out) && shaping_compile_unary (self, STEP_NEGATE, out);
  if (take (self, "+"))
    return descend (self, parse_signed, out) && shaping_check_numeric (self, out);
  return parse_power (self, out);
}

/* Operands of `rule`, joined from the left. */
static gboolean
parse_series (Compiler *self, Rule rule, const Operator *operators, Operand *out)
{
  const Operator *taken;
  Operand right;

  if (!rule (self, out))
    return FALSE;
  while ((taken = take_one_of (self, operators)) != NULL)
    if (!rule (self, &right) || !shaping_compile_binary (self, taken->meaning, out, &right))
      return FALSE;
  return TRUE;
}

static gboolean
parse_product (Compiler *self, Operand *out)
{
  static const Operator operators[] = {
    { "*", STEP_MULTIPLY }, { "/", STEP_DIVIDE }, { "%", STEP_MODULO }, { NULL }
  };

  return parse_series (self, parse_signed, operators, out);
}

static gboolean
parse_sum (Compiler *self, Operand *out)
{
  static const Operator operators[] = { { "+", STEP_ADD }, { "-", STEP_SUBTRACT }, { NULL } };

  return parse_series (self, parse_product, operators, out);
}

/* a <= b < c is a <= b and b < c. */
static gboolean
parse_comparison (Compiler *self, Operand *out)
{
  static const Operator operators[] = {
    { "<", IF_LESS },
    { "<=", IF_LESS | IF_EQUAL },
    { ">", IF_GREATER },
    { ">=", IF_GREATER | IF_EQUAL },
    { "==", IF_EQUAL },
    { "!=", IF_LESS | IF_GREATER },
    { NULL },
  };
  Operand middle, last;

  if (!parse_sum (self, out))
    return FALSE;

  const Operator *first = take_one_of (self, operators);
  if (first == NULL)
    return TRUE;
  if (!parse_sum (self, &middle))
    return FALSE;

  const Operator *second = take_one_of (self, operators);
  return shaping_compile_comparison (self, first->meaning, second != NULL, out, &middle)
         && (second == NULL
             || (parse_sum (self, &last)
                 && shaping_compile_comparison (self, second->meaning, FALSE, &middle, &last)
                 && shaping_compile_binary (self, STEP_AND, out, &middle)));
}

static gboolean
parse_not (Compiler *self, Operand *out)
{
  if (take (self, "not"))
    return descend (self, parse_not, out) && shaping_compile_unary (self, STEP_NOT, out);
  return parse_comparison (self, out);
}

static gboolean
parse_and (Compiler *self, Operand *out)
{
  return parse_series (self, parse_not, (const Operator[]){ { "and", STEP_AND }, { NULL } }, out);
}

static gboolean
parse_or (Compiler *self, Operand *out)
{
  return parse_series (self, parse_and, (const Operator[]){ { "or", STEP_OR }, { NULL } }, out);
}

/* These come first, or "a and name = 'b'" would be blamed on the text before the sign. */
static gboolean
check_tokens (Compiler *self)
{
  Token token = self->token;

  while (token.kind != TOKEN_END && token.kind != TOKEN_BAD)
    token = shaping_read_token (token.end);
  return token.kind == TOKEN_END || shaping_fail_at (self, token.start, "%s", token.complaint);
}

static gboolean
parse_whole (Compiler *self, Operand *out)
{
  if (!check_tokens (self) || !parse_or (self, out))
    return FALSE;
  if (shaping_token_is (&self->token, ")"))
    return fail_at_token (self, _ ("This bracket closes nothing."));
  if (self->token.kind != TOKEN_END)
    return fail_after_value (self, _ ("An operator such as + or and is missing."));
  return out->type != ASSAY_COLUMN_TEXT
         || shaping_fail_at (self, out->start,
                             _ ("This is text, which can only be compared, as in name == 'a'."));
}

AssayExpression *
assay_expression_new (const char *text, gsize start, const AssayTable *table,
                      AssaySynonyms synonyms, AssayFault *fault, GError **error)
{
  *fault = (AssayFault){ 0 };
  if (!g_utf8_validate (text, -1, NULL) || g_utf8_strlen (text, -1) > ASSAY_EXPRESSION_MAX_LENGTH)
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE,
                   _ ("An expression must be UTF-8 text of at most %d characters."),
                   ASSAY_EXPRESSION_MAX_LENGTH);
      return NULL;
    }

  g_autoptr (AssayExpression) self = g_new (AssayExpression, 1);
  Compiler compiler = { self,           synonyms,      text, shaping_read_token (text + start),
                        .fault = fault, .error = error };
  Operand whole = { 0 };

  *self = (AssayExpression){ assay_table_ref (table), g_array_new (FALSE, FALSE, sizeof (Step)),
                             g_string_chunk_new (64) };
  if (!parse_whole (&compiler, &whole))
    return NULL;
  self->type = whole.type;
  return g_steal_pointer (&self);
}

void
assay_expression_free (AssayExpression *self)
{
  assay_table_unref (self->table);
  g_array_unref (self->steps);
  g_string_chunk_free (self->texts);
  g_free (self);
}

AssayColumnType
assay_expression_get_type (const AssayExpression *self)
{
  return self->type;
}
