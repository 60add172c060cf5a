/* JSON as project files use it: cJSON, with numbers that read back exactly, text that need not be
 * UTF-8, and errors that say where. */
#pragma once

#include <glib.h>

#include "base/json.h"

/* Writing. With a NULL key these add to an array, and with a NULL text they add nothing. */
void assay_json_add_number (cJSON *parent, const char *key, double number);
void assay_json_add_count (cJSON *parent, const char *key, guint64 count);

/* Words for people, which are made valid UTF-8. */
void assay_json_add_text (cJSON *parent, const char *key, const char *text);

/* Anything, byte for byte. `size` is -1 for a string. */
void assay_json_add_bytes (cJSON *parent, const char *key, const char *bytes, gssize size);

/* Deletes an empty array or object instead. */
void assay_json_add_unless_empty (cJSON *parent, const char *key, cJSON *child);

/* Indented, for people and for version control. */
void assay_json_print (const cJSON *node, FILE *stream);

/* Reading. A reader keeps its first error and gives harmless values from then on, so it is checked
 * only before something is built on what it gave. */
typedef struct
{
  cJSON *root;
  GError *error;
} AssayJson;

/* A zero byte must follow `text`. */
void assay_json_parse (AssayJson *self, const char *text, gsize size);
void assay_json_clear (AssayJson *self);

/* Blames `node`, or its member `key`. */
void assay_json_refuse (AssayJson *self, const cJSON *node, const char *key);

/* The member `key` of an object, or with a NULL key `node` itself. One that is absent, or whose
 * object is NULL, gives NULL, FALSE or 0. */
void assay_json_require (AssayJson *self, const cJSON *node, const char *key);
const cJSON *assay_json_get_object (AssayJson *self, const cJSON *node, const char *key);
const cJSON *assay_json_get_array (AssayJson *self, const cJSON *node, const char *key);
const char *assay_json_get_text (AssayJson *self, const cJSON *node, const char *key);
gboolean assay_json_get_flag (AssayJson *self, const cJSON *node, const char *key);
double assay_json_get_number (AssayJson *self, const cJSON *node, const char *key);
guint64 assay_json_get_count (AssayJson *self, const cJSON *node, const char *key, guint64 most);
GBytes *assay_json_dup_bytes (AssayJson *self, const cJSON *node, const char *key);
char *assay_json_dup_string (AssayJson *self, const cJSON *node, const char *key);

/* Goes through an array or object, which may be NULL, until there is an error. */
#define ASSAY_JSON_FOREACH(self, item, parent)                                                     \
  for (const cJSON *all_##item = (parent), *(item) = all_##item ? all_##item->child : NULL;        \
       (item) != NULL && (self)->error == NULL; (item) = (item)->next)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cJSON, cJSON_Delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayJson, assay_json_clear)
