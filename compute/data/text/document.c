#include "data/text/document.h"

#include <glib/gi18n-lib.h>

#include "data/text/columns.h"
#include "data/text/footer.h"
#include "data/text/header.h"

static void
document_clear (AssayDocument *self)
{
  assay_shape_clear (&self->shape);
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->units);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayDocument, document_clear)

/* JSON lines under a title or a comment would otherwise pass for a table of words. */
static gboolean
check_not_json (const AssayDocument *self, const AssayHead *head, GError **error)
{
  const AssayLine *line = &head->probe[head->n_probe / 2].line;
  AssaySpan text = line->text;

  return self->reading->options->delimiter != 0
         || !(assay_span_take (&text, "{\"") || assay_span_take (&text, "[{\""))
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("There is JSON on line %zu, but the file does not start as JSON does. "
                           "Remove the lines above it, or set --delimiter to read it as text."),
                        line->number);
}

static gboolean
find_layout (AssayDocument *self, guint width, GError **error)
{
  g_auto (AssayHead) head = { 0 };

  if (!assay_head_init (&head, &self->dialect, self->start, error))
    return FALSE;
  if (head.n == 0)
    return assay_fail_no_data (error);
  return check_not_json (self, &head, error)
         && assay_shape_init (&self->shape, &self->dialect, &head, width, error)
         && assay_find_header (self, &head, error);
}

gboolean
assay_read_delimited (AssayReading *reading, const AssayDialect *dialect, AssayCursor start,
                      const char *end, guint width, GPtrArray *names, GError **error)
{
  g_auto (AssayDocument) self = {
    .reading = reading,
    .dialect = *dialect,
    .start = start,
    .end = end,
    .names = names != NULL ? g_ptr_array_ref (names) : g_ptr_array_new_with_free_func (g_free),
    .units = g_ptr_array_new_with_free_func (g_free),
  };

  if (names != NULL ? !assay_shape_widen (&self.shape, width, error)
                    : !find_layout (&self, width, error))
    return FALSE;

  g_autoptr (GArray) pieces = assay_cut_pieces (&self, error);

  return pieces != NULL && (names != NULL || assay_drop_footers (&self, pieces, error))
         && assay_build_columns (&self, pieces, error);
}
