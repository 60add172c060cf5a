/* The words of an expression. */
#pragma once

#include <glib.h>

typedef enum
{
  TOKEN_END,
  TOKEN_NUMBER,
  TOKEN_TEXT,
  TOKEN_WORD,
  TOKEN_QUOTED_NAME,
  TOKEN_SYMBOL,
  TOKEN_BAD,
} TokenKind;

typedef struct
{
  TokenKind kind;
  const char *start, *end;
  double number;
  const char *complaint; /* Of a bad one; translated. */
} Token;

/* The first token at or after `at`, which is valid UTF-8. */
Token shaping_read_token (const char *at);

/* Whether it is this symbol or word, letter case aside. */
gboolean shaping_token_is (const Token *self, const char *text);

gboolean shaping_token_is_keyword (const Token *self);

/* A word, or what a text or a name holds between its quotes. */
char *shaping_token_dup_content (const Token *self);
