#include "base/json.h"

#include <glib.h>

void
assay_json_add (cJSON *parent, const char *key, cJSON *child)
{
  if (!(key != NULL ? cJSON_AddItemToObject (parent, key, child)
                    : cJSON_AddItemToArray (parent, child)))
    g_error ("Out of memory");
}

void
assay_json_print_compactly (const cJSON *node, FILE *stream)
{
  char *text = cJSON_PrintUnformatted (node);

  if (text == NULL)
    g_error ("Out of memory");
  fputs (text, stream);
  cJSON_free (text);
}
