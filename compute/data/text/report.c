#include "data/text/report.h"

#include <glib/gi18n-lib.h>

/* A cell to point at. */
typedef struct
{
  char *text;
  AssayText place;
} Example;

static void
example_clear (Example *self)
{
  g_free (self->text);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Example, example_clear)

/* Each format takes a count and a line. NULL for what is not worth a word. */
static const char *
describe_incident (const AssayDocument *document, AssayIncidentKind kind, gsize n)
{
  switch (kind)
    {
    case ASSAY_INCIDENT_SHORT_ROW:
      return g_dngettext (GETTEXT_PACKAGE, "%s short row, at %s, was padded with missing cells.",
                          "%s short rows, from %s on, were padded with missing cells.", n);
    case ASSAY_INCIDENT_COMMENT:
      return g_dngettext (GETTEXT_PACKAGE,
                          "Skipped %s comment among the data, at %s. If it is a row, set "
                          "--comment to none.",
                          "Skipped %s comments among the data, from %s on. If they are rows, set "
                          "--comment to none.",
                          n);
    case ASSAY_INCIDENT_HEADER:
      return g_dngettext (GETTEXT_PACKAGE, "Dropped %s repeat of the header, at %s.",
                          "Dropped %s repeats of the header, from %s on.", n);
    default:
      if (document->shape.width > 1)
        return NULL;
      return g_dngettext (GETTEXT_PACKAGE,
                          "Skipped %s blank line among the values, at %s. If it is a gap, write NA "
                          "there.",
                          "Skipped %s blank lines among the values, from %s on. If they are gaps, "
                          "write NA there.",
                          n);
    }
}

void
assay_report_incidents (const AssayDocument *document, const AssayYield *yields, guint n)
{
  for (int kind = 0; kind < ASSAY_N_INCIDENTS; kind++)
    {
      AssayIncident all = { 0 };

      for (guint i = 0; i < n; i++)
        {
          all.line = all.count == 0 ? yields[i].incidents[kind].line : all.line;
          all.count += yields[i].incidents[kind].count;
        }

      const char *format = all.count > 0 ? describe_incident (document, kind, all.count) : NULL;

      if (format != NULL)
        assay_reading_warn (document->reading, format, assay_format_count (all.count).text,
                            assay_dialect_name_line (&document->dialect, all.line).text);
      if (format != NULL && kind == ASSAY_INCIDENT_COMMENT)
        assay_reading_suggest (document->reading, "comment", "none");
    }
}

/* The column's first cell of these kinds. Parsing keeps only its address, so its piece is scanned
 * again for the line. */
static Example
find_example (const AssayColumnReport *report, AssayKinds kinds)
{
  const AssayDialect *dialect = &report->document->dialect;
  const char *const where = assay_tally_find_first (report->tally, kinds);
  const AssayTextPiece *piece =
      &g_array_index (report->pieces, AssayTextPiece, report->pieces->len - 1);
  AssayField field = { { where, where } };
  AssayLine line = { 0 };

  while (piece->start.at > where)
    piece--;
  for (AssayCursor cursor = piece->start;
       assay_piece_has_more (piece, cursor) && cursor.at <= where;)
    if (!assay_scan_line (dialect, &cursor, &line, NULL))
      break;
  while (line.text.start != NULL && line.text.start <= where)
    field = assay_take_field (dialect, &line.text);
  return (Example){ assay_excerpt (field.text), assay_dialect_name_line (dialect, line.number) };
}

static char *
report_text (const AssayColumnReport *report)
{
  AssayReading *reading = report->document->reading;
  const gsize words = report->tally->count[ASSAY_CELL_WORD];
  const gsize values = assay_tally_count (report->tally, ASSAY_KINDS_PRESENT) - words;
  const AssayKinds strays = ASSAY_KIND (WORD) | ASSAY_KIND (LIMIT);
  char *doubt = NULL;

  if (report->verdict->doubt == ASSAY_DOUBT_ORDER)
    doubt = g_strdup_printf (_ ("Column “%s” was left as text, since its dates could have the day "
                                "or the month first. Set --date-order to dmy or mdy."),
                             report->name);
  else if (values <= words)
    return NULL;
  if (!assay_reading_admit (reading, ASSAY_TOPIC_TYPE))
    return doubt;

  if (doubt == NULL && assay_tally_count (report->tally, strays) > 0)
    {
      g_auto (Example) example = find_example (report, strays);

      doubt = g_strdup_printf (_ ("Column “%s” was read as text, since over a fifth of its cells "
                                  "are not values, such as “%s” at %s. If those mark gaps, list "
                                  "them in --missing."),
                               report->name, example.text, example.place.text);
    }
  else if (doubt == NULL)
    doubt = g_strdup_printf (_ ("Column “%s” was read as text, since its values are written in "
                                "ways that do not agree. Check --decimal and --date-order."),
                             report->name);
  assay_reading_warn (reading, "%s", doubt);
  reading->in_doubt = TRUE;
  return doubt;
}

static void
report_strays (const AssayColumnReport *report)
{
  const AssayKinds kinds = ASSAY_KINDS_PRESENT & ~report->verdict->kinds;
  const gsize n = assay_tally_count (report->tally, kinds);

  if (n == 0 || !assay_reading_admit (report->document->reading, ASSAY_TOPIC_STRAYS))
    return;

  g_auto (Example) example = find_example (report, kinds);

  assay_reading_warn (report->document->reading,
                      g_dngettext (GETTEXT_PACKAGE,
                                   "Column “%s”: %s cell that is unlike the rest was made missing: "
                                   "“%s” at %s.",
                                   "Column “%s”: %s cells that are unlike the rest were made "
                                   "missing. The first is “%s” at %s.",
                                   n),
                      report->name, assay_format_count (n).text, example.text, example.place.text);
}

gboolean
assay_report_column (const AssayColumnReport *report, char **doubt, GError **error)
{
  AssayReading *reading = report->document->reading;
  const AssayVerdict *verdict = report->verdict;
  const AssayKinds grouped =
      verdict->reading == ASSAY_POINT ? ASSAY_KIND (UNSURE_COMMA) : ASSAY_KIND (UNSURE_POINT);

  if (verdict->type == ASSAY_COLUMN_TEXT)
    {
      *doubt = report_text (report);
      return TRUE;
    }
  if (verdict->doubt == ASSAY_DOUBT_MARK)
    {
      g_auto (Example) example = find_example (report, grouped);

      return assay_fail (error, ASSAY_ERROR_INPUT,
                         _ ("In column “%s”, the comma of “%s” at %s may be a decimal mark or may "
                            "group thousands. Set --decimal to “,” for the one, or to “.” for the "
                            "other."),
                         report->name, example.text, example.place.text);
    }
  if (verdict->doubt == ASSAY_DOUBT_GROUPING && assay_reading_admit (reading, ASSAY_TOPIC_GROUPING))
    {
      g_auto (Example) example = find_example (report, grouped);

      assay_reading_warn (reading,
                          _ ("Column “%s”: the mark in “%s” at %s was taken to group thousands. "
                             "If it is a decimal mark, set --decimal to “%c”."),
                          report->name, example.text, example.place.text,
                          verdict->reading == ASSAY_POINT ? ',' : '.');
      assay_reading_suggest (reading, "decimal", verdict->reading == ASSAY_POINT ? "," : ".");
      reading->in_doubt = TRUE;
    }
  report_strays (report);
  assay_reading_warn_of_infinities (reading, report->name,
                                    report->tally->count[ASSAY_CELL_INFINITE]);
  return TRUE;
}
