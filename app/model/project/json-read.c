#include <errno.h>
#include <glib/gi18n-lib.h>
#include <locale.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "data/reading.h"
#include "json.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_DEPTH 32

/* A node of cJSON, with its key and with what is made of it. */
#define BYTES_PER_NODE 256.0

static void
refuse_at (AssayJson *self, const char *text, const char *place)
{
  gsize line = 1;

  for (; text < place; text++)
    line += *text == '\n';
  g_set_error (&self->error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
               _ ("The project is damaged at line %zu."), line);
}

/* Finds what cJSON would pass over, cut short, or run out of memory on. */
static gboolean
check_text (AssayJson *self, const char *text, gsize size)
{
  const char *at = text, *end = NULL;
  gboolean quoted = FALSE;
  gsize nodes = 0;
  gssize depth = 0;

  g_utf8_validate_len (text, size, &end);
  for (; at < end && depth <= MAX_DEPTH; at++)
    if (*at == '"')
      quoted = !quoted;
    else if (quoted && *at == '\\' && strncmp (at + 1, "u0000", 5) == 0)
      break;
    else if (quoted)
      at += *at == '\\' && at + 1 < end;
    else
      {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        nodes += *at == ',' || *at == '{' || *at == '[';
      }

  if (at < text + size)
    refuse_at (self, text, at);
  else if (depth > 0)
    g_set_error (&self->error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("The project is damaged: it ends too early."));
  else
    assay_memory_check (BYTES_PER_NODE * (double) nodes + 3.0 * (double) size, _ ("this project"),
                        &self->error);
  return self->error == NULL;
}

void
assay_json_parse (AssayJson *self, const char *text, gsize size)
{
  const char *start =
      text + (g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  const char *end = text;

  if (start[strspn (start, " \t\r\n")] != '{')
    g_set_error (&self->error, ASSAY_ERROR, ASSAY_ERROR_INPUT, _ ("This is not an Assay project."));
  if (self->error != NULL || !check_text (self, text, size))
    return;

  /* cJSON reads numbers by the locale. */
  const locale_t plain = newlocale (LC_ALL_MASK, "C", NULL);
  const locale_t before = uselocale (plain);

  /* Nor does it tell a lack of memory from a fault in the text. */
  errno = 0;
  self->root = cJSON_ParseWithLengthOpts (text, size + 1, &end, TRUE);

  const gboolean lacked_memory = errno == ENOMEM;

  uselocale (before);
  freelocale (plain);
  if (self->root == NULL && lacked_memory)
    assay_fail_no_memory (&self->error);
  else if (self->root == NULL)
    refuse_at (self, text, end);
}

void
assay_json_clear (AssayJson *self)
{
  cJSON_Delete (self->root);
  g_clear_error (&self->error);
}

/* Writes the way from `from` down to `node`, as ".runs[2].name". */
static gboolean
trace (const cJSON *from, const cJSON *node, GString *way)
{
  guint index = 0;

  for (const cJSON *child = from->child; from != node && child != NULL; child = child->next)
    {
      if (trace (child, node, way))
        {
          g_autofree char *step = cJSON_IsObject (from) ? g_strconcat (".", child->string, NULL)
                                                        : g_strdup_printf ("[%u]", index);

          g_string_prepend (way, step);
          return TRUE;
        }
      index++;
    }
  return from == node;
}

void
assay_json_refuse (AssayJson *self, const cJSON *node, const char *key)
{
  if (self->error != NULL)
    return;

  g_autoptr (GString) way = g_string_new (NULL);

  trace (self->root, node, way);
  if (key != NULL)
    g_string_append_printf (way, ".%s", key);
  g_set_error (&self->error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
               key != NULL && cJSON_GetObjectItemCaseSensitive (node, key) == NULL
                   ? _ ("The project is damaged: “%s” is missing.")
                   : _ ("The project is damaged: “%s” has a value that it cannot have."),
               way->str + (way->len > 0));
}

/* `types` is a union of cJSON's. */
static const cJSON *
get (AssayJson *self, const cJSON *node, const char *key, int types)
{
  if (node != NULL && key != NULL && !cJSON_IsObject (node))
    assay_json_refuse (self, node, NULL);
  if (key != NULL)
    node = cJSON_GetObjectItemCaseSensitive (node, key);
  if (node != NULL && (node->type & types) == 0)
    assay_json_refuse (self, node, NULL);
  return self->error == NULL ? node : NULL;
}

void
assay_json_require (AssayJson *self, const cJSON *node, const char *key)
{
  if (get (self, node, key, ~0) == NULL)
    assay_json_refuse (self, node, key);
}

const cJSON *
assay_json_get_object (AssayJson *self, const cJSON *node, const char *key)
{
  return get (self, node, key, cJSON_Object);
}

const cJSON *
assay_json_get_array (AssayJson *self, const cJSON *node, const char *key)
{
  return get (self, node, key, cJSON_Array);
}

const char *
assay_json_get_text (AssayJson *self, const cJSON *node, const char *key)
{
  return cJSON_GetStringValue (get (self, node, key, cJSON_String));
}

gboolean
assay_json_get_flag (AssayJson *self, const cJSON *node, const char *key)
{
  return cJSON_IsTrue (get (self, node, key, cJSON_True | cJSON_False));
}

double
assay_json_get_number (AssayJson *self, const cJSON *node, const char *key)
{
  const cJSON *value = get (self, node, key, cJSON_Number | cJSON_NULL | cJSON_String);

  if (value == NULL)
    return 0;
  if (!cJSON_IsString (value))
    return cJSON_IsNumber (value) ? value->valuedouble : NAN;
  if (!g_str_equal (value->valuestring, "inf") && !g_str_equal (value->valuestring, "-inf"))
    assay_json_refuse (self, value, NULL);
  return value->valuestring[0] == '-' ? -INFINITY : INFINITY;
}

guint64
assay_json_get_count (AssayJson *self, const cJSON *node, const char *key, guint64 most)
{
  const cJSON *value = get (self, node, key, cJSON_Number | cJSON_String);
  guint64 count = 0;

  if (value == NULL
      || (cJSON_IsString (value)
          && g_ascii_string_to_unsigned (value->valuestring, 10, 0, most, &count, NULL)))
    return count;

  const double number = cJSON_GetNumberValue (value);

  if (number >= 0 && number < 0x1p53 && number <= (double) most && number == floor (number))
    return (guint64) number;
  assay_json_refuse (self, value, NULL);
  return 0;
}

GBytes *
assay_json_dup_bytes (AssayJson *self, const cJSON *node, const char *key)
{
  const cJSON *value = get (self, node, key, cJSON_String | cJSON_Object);

  if (value == NULL)
    return NULL;
  if (cJSON_IsString (value))
    return g_bytes_new (value->valuestring, strlen (value->valuestring));

  const char *escaped = assay_json_get_text (self, value, "bytes");
  GBytes *bytes = escaped != NULL ? g_uri_unescape_bytes (escaped, -1, NULL, NULL) : NULL;

  if (bytes == NULL)
    assay_json_refuse (self, value, "bytes");
  return bytes;
}

char *
assay_json_dup_string (AssayJson *self, const cJSON *node, const char *key)
{
  g_autoptr (GBytes) bytes = assay_json_dup_bytes (self, node, key);

  if (bytes == NULL)
    return NULL;

  const gsize size = g_bytes_get_size (bytes);
  char *string = g_strndup (size > 0 ? g_bytes_get_data (bytes, NULL) : "", size);

  if (strlen (string) < size)
    assay_json_refuse (self, node, key);
  return string;
}
