#include "data/text/footer.h"

#include <glib/gi18n-lib.h>
#include <stdatomic.h>

static const char *const total_words[] = { "Total", "Sum", "Mean", "Average" };

/* These may also be a state, an element or a person, so they count only below one of those. */
static const char *const statistic_words[] = { "SD",  "StDev",    "Std",    "Std Dev", "SE",
                                               "SEM", "Variance", "Median", "Min",     "Minimum",
                                               "Max", "Maximum",  "N",      "Count" };

#define N_TOTALS ((int) G_N_ELEMENTS (total_words))

typedef enum
{
  ROLE_DATA,
  ROLE_GAP,       /* Acts as a blank line. */
  ROLE_FOOTER,    /* Wherever it stands. */
  ROLE_TOTAL,     /* Likewise. */
  ROLE_LABEL,     /* A footer only if a blank line parts it from the last value. */
  ROLE_STATISTIC, /* A footer only below a total. */
} Role;

typedef struct
{
  const AssayDocument *document;
  GArray *pieces;
  gboolean counted;
  atomic_size_t leads[N_TOTALS]; /* How many records each of `total_words` leads. */
} Search;

/* The index of the word that leads the record, or -1. */
static int
find_lead (const AssayDialect *dialect, AssaySpan rest, const char *const *words, int n)
{
  AssayField lead;

  do
    lead = assay_take_field (dialect, &rest);
  while (assay_field_is_empty (lead) && rest.start != NULL);

  for (int i = 0; i < n; i++)
    {
      AssaySpan text = lead.text;

      if (assay_span_take (&text, words[i])
          && (text.start == text.end || assay_span_is (text, ":")))
        return i;
    }
  return -1;
}

static gboolean
count_leads (gpointer data, gsize index, guint thread, GError **error)
{
  Search *search = data;
  const AssayDialect *dialect = &search->document->dialect;
  const AssayTextPiece *piece = &g_array_index (search->pieces, AssayTextPiece, index);
  AssayLine line;

  /* A line that cannot be scanned is reported in order, when the rows are read. */
  for (AssayCursor cursor = piece->start;
       assay_piece_has_more (piece, cursor) && assay_scan_line (dialect, &cursor, &line, NULL);)
    {
      const int word = line.kind == ASSAY_LINE_RECORD
                           ? find_lead (dialect, line.text, total_words, N_TOTALS)
                           : -1;

      if (word >= 0)
        search->leads[word]++;
    }
  return TRUE;
}

static gboolean
find_role (Search *search, const AssayLine *line, Role *role, GError **error)
{
  const AssayDocument *document = search->document;

  *role = line->kind == ASSAY_LINE_RECORD ? ROLE_DATA : ROLE_GAP;
  if (*role == ROLE_GAP || line->number == document->start.number
      || document->reading->options->header == ASSAY_HEADER_NO)
    return TRUE;

  const AssayCensus census =
      assay_take_census (&document->dialect, &document->shape, line->text, 0);
  const int word = find_lead (&document->dialect, line->text, total_words, N_TOTALS);

  if (word >= 0 && !search->counted)
    {
      search->counted = TRUE;
      if (!assay_job_for_each (document->reading->job, search->pieces->len, 0, count_leads, search,
                               error))
        return FALSE;
    }

  const gboolean is_prose = census.words > 0 && census.column_values == 0;

  if (word >= 0 && search->leads[word] == 1)
    *role = ROLE_TOTAL;
  else if (is_prose && !census.fits)
    *role = ROLE_FOOTER;
  else if (is_prose && document->shape.n_value_columns > 0)
    *role = ROLE_LABEL;
  else if (find_lead (&document->dialect, line->text, statistic_words,
                      G_N_ELEMENTS (statistic_words))
           >= 0)
    *role = ROLE_STATISTIC;
  return TRUE;
}

/* The piece's lines, comments aside. */
static gboolean
list_lines (const AssayDialect *dialect, const AssayTextPiece *piece, GArray *lines, GError **error)
{
  AssayLine line;

  g_array_set_size (lines, 0);
  for (AssayCursor cursor = piece->start; assay_piece_has_more (piece, cursor);)
    {
      if (!assay_scan_line (dialect, &cursor, &line, error))
        return FALSE;
      if (line.kind != ASSAY_LINE_COMMENT)
        g_array_append_val (lines, line);
    }
  return TRUE;
}

/* The last row, and the records below it. */
typedef struct
{
  AssayLine last_row;
  guint piece;
  AssayLine first_footer;
  gsize footers;
} Ending;

/* Walks up from the end to the last record that is data beyond doubt. Labels met on the way are
 * rows too, unless a blank line then turns up above them, and so are statistics, unless a total
 * does. */
static gboolean
find_ending (Search *search, Ending *ending, GError **error)
{
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (AssayLine));
  Ending walk = { 0 }, at_label = { 0 }, at_statistic = { 0 };

  for (walk.piece = search->pieces->len; walk.piece-- > 0;)
    {
      if (!assay_job_check (search->document->reading->job, error)
          || !list_lines (&search->document->dialect,
                          &g_array_index (search->pieces, AssayTextPiece, walk.piece), lines,
                          error))
        return FALSE;
      for (guint i = lines->len; i-- > 0;)
        {
          Role role;

          walk.last_row = g_array_index (lines, AssayLine, i);
          if (!find_role (search, &walk.last_row, &role, error))
            return FALSE;
          if (role == ROLE_DATA)
            {
              *ending = at_label.last_row.number > at_statistic.last_row.number ? at_label
                        : at_statistic.last_row.number > 0                      ? at_statistic
                                                                                : walk;
              return TRUE;
            }
          if (role == ROLE_GAP && at_statistic.last_row.number == 0)
            at_label.last_row.number = 0;
          if (role == ROLE_GAP)
            continue;
          if (role == ROLE_TOTAL)
            at_statistic.last_row.number = 0;
          if (role == ROLE_LABEL && at_label.last_row.number == 0)
            at_label = walk;
          if (role == ROLE_STATISTIC && at_statistic.last_row.number == 0)
            at_statistic = walk;
          walk.first_footer = walk.last_row;
          walk.footers++;
        }
    }
  return assay_fail_no_data (error);
}

gboolean
assay_drop_footers (const AssayDocument *document, GArray *pieces, GError **error)
{
  Search search = { document, pieces };
  Ending ending = { 0 };

  if (!find_ending (&search, &ending, error))
    return FALSE;
  g_array_set_size (pieces, ending.piece + 1);
  g_array_index (pieces, AssayTextPiece, ending.piece).end = ending.last_row.text.end;
  if (ending.footers == 0)
    return TRUE;

  g_autofree char *excerpt = assay_line_excerpt (&document->dialect, &ending.first_footer);

  assay_reading_warn (
      document->reading,
      g_dngettext (
          GETTEXT_PACKAGE, "Dropped %s line of totals or notes below the table, at %s: “%s”.",
          "Dropped %s lines of totals or notes below the table, from %s: “%s”.", ending.footers),
      assay_format_count (ending.footers).text,
      assay_dialect_name_line (&document->dialect, ending.first_footer.number).text, excerpt);
  return TRUE;
}
