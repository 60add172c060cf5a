#include "data/text/index.h"

#include "base/simd.h"
#include "data/bounds.h"
#include "data/cells/window.h"

#define STRETCH 64

/* The text of so many fields stays in the first-level cache while it is read column by column. */
#define USUAL_FIELDS 2048

/* So that each column of a wide table gets a few cache lines at a time. */
#define FEWEST_LINES 32

/* Masks of one stretch. */
typedef struct
{
  guint64 line_ends, delimiters; /* Outside quotes. */
  guint64 wild;                  /* Where quotes are not tame. */
} Marks;

/* What a stretch leaves to the next, about its last byte. */
typedef struct
{
  guint64 inside; /* All bits or none. */
  guint64 is_quote, is_before_field, is_gap;
} Carry;

#define AT_LINE_START ((Carry){ .is_before_field = 1, .is_gap = 1 })

ASSAY_BODY guint64
match (const char *at, guint8 byte)
{
  guint64 mask = 0;

  for (int i = 0; i < STRETCH; i += ASSAY_WINDOW)
    mask |= (guint64) assay_window_mask (assay_window_load (at + i) == byte) << i;
  return mask;
}

/* Says in one test what most stretches of numbers are without. */
ASSAY_BODY gboolean
has_quote_or_return (const char *at)
{
  AssayWindow found = { 0 };

  for (int i = 0; i < STRETCH; i += ASSAY_WINDOW)
    found |= (assay_window_load (at + i) == '"') | (assay_window_load (at + i) == '\r');
  return assay_window_mask (found) != 0;
}

/* Bit i becomes the parity of bits 0 to i. */
ASSAY_BODY guint64
spread_parity (guint64 mask)
{
  for (int step = 1; step < STRETCH; step *= 2)
    mask ^= mask << step;
  return mask;
}

/* Bit i says whether the byte before it was in the mask. */
ASSAY_BODY guint64
follow (guint64 mask, guint64 *carry)
{
  const guint64 shifted = mask << 1 | *carry;

  *carry = mask >> (STRETCH - 1);
  return shifted;
}

ASSAY_BODY void
apply_quotes (Marks *marks, const char *at, Carry *carry)
{
  const guint64 quotes = match (at, '"'), spaces = match (at, ' '), returns = match (at, '\r');
  const guint64 inside = spread_parity (quotes) ^ carry->inside;
  const guint64 starts =
      follow (marks->line_ends | returns | marks->delimiters, &carry->is_before_field);
  guint64 padded;

  /* The addition carries the start of a field across its padding. */
  carry->is_before_field |= __builtin_add_overflow (spaces, starts & spaces, &padded);

  const guint64 may_open = starts | padded | follow (quotes, &carry->is_quote);

  marks->wild = inside & (marks->line_ends | returns | (quotes & ~may_open));
  marks->line_ends |= returns & ~match (at + 1, '\n');
  marks->delimiters &= ~inside;
  carry->inside = -(inside >> (STRETCH - 1));
}

/* The byte at `end` is readable, and no line feed that belongs to the line before it. */
ASSAY_BODY Marks
mark_stretch (const char *at, const char *end, char delimiter, Carry *carry)
{
  char last[STRETCH + 1];

  if (G_UNLIKELY (end - at < STRETCH))
    at = memcpy (memset (last, 0, sizeof last), at, end - at);

  Marks marks = { match (at, '\n'), match (at, delimiter) };

  if (delimiter == ASSAY_WHITESPACE)
    marks.delimiters |= match (at, '\t');
  if (carry->inside != 0 || has_quote_or_return (at))
    apply_quotes (&marks, at, carry);
  else
    {
      carry->is_before_field = (marks.line_ends | marks.delimiters) >> (STRETCH - 1);
      carry->is_quote = 0;
      for (int i = STRETCH - 1; i > 0 && at[i] == ' ' && !carry->is_before_field; i--)
        carry->is_before_field = (marks.line_ends | marks.delimiters) >> (i - 1) & 1;
    }

  /* Only the first of several blanks ends a field. */
  if (delimiter == ASSAY_WHITESPACE)
    marks.delimiters &= ~follow (marks.delimiters | marks.line_ends, &carry->is_gap);
  return marks;
}

gboolean
assay_has_tame_quotes (AssaySpan text, char delimiter)
{
  Carry carry = AT_LINE_START;

  for (gssize done = 0; done < text.end - text.start; done += STRETCH)
    if (mark_stretch (text.start + done, text.end, delimiter, &carry).wild != 0)
      return FALSE;
  return carry.inside == 0;
}

void
assay_text_index_init (AssayTextIndex *self, guint width, gsize bytes)
{
  self->room = MAX (USUAL_FIELDS, MIN (FEWEST_LINES * ((gsize) width + 1), bytes));
  self->bounds = g_new (gint32, self->room + STRETCH + 1);
  self->firsts = g_new (guint, self->room + STRETCH + 2);
  self->bounds[0] = -1;
  self->firsts[0] = 0;
}

void
assay_text_index_clear (AssayTextIndex *self)
{
  g_free (self->bounds);
  g_free (self->firsts);
}

void
assay_text_index_fill (AssayTextIndex *self, AssaySpan text, char delimiter)
{
  /* A line that is too long is left for the scanner to refuse. */
  const gint32 size = (gint32) MIN (text.end - text.start, (gssize) ASSAY_MAX_LINE_MIB << 20);
  const guint room = self->room;
  gint32 *const bounds = self->bounds;
  guint *const firsts = self->firsts;
  Carry carry = AT_LINE_START;
  Marks marks = { 0 };
  guint fields = 0, lines = 0;

  for (gint32 done = 0; done < size && fields < room && marks.wild == 0; done += STRETCH)
    {
      marks = mark_stretch (text.start + done, text.end, delimiter, &carry);

      const guint64 tame = (marks.wild & -marks.wild) - 1;

      for (guint64 left = (marks.line_ends | marks.delimiters) & tame; left != 0; left &= left - 1)
        {
          const int place = __builtin_ctzll (left);

          bounds[++fields] = done + place;
          firsts[lines + 1] = fields;
          lines += marks.line_ends >> place & 1;
        }
    }
  self->text = text.start;
  self->lines = lines;
}
