/* Shaping the current source, and keeping its preview up to date. */
#include <string.h>

#include "document-private.h"

#include "engine/run.h"

static gboolean
has_table (AssayDocument *self)
{
  return self->current != NULL && !assay_source_is_image (self->current);
}

void
assay_document_request_preview (AssayDocument *self)
{
  if (!has_table (self) || assay_source_is_previewed (self->current))
    {
      assay_previewer_cancel (self->previewer);
      return;
    }

  g_autoptr (AssayOrder) order = assay_source_make_preview_order (self->current);

  assay_previewer_request (self->previewer, order, self->current->preview,
                           assay_run_get_threads (self->engine_settings));
}

void
assay_document_cancel_preview (AssayDocument *self)
{
  assay_previewer_cancel (self->previewer);
}

/* It is the current source's, since any change of that supersedes the request. */
void
assay_document_previewed_cb (gpointer data, AssayPreview *preview)
{
  AssayDocument *self = data;
  AssaySource *source = self->current;
  g_autoptr (AssayPreview) old = source->preview;
  const AssayTable *first = assay_source_get_columns (source, 0);
  const AssayTable *second = assay_source_get_columns (source, 1);

  source->preview = preview;
  assay_document_catch_up (self);
  if (first != assay_source_get_columns (source, 0)
      || second != assay_source_get_columns (source, 1))
    assay_document_setup_changed (self);
  else
    assay_document_changed (self);
}

void
assay_document_set_shaping (AssayDocument *self, const char *option, const char *text)
{
  g_return_if_fail (has_table (self));

  if (text != NULL && text[strspn (text, " \t\n")] == '\0')
    text = NULL;
  if (g_strcmp0 (text, assay_settings_get (self->current->shaping, option)) == 0)
    return;
  assay_settings_set (self->current->shaping, option, text);
  assay_document_repeat_if_quick (self);
  assay_document_changed (self);
}

void
assay_document_set_definition (AssayDocument *self, guint index, const AssayDefinition *definition)
{
  g_return_if_fail (has_table (self) && index <= self->current->definitions->len);

  GPtrArray *definitions = self->current->definitions;
  AssayDefinition *copy = definition != NULL ? assay_definition_copy (definition) : NULL;

  if (index < definitions->len)
    g_ptr_array_remove_index (definitions, index);
  if (copy != NULL)
    g_ptr_array_insert (definitions, (int) index, copy);
  assay_document_repeat_if_quick (self);
  assay_document_changed (self);
}
