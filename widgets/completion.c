#include "completion.h"

#include <string.h>

#include "shaping/expression.h"
#include "shaping/tokens.h"

#define MAX_CANDIDATES 50

typedef enum
{
  MATCH_WHOLE,
  MATCH_START,
  MATCH_INSIDE,
  MATCH_NONE,
} Match;

static Match
match (const char *name, const char *typed)
{
  g_autofree char *folded = g_utf8_casefold (name, -1);
  const char *at = strstr (folded, typed);

  if (at != folded)
    return at != NULL ? MATCH_INSIDE : MATCH_NONE;
  return strlen (folded) == strlen (typed) ? MATCH_WHOLE : MATCH_START;
}

/* The token that the cursor is in or just after, or else an empty word there. */
static Token
find_token (const char *text, const char *cursor)
{
  for (const char *at = text;;)
    {
      Token token = shaping_read_token (at);

      if (token.start >= cursor)
        break;
      if (token.kind == TOKEN_BAD && *token.start == '`')
        return (Token){ TOKEN_QUOTED_NAME, token.start, cursor };
      if (token.kind == TOKEN_BAD && strchr ("'\"", *token.start) != NULL)
        return token;

      /* The letters of a half typed number are no name. */
      while (token.kind == TOKEN_BAD && g_ascii_isalnum (*token.end))
        token.end++;
      if (token.kind != TOKEN_SYMBOL && token.end >= cursor)
        return token;
      at = MAX (token.end, g_utf8_next_char (token.start));
    }
  return (Token){ TOKEN_WORD, cursor, cursor };
}

static void
add_columns (GArray *candidates, const AssayTable *table, const char *typed, Match wanted)
{
  for (guint i = 0; i < assay_table_get_n_columns (table) && candidates->len < MAX_CANDIDATES; i++)
    {
      const AssayColumn *column = assay_table_get_column (table, i);
      const char *name = assay_column_get_name (column);

      if (match (name, typed) == wanted)
        g_array_append_vals (candidates,
                             &(AssayCandidate){ assay_expression_quote_name (name), column }, 1);
    }
}

static void
add_functions (GArray *candidates, const char *typed)
{
  for (const char *const *name = assay_expression_get_functions (); *name != NULL; name++)
    if (match (*name, typed) <= MATCH_START)
      g_array_append_vals (candidates, &(AssayCandidate){ g_strconcat (*name, "(", NULL) }, 1);
}

static void
clear_candidate (gpointer candidate)
{
  g_free (((AssayCandidate *) candidate)->text);
}

AssayCompletion *
assay_completion_new (const char *text, int cursor, const AssayTable *table, gboolean asked)
{
  AssayCompletion *self = g_new (AssayCompletion, 1);
  const char *at = g_utf8_offset_to_pointer (text, cursor);
  const Token token = find_token (text, at);
  const gboolean quoted = token.kind == TOKEN_QUOTED_NAME;

  *self = (AssayCompletion){ (int) g_utf8_pointer_to_offset (text, token.start),
                             (int) g_utf8_pointer_to_offset (text, token.end),
                             g_array_new (FALSE, FALSE, sizeof (AssayCandidate)) };
  g_array_set_clear_func (self->candidates, clear_candidate);
  if (!quoted && (token.kind != TOKEN_WORD || shaping_token_is_keyword (&token)))
    return self;
  if (token.start == at && !asked)
    return self;

  g_autofree char *typed = g_utf8_casefold (token.start + quoted, at - token.start - quoted);

  add_columns (self->candidates, table, typed, MATCH_WHOLE);
  add_columns (self->candidates, table, typed, MATCH_START);
  if (!quoted)
    add_functions (self->candidates, typed);
  add_columns (self->candidates, table, typed, MATCH_INSIDE);
  return self;
}

void
assay_completion_free (AssayCompletion *self)
{
  g_array_unref (self->candidates);
  g_free (self);
}
