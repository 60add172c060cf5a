#include "shaping/tokens.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "shaping/expression.h"

static gboolean
starts_word (const char *at)
{
  return *at == '_' || g_unichar_isalpha (g_utf8_get_char (at));
}

/* Dots belong to names such as Sepal.Length and pm2.5. */
static const char *
skip_word (const char *at)
{
  while (*at == '_' || *at == '.' || g_unichar_isalnum (g_utf8_get_char (at))
         || g_unichar_ismark (g_utf8_get_char (at)))
    at = g_utf8_next_char (at);
  return at;
}

static Token
bad (const char *at, const char *complaint)
{
  return (Token){ TOKEN_BAD, at, at, .complaint = complaint };
}

static Token
read_number (const char *start)
{
  char *end;
  const double number = g_ascii_strtod (start, &end);

  if (skip_word (end) > end || (end > start + 1 && g_ascii_tolower (start[1]) == 'x'))
    return bad (start, _ ("This is not a number. A product needs *, and a name that starts with a "
                          "digit needs backquotes."));
  if (!isfinite (number))
    return bad (start, _ ("This number is too large."));
  return (Token){ TOKEN_NUMBER, start, end, number };
}

/* A quote inside is doubled. */
static Token
read_quoted (const char *start)
{
  const char *end = start;

  do
    {
      end = strchr (end + 1, *start);
      if (end == NULL)
        return bad (start, _ ("This quote is never closed."));
    }
  while (*++end == *start);
  return (Token){ *start == '`' ? TOKEN_QUOTED_NAME : TOKEN_TEXT, start, end };
}

static Token
read_symbol (const char *at)
{
  if (*at != '\0' && strchr ("<>=!", *at) != NULL && at[1] == '=')
    return (Token){ TOKEN_SYMBOL, at, at + 2 };
  if (g_str_has_prefix (at, "**"))
    return bad (at, _ ("Write a power with ^."));
  if (g_str_has_prefix (at, "<>"))
    return bad (at, _ ("Write != for “not equal”."));
  if (strchr ("+-*/%^<>(),", *at) != NULL)
    return (Token){ TOKEN_SYMBOL, at, at + 1 };
  if (*at == '=')
    return bad (at, _ ("Write == to compare."));
  if (strchr ("&|!", *at) != NULL)
    return bad (at, _ ("Write the words and, or and not."));
  return bad (at, _ ("This character has no meaning here. A name that holds it needs backquotes, "
                     "and text needs straight quotes."));
}

Token
shaping_read_token (const char *at)
{
  while (g_unichar_isspace (g_utf8_get_char (at)))
    at = g_utf8_next_char (at);

  if (*at == '\0')
    return (Token){ TOKEN_END, at, at };
  if (g_ascii_isdigit (*at) || (*at == '.' && g_ascii_isdigit (at[1])))
    return read_number (at);
  if (starts_word (at))
    return (Token){ TOKEN_WORD, at, skip_word (at) };
  return strchr ("'\"`", *at) != NULL ? read_quoted (at) : read_symbol (at);
}

gboolean
shaping_token_is (const Token *self, const char *text)
{
  const gsize length = strlen (text);

  return (self->kind == TOKEN_SYMBOL || self->kind == TOKEN_WORD)
         && (gsize) (self->end - self->start) == length
         && g_ascii_strncasecmp (self->start, text, length) == 0;
}

gboolean
shaping_token_is_keyword (const Token *self)
{
  return shaping_token_is (self, "and") || shaping_token_is (self, "or")
         || shaping_token_is (self, "not");
}

char *
shaping_token_dup_content (const Token *self)
{
  if (self->kind == TOKEN_WORD)
    return g_strndup (self->start, self->end - self->start);

  GString *content = g_string_new (NULL);
  for (const char *at = self->start + 1; at < self->end - 1; at += 1 + (*at == *self->start))
    g_string_append_c (content, *at);
  return g_string_free (content, FALSE);
}

char *
assay_expression_quote_name (const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  const Token token = shaping_read_token (valid);

  if (token.kind == TOKEN_WORD && token.start == valid && *token.end == '\0'
      && !shaping_token_is_keyword (&token))
    return g_steal_pointer (&valid);

  g_autoptr (GString) doubled = g_string_new (valid);
  g_string_replace (doubled, "`", "``", 0);
  return g_strconcat ("`", doubled->str, "`", NULL);
}
