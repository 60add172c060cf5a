/* A compiled expression: steps in postfix order, which work on a stack of blocks of doubles. */
#pragma once

#include "shaping/expression.h"

typedef enum
{
  /* These push a value. Text is never on the stack: it has a placeholder, and its steps read it. */
  STEP_CONSTANT,
  STEP_COLUMN,

  /* These replace the top. */
  STEP_NEGATE,
  STEP_NOT,
  STEP_MISSING,
  STEP_MISSING_TEXT,
  STEP_ABS,
  STEP_SQRT,
  STEP_EXP,
  STEP_LOG,
  STEP_LOG10,
  STEP_SIN,
  STEP_COS,
  STEP_TAN,
  STEP_FLOOR,
  STEP_CEIL,
  STEP_ROUND,
  STEP_YEAR,
  STEP_MONTH,
  STEP_DAY,
  STEP_HOUR,

  /* These replace the top two by one. */
  STEP_ADD,
  STEP_SUBTRACT,
  STEP_MULTIPLY,
  STEP_DIVIDE,
  STEP_MODULO,
  STEP_POWER,
  STEP_MIN,
  STEP_MAX,
  STEP_ROUND_TO,
  STEP_AND,
  STEP_OR,
  STEP_COMPARE,
  STEP_COMPARE_TEXTS,
} StepKind;

/* A comparison is the set of outcomes for which it holds. */
enum
{
  IF_LESS = 1,
  IF_EQUAL = 2,
  IF_GREATER = 4,
};

/* A column of text, or else a constant. */
typedef struct
{
  const AssayColumn *column;
  const char *constant;
} StepText;

typedef struct
{
  StepKind kind;
  double constant;
  const AssayColumn *column;
  StepText texts[2];
  guint outcomes;
  gboolean in_single;   /* A comparison takes both sides to the nearest float. */
  gboolean keeps_right; /* A comparison leaves its right side on top, for the next in a chain. */
} Step;

struct AssayExpression
{
  AssayTable *table;
  GArray *steps;
  GStringChunk *texts;
  guint depth; /* Of the stack, at most. */
  AssayColumnType type;
};
