/* What the grammar (parser.c) asks of the compiler, which checks types and writes the steps. */
#pragma once

#include "shaping/program.h"
#include "shaping/tokens.h"

typedef struct
{
  AssayExpression *program;
  AssaySynonyms synonyms;
  const char *text;
  Token token; /* The next one. */
  guint nesting, depth;
  AssayFault *fault;
  GError **error;
} Compiler;

/* What an operand is, but for its sign. */
typedef enum
{
  FORM_OTHER,
  FORM_NUMERAL,
  FORM_SINGLE,   /* A column of 32-bit floats. */
  FORM_EQUALITY, /* A comparison by ==, or several joined by `or`. */
} Form;

/* A part of the expression whose steps have been written. */
typedef struct
{
  AssayColumnType type;
  const char *start;
  StepText text;
  guint step; /* The placeholder of a text. */
  Form form;
} Operand;

/* Sets the error and the fault, and gives FALSE. */
gboolean shaping_fail_at (Compiler *self, const char *place, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* A number, a text or a column. */
gboolean shaping_compile_leaf (Compiler *self, const Token *token, Operand *out);

/* These leave the result in their first operand. */
gboolean shaping_compile_unary (Compiler *self, StepKind kind, Operand *operand);
gboolean shaping_compile_binary (Compiler *self, StepKind kind, Operand *left, Operand *right);
gboolean shaping_compile_comparison (Compiler *self, guint outcomes, gboolean keeps_right,
                                     Operand *left, Operand *right);

/* Fails for text. */
gboolean shaping_check_numeric (Compiler *self, const Operand *operand);
