#include "data/cells/number.h"

#include <string.h>

/* Each step below moves text from `text` to `plain`, in the spelling of assay_nearest_double(). */
typedef struct
{
  AssaySpan text;
  char *plain;
} Rewrite;

gboolean
assay_take_sign (AssaySpan *text)
{
  if (text->start == text->end || g_ascii_isalnum (*text->start) || assay_span_take (text, "+"))
    return FALSE;
  return assay_span_take (text, "-") || assay_span_take (text, "\u2212");
}

static gsize
copy_digits (Rewrite *self)
{
  const char *const start = self->text.start;

  while (self->text.start < self->text.end && g_ascii_isdigit (*self->text.start))
    *self->plain++ = *self->text.start++;
  return self->text.start - start;
}

/* Gives the number of groups after the first, or -1 if one has not three digits. */
static int
copy_groups (Rewrite *self, char mark, gboolean space_groups)
{
  const char *const parts[] = {
    mark == '.' ? "," : ".", "'", "\u2019", "\u00a0", "\u202f", "\u2009", " ",
  };
  int groups = 0;

  if (self->text.start == self->text.end || *self->text.start == mark)
    return 0;
  for (gsize i = 0; i < G_N_ELEMENTS (parts) - !space_groups && groups == 0; i++)
    for (; assay_span_take (&self->text, parts[i]); groups++)
      if (copy_digits (self) != 3)
        return -1;
  return groups;
}

static gboolean
copy_exponent (Rewrite *self, gboolean has_mark)
{
  const char first = *self->text.start;
  const gboolean has_letter = (first | 32) == 'e' || (first | 32) == 'd';

  self->text.start += has_letter;
  *self->plain++ = 'e';

  const char *const before_sign = self->text.start;
  if (assay_take_sign (&self->text))
    *self->plain++ = '-';

  /* Fortran drops the letter to make room for a third digit. */
  if (!has_letter)
    return has_mark && self->text.start != before_sign && copy_digits (self) == 3;
  return copy_digits (self) > 0;
}

static gboolean
rewrite (Rewrite *self, char mark, gboolean space_groups)
{
  if (assay_take_sign (&self->text))
    *self->plain++ = '-';

  const char *const first = self->text.start;
  gsize digits = copy_digits (self);
  const int groups =
      digits >= 1 && digits <= 3 && *first != '0' ? copy_groups (self, mark, space_groups) : 0;
  const gboolean has_mark = self->text.start < self->text.end && *self->text.start == mark;

  if (has_mark)
    {
      self->text.start++;
      *self->plain++ = '.';
      digits += copy_digits (self);
    }
  if (digits == 0 || groups < 0)
    return FALSE;
  if (self->text.start < self->text.end && (groups > 0 || !copy_exponent (self, has_mark)))
    return FALSE;
  return self->text.start == self->text.end;
}

double
assay_parse_number (AssaySpan text, char mark, gboolean space_groups)
{
  char small[64];
  const gsize room = text.end - text.start + 1;
  g_autofree char *large = room > sizeof small ? g_malloc (room) : NULL;
  char *const plain = large != NULL ? large : small;
  Rewrite self = { text, plain };

  return rewrite (&self, mark, space_groups) ? assay_nearest_double (plain, self.plain, '.') : NAN;
}
