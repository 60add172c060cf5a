#include "data/text/head.h"

#define HEAD_RECORDS 1000

gboolean
assay_head_init (AssayHead *self, const AssayDialect *dialect, AssayCursor start, GError **error)
{
  AssayRecord next = { 0 };
  gboolean ok = TRUE;

  self->records = g_new (AssayRecord, HEAD_RECORDS);
  self->n = 0;
  while (self->n < HEAD_RECORDS && *start.at != '\0'
         && (ok = assay_scan_line (dialect, &start, &next.line, error)))
    {
      if (next.line.kind == ASSAY_LINE_RECORD)
        {
          self->records[self->n++] = next;
          next.after_blank = FALSE;
        }
      else if (next.line.kind != ASSAY_LINE_COMMENT)
        next.after_blank = TRUE;
      else if (!assay_field_is_empty ((AssayField){ assay_span_trim (next.line.text) }))
        next.comment = next.line;
    }
  self->n_probe = MIN (self->n, ASSAY_PROBE_RECORDS);
  self->probe = self->records + self->n - self->n_probe;
  return ok;
}

void
assay_head_clear (AssayHead *self)
{
  g_clear_pointer (&self->records, g_free);
}
