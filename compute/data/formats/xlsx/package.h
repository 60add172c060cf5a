/* An xlsx file as a zip archive of XML parts. */
#pragma once

#include "data/reading.h"

typedef struct AssayPackage AssayPackage;

/* Names come without their namespace prefix. `end` gets the text since the last start tag, and may
 * be NULL. */
typedef struct
{
  gboolean (*start) (gpointer data, const char *name, const char **attributes, GError **error);
  gboolean (*end) (gpointer data, const char *name, const char *text, GError **error);
} AssayXmlHandler;

AssayPackage *assay_package_open (AssayReading *reading, GError **error);
void assay_package_free (AssayPackage *self);

gboolean assay_package_has_part (const AssayPackage *self, const char *part);

/* Unpacks and parses a part as a stream. */
gboolean assay_package_parse (const AssayPackage *self, const char *part,
                              const AssayXmlHandler *handler, gpointer data, GError **error);

/* The value of the attribute with this name, its prefix aside, or "". */
const char *assay_xml_get (const char **attributes, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayPackage, assay_package_free)
