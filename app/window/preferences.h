/* The user's preferences. Their keys are in resources/org.assay.Assay.gschema.xml. */
#pragma once

#include <gio/gio.h>

/* Not to be freed. NULL if the compiled schema is missing: the window then works with its defaults
 * and remembers nothing. For the main thread. */
GSettings *assay_preferences_get (void);

/* Keeps a property and a key equal, if there are preferences. */
void assay_preferences_bind (const char *key, gpointer object, const char *property);
