#include "data/row-set.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/error.h"

#define SEPARATORS ",; \t\r\n"
#define MOST_QUOTED 30
#define MOST_DIGITS 20

struct AssayRowSet
{
  guint64 *words;
  gsize n_words, count;
};

AssayRowSet *
assay_row_set_new (guint64 *words, gsize n_words)
{
  AssayRowSet *self = g_atomic_rc_box_new0 (AssayRowSet);

  while (n_words > 0 && words[n_words - 1] == 0)
    n_words--;
  self->words = g_renew (guint64, words, n_words);
  self->n_words = n_words;
  for (gsize i = 0; i < n_words; i++)
    self->count += (gsize) __builtin_popcountll (self->words[i]);
  return self;
}

static void
add_range (guint64 *words, gsize first, gsize last)
{
  for (gsize row = first; row <= last;)
    if ((row - 1) % 64 == 0 && last - row >= 63)
      {
        words[(row - 1) / 64] = G_MAXUINT64;
        row += 64;
      }
    else
      assay_row_words_add (words, row++);
}

AssayRowSet *
assay_row_set_new_range (gsize first, gsize last)
{
  g_return_val_if_fail (first > 0, NULL);

  guint64 *words = g_new0 (guint64, last / 64 + 1);

  add_range (words, first, last);
  return assay_row_set_new (words, last / 64 + 1);
}

AssayRowSet *
assay_row_set_ref (const AssayRowSet *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear_set (gpointer data)
{
  g_free (((AssayRowSet *) data)->words);
}

void
assay_row_set_unref (AssayRowSet *self)
{
  g_atomic_rc_box_release_full (self, clear_set);
}

gsize
assay_row_set_count (const AssayRowSet *self)
{
  return self != NULL ? self->count : 0;
}

const guint64 *
assay_row_set_peek (const AssayRowSet *self, gsize *n_words)
{
  *n_words = self != NULL ? self->n_words : 0;
  return self != NULL ? self->words : NULL;
}

static gsize
count_words (const AssayRowSet *self)
{
  return self != NULL ? self->n_words : 0;
}

static guint64
get_word (const AssayRowSet *self, gsize index)
{
  return index < count_words (self) ? self->words[index] : 0;
}

gboolean
assay_row_set_contains (const AssayRowSet *self, gsize row)
{
  return self != NULL && assay_row_words_have (self->words, self->n_words, row);
}

gboolean
assay_row_set_equal (const AssayRowSet *a, const AssayRowSet *b)
{
  const gsize n = count_words (a);

  return a == b
         || (assay_row_set_count (a) == assay_row_set_count (b) && n == count_words (b)
             && (n == 0 || memcmp (a->words, b->words, n * sizeof *a->words) == 0));
}

/* The first row after `row` whose bit is set once `flip` has been applied, or 0. */
static gsize
find_after (const AssayRowSet *self, gsize row, guint64 flip)
{
  guint64 mask = G_MAXUINT64 << row % 64;

  for (gsize i = row / 64; i <= count_words (self); i++, mask = G_MAXUINT64)
    {
      const guint64 word = (get_word (self, i) ^ flip) & mask;

      if (word != 0)
        return i * 64 + (gsize) __builtin_ctzll (word) + 1;
    }
  return 0;
}

gsize
assay_row_set_next (const AssayRowSet *self, gsize row)
{
  return find_after (self, row, 0);
}

gsize
assay_row_set_previous (const AssayRowSet *self, gsize row)
{
  if (row <= 1)
    return 0;

  const gsize bit = MIN (row - 2, count_words (self) * 64);
  guint64 mask = G_MAXUINT64 >> (63 - bit % 64);

  for (gsize i = bit / 64 + 1; i-- > 0; mask = G_MAXUINT64)
    if ((get_word (self, i) & mask) != 0)
      return i * 64 + 64 - (gsize) __builtin_clzll (get_word (self, i) & mask);
  return 0;
}

AssayRowSet *
assay_row_set_change (const AssayRowSet *self, AssayRowsChange change, const AssayRowSet *rows)
{
  const gsize n = MAX (count_words (self), count_words (rows));
  guint64 *words = g_new (guint64, n);

  for (gsize i = 0; i < n; i++)
    {
      const guint64 own = get_word (self, i), other = get_word (rows, i);

      words[i] = change == ASSAY_ROWS_ADD        ? own | other
                 : change == ASSAY_ROWS_SUBTRACT ? own & ~other
                 : change == ASSAY_ROWS_TOGGLE   ? own ^ other
                                                 : other;
    }
  return assay_row_set_new (words, n);
}

/* Lists reach millions of rows, for which printf() and strtoull() are too slow. */
static void
append_row (GString *text, char lead, gsize row)
{
  char digits[MOST_DIGITS + 1], *at = digits + sizeof digits;

  for (; row > 0; row /= 10)
    *--at = (char) ('0' + row % 10);
  if (text->len > 0)
    *--at = lead;
  g_string_append_len (text, at, digits + sizeof digits - at);
}

/* 0 if there is no number. One that is too long to hold stays too large for any file. */
static gsize
take_row (const char **at)
{
  gsize row = 0;

  for (; g_ascii_isdigit (**at); ++*at)
    row = row < G_MAXSIZE / 10 ? row * 10 + (gsize) (**at - '0') : G_MAXSIZE;
  return row;
}

char *
assay_row_set_format (const AssayRowSet *self)
{
  GString *text = g_string_new (NULL);

  for (gsize first, last = 0; (first = assay_row_set_next (self, last)) != 0;)
    {
      last = find_after (self, first, G_MAXUINT64) - 1;
      append_row (text, ',', first);
      if (last > first)
        append_row (text, last > first + 1 ? ':' : ',', last);
    }
  return g_string_free (text, FALSE);
}

static gboolean
is_separator (char c)
{
  return c == ',' || (c != '\0' && strchr (SEPARATORS, c) != NULL);
}

static gboolean
parse_item (const char **at, guint64 *words, gsize rows, GError **error)
{
  const char *item = *at;
  const gsize first = take_row (at);
  gsize last = first;

  if (**at == ':')
    {
      ++*at;
      last = take_row (at);
    }
  if ((**at != '\0' && !is_separator (**at)) || first == 0 || last < first)
    {
      g_autofree char *quoted =
          g_utf8_make_valid (item, (gssize) MIN (strcspn (item, SEPARATORS), MOST_QUOTED));

      return assay_fail (error, ASSAY_ERROR_USAGE,
                         _ ("Give rows from 1 and ranges, such as 3,7:12, not “%s”."), quoted);
    }
  if (last > rows)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("Row %zu is named, but the file has only %zu."),
                       last, rows);
  add_range (words, first, last);
  return TRUE;
}

AssayRowSet *
assay_row_set_parse (const char *text, gsize rows, GError **error)
{
  g_autofree guint64 *words = g_new0 (guint64, rows / 64 + 1);

  while (*text != '\0')
    if (is_separator (*text))
      text++;
    else if (!parse_item (&text, words, rows, error))
      return NULL;
  return assay_row_set_new (g_steal_pointer (&words), rows / 64 + 1);
}
