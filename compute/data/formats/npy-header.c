#include "data/formats/npy-header.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "data/reading.h"

/* More than any file holds, and exact both as a double and as a size. */
#define LARGEST_COUNT 0x1p53

typedef struct
{
  const char *at;
  gboolean nested; /* Parsing stopped at a structure inside a structure. */
} Parser;

static gboolean
take (Parser *self, const char *token)
{
  self->at += strspn (self->at, " \t\r\n");
  if (strncmp (self->at, token, strlen (token)) != 0)
    return FALSE;
  self->at += strlen (token);
  return TRUE;
}

/* After a backslash. */
static void
take_escape (Parser *self, GString *text)
{
  const char letter = *self->at++;
  int digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  gunichar character = 0;

  if (digits == 0)
    {
      g_string_append_c (text, strchr ("nrt", letter) != NULL ? ' ' : letter);
      return;
    }
  for (; digits > 0 && g_ascii_isxdigit (*self->at); digits--)
    character = character << 4 | g_ascii_xdigit_value (*self->at++);
  g_string_append_unichar (text, g_unichar_validate (character) ? character : 0xfffd);
}

static char *
take_string (Parser *self)
{
  take (self, "u");
  if (!take (self, "'") && !take (self, "\""))
    return NULL;

  const char quote = self->at[-1];
  g_autoptr (GString) text = g_string_new (NULL);

  while (*self->at != '\0')
    {
      const char byte = *self->at++;

      if (byte == quote)
        return g_string_free (g_steal_pointer (&text), FALSE);
      if (byte == '\\' && *self->at != '\0')
        take_escape (self, text);
      else
        g_string_append_c (text, byte);
    }
  return NULL;
}

static gboolean
take_shape (Parser *self, guint *dimensions, double *first, double *others)
{
  *dimensions = 0;
  *first = *others = 1;
  if (!take (self, "("))
    return FALSE;
  for (; !take (self, ")"); ++*dimensions)
    {
      double *product = *dimensions == 0 ? first : others;

      if (!g_ascii_isdigit (*self->at))
        return FALSE;
      *product *= (double) g_ascii_strtoull (self->at, (char **) &self->at, 10);
      *product = MIN (*product, LARGEST_COUNT);
      take (self, "L");
      take (self, ",");
    }
  return TRUE;
}

/* A name is a string, or a pair of a title and the name. */
static char *
take_name (Parser *self)
{
  if (!take (self, "("))
    return take_string (self);

  g_autofree char *title = take_string (self);
  g_autofree char *name = title != NULL && take (self, ",") ? take_string (self) : NULL;

  return take (self, ")") ? g_steal_pointer (&name) : NULL;
}

static AssayNpyField *
add_field (AssayNpyHeader *header)
{
  const AssayNpyField field = { .count = 1 };

  g_array_append_val (header->fields, field);
  return &g_array_index (header->fields, AssayNpyField, header->fields->len - 1);
}

static gboolean
take_field (Parser *self, AssayNpyField *field)
{
  if (!take (self, "(") || (field->name = take_name (self)) == NULL || !take (self, ","))
    return FALSE;
  self->nested = take (self, "[");
  if (self->nested || (field->type = take_string (self)) == NULL)
    return FALSE;
  if (take (self, ","))
    {
      guint dimensions;
      double first, others;

      if (!take_shape (self, &dimensions, &first, &others))
        return FALSE;
      field->count = MIN (first * others, LARGEST_COUNT);
    }
  return take (self, ")");
}

static gboolean
take_type (Parser *self, AssayNpyHeader *header)
{
  header->structured = take (self, "[");
  if (!header->structured)
    {
      AssayNpyField *field = add_field (header);

      field->name = g_strdup ("");
      field->type = take_string (self);
      return field->type != NULL;
    }
  for (; !take (self, "]"); take (self, ","))
    if (!take_field (self, add_field (header)))
      return FALSE;
  return TRUE;
}

static gboolean
take_dictionary (Parser *self, AssayNpyHeader *header)
{
  gboolean has_type = FALSE, has_order = FALSE, has_shape = FALSE;

  if (!take (self, "{"))
    return FALSE;
  for (; !take (self, "}"); take (self, ","))
    {
      g_autofree char *key = take_string (self);
      gboolean ok = key != NULL && take (self, ":");

      if (ok && !has_type && g_str_equal (key, "descr"))
        ok = has_type = take_type (self, header);
      else if (ok && g_str_equal (key, "shape"))
        ok = has_shape = take_shape (self, &header->dimensions, &header->rows, &header->columns);
      else if (ok && g_str_equal (key, "fortran_order"))
        ok = has_order = (header->fortran_order = take (self, "True")) || take (self, "False");
      else
        ok = FALSE;
      if (!ok)
        return FALSE;
    }
  return has_type && has_order && has_shape;
}

static void
field_clear (gpointer data)
{
  AssayNpyField *field = data;

  g_free (field->name);
  g_free (field->type);
}

gboolean
assay_npy_header_parse (AssayNpyHeader *self, const char *text, GError **error)
{
  Parser parser = { text };

  self->fields = g_array_new (FALSE, FALSE, sizeof (AssayNpyField));
  g_array_set_clear_func (self->fields, field_clear);
  if (take_dictionary (&parser, self))
    return TRUE;
  if (parser.nested)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("The array has structures inside structures. Save it with flat fields."));
  return assay_fail_damaged (_ ("its npy header cannot be parsed"), error);
}

void
assay_npy_header_clear (AssayNpyHeader *self)
{
  g_clear_pointer (&self->fields, g_array_unref);
}
