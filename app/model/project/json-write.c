#include <math.h>
#include <string.h>

#include "base/format.h"
#include "json.h"

/* Other readers of JSON round what is larger. */
#define LARGEST_EXACT ((guint64) 1 << 53)

void
assay_json_add_number (cJSON *parent, const char *key, double number)
{
  if (isnan (number))
    assay_json_add (parent, key, cJSON_CreateNull ());
  else if (isinf (number))
    assay_json_add_text (parent, key, number > 0 ? "inf" : "-inf");
  else
    assay_json_add (parent, key, cJSON_CreateRaw (assay_format_exact (number).text));
}

void
assay_json_add_count (cJSON *parent, const char *key, guint64 count)
{
  g_autofree char *digits = g_strdup_printf ("%" G_GUINT64_FORMAT, count);

  assay_json_add (parent, key,
                  count < LARGEST_EXACT ? cJSON_CreateRaw (digits) : cJSON_CreateString (digits));
}

void
assay_json_add_text (cJSON *parent, const char *key, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  if (valid != NULL)
    assay_json_add (parent, key, cJSON_CreateString (valid));
}

void
assay_json_add_bytes (cJSON *parent, const char *key, const char *bytes, gssize size)
{
  if (bytes == NULL)
    return;

  const gsize length = size >= 0 ? (gsize) size : strlen (bytes);
  const gboolean is_text = g_utf8_validate_len (bytes, length, NULL);

  /* GLib would count a zero byte among the characters that need no escape. */
  const char *plain = strnlen (bytes, length) == length ? "/ ,;" : NULL;
  g_autofree char *text = is_text ? g_strndup (bytes, length)
                                  : g_uri_escape_bytes ((const guint8 *) bytes, length, plain);
  cJSON *node = is_text ? cJSON_CreateString (text) : cJSON_CreateObject ();

  if (!is_text)
    assay_json_add_text (node, "bytes", text);
  assay_json_add (parent, key, node);
}

void
assay_json_add_unless_empty (cJSON *parent, const char *key, cJSON *child)
{
  if (child->child != NULL)
    assay_json_add (parent, key, child);
  else
    cJSON_Delete (child);
}

static gboolean
is_flat (const cJSON *node)
{
  for (const cJSON *child = node->child; child != NULL; child = child->next)
    if (child->child != NULL)
      return FALSE;
  return TRUE;
}

static void
print_node (const cJSON *node, int indent, FILE *stream)
{
  if (is_flat (node))
    {
      assay_json_print_compactly (node, stream);
      return;
    }

  fputc (cJSON_IsObject (node) ? '{' : '[', stream);
  for (const cJSON *child = node->child; child != NULL; child = child->next)
    {
      fprintf (stream, "%s\n%*s", child != node->child ? "," : "", indent + 2, "");
      if (cJSON_IsObject (node))
        {
          assay_json_print_compactly (
              &(cJSON){ .type = cJSON_String, .valuestring = child->string }, stream);
          fputs (": ", stream);
        }
      print_node (child, indent + 2, stream);
    }
  fprintf (stream, "\n%*s%c", indent, "", cJSON_IsObject (node) ? '}' : ']');
}

void
assay_json_print (const cJSON *node, FILE *stream)
{
  print_node (node, 0, stream);
  fputc ('\n', stream);
}
