#include "data/text/header-doubts.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Fewer values may rise by chance. */
#define FEWEST_RISING 4

void
assay_warn_of_skipped (AssayDocument *self, const AssayHead *head, gsize table_line)
{
  guint n = 0;

  while (n < head->n && head->records[n].line.number < table_line)
    n++;
  if (n == 0)
    return;

  g_autofree char *excerpt = assay_line_excerpt (&self->dialect, &head->records[0].line);

  assay_reading_warn (
      self->reading,
      g_dngettext (GETTEXT_PACKAGE,
                   "Skipped %u line above the table, at %s: “%s”. If it belongs to "
                   "the table, set --header and --skip.",
                   "Skipped %u lines above the table, from %s: “%s”. If they belong "
                   "to the table, set --header and --skip.",
                   n),
      n, assay_dialect_name_line (&self->dialect, head->records[0].line.number).text, excerpt);
  self->reading->in_doubt = TRUE;
}

/* It is kept, as the rules say, but "-,-" under the names may have been meant as units. */
static void
warn_of_bare_first_row (AssayDocument *self, const AssayLine *line)
{
  const AssayCensus census = assay_take_census (&self->dialect, &self->shape, line->text, 0);

  if (census.values == 0 && census.words == 0 && self->shape.n_value_columns > 0)
    assay_reading_warn (self->reading,
                        _ ("The first row, at %s, has only marks for missing, and was kept as a "
                           "row of gaps. If it is a row of units, remove it."),
                        assay_dialect_name_line (&self->dialect, line->number).text);
}

void
assay_warn_of_short_header (AssayDocument *self, gboolean is_shifted)
{
  if (is_shifted)
    assay_reading_warn (self->reading,
                        _ ("The header is one name short, so the first column was taken for the "
                           "rows’ names. If it is the last that has no name, give it one."));
  else if (self->names->len + 1 == self->shape.reach)
    assay_reading_warn (self->reading,
                        _ ("The header is one name short, and the last column was left without. If "
                           "it is the first that has no name, give it one."));
}

/* Rows whose labels begin with #, as in "#1", pass for comments. */
static void
warn_of_commented_row (AssayDocument *self, const AssayLine *comment)
{
  const AssayCensus census = assay_take_census (&self->dialect, &self->shape, comment->text, 0);

  if (!census.fits || census.column_values == 0 || census.column_words > 0)
    return;
  assay_reading_warn (self->reading,
                      _ ("Skipped the comments under the header, down to %s. If they are rows, set "
                         "--comment to none."),
                      assay_dialect_name_line (&self->dialect, comment->number).text);
  assay_reading_suggest (self->reading, "comment", "none");
}

void
assay_warn_below_header (AssayDocument *self, gsize header_end, const AssayRecord *first)
{
  if (first->comment.number > header_end)
    warn_of_commented_row (self, &first->comment);
  if (self->reading->options->header != ASSAY_HEADER_YES)
    warn_of_bare_first_row (self, &first->line);
}

static gboolean
rises (const AssayDocument *self, AssaySpan text)
{
  double last = -INFINITY;
  guint n = 0;

  for (guint column = 0; text.start != NULL && column < self->shape.width; column++)
    {
      const AssayField field = assay_take_field (&self->dialect, &text);
      const double value = assay_field_read (&self->dialect, field).value[0];

      if (!self->shape.is_value_column[column])
        continue;
      if (!(value > last))
        return FALSE;
      last = value;
      n++;
    }
  return n >= FEWEST_RISING;
}

void
assay_warn_of_no_header (AssayDocument *self, const AssayHead *head, guint first)
{
  assay_reading_warn (
      self->reading,
      _ ("No header was found, so the data starts at %s and the columns are named "
         "col1, col2 and so on. If that is wrong, set --header and --skip."),
      assay_dialect_name_line (&self->dialect, head->records[first].line.number).text);

  /* Columns may be named by wavelengths or years. */
  if (first == 0 && rises (self, head->records[0].line.text)
      && !rises (self, head->records[head->n - 1].line.text))
    {
      assay_reading_suggest (self->reading, "header", "yes");
      self->reading->in_doubt = TRUE;
    }
}
