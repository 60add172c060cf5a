/* cJSON fails quietly where GLib ends the program, and a file must never lack a part. So these end
 * it too when not even a node can be allocated. */
#pragma once

#include <cjson/cJSON.h>
#include <stdio.h>

/* With a NULL key it adds to an array. */
void assay_json_add (cJSON *parent, const char *key, cJSON *child);

/* On one line. */
void assay_json_print_compactly (const cJSON *node, FILE *stream);
