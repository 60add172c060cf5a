#include "document-private.h"
#include "styles.h"

void
assay_document_set_style (AssayDocument *self, GHashTable *styles, const char *figure,
                          const AssaySettings *style)
{
  g_autoptr (AssaySettings) none = assay_settings_new ();
  const AssaySettings *old = g_hash_table_lookup (styles, figure);

  if (style == NULL)
    style = none;
  if (assay_settings_equal (style, old != NULL ? old : none))
    return;

  if (assay_settings_equal (style, none))
    g_hash_table_remove (styles, figure);
  else
    g_hash_table_insert (styles, g_strdup (figure), assay_settings_copy (style));
  assay_document_changed (self);
}
