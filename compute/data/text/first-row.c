#include "data/text/first-row.h"

#include <string.h>

/* A block of settings is looked for within this many lines. */
#define SETTINGS_LINES 30

static guint
find_data_from (const AssayDocument *document, const AssayHead *head, guint index)
{
  for (; index < head->n; index++)
    {
      const AssayCensus census = assay_take_census (&document->dialect, &document->shape,
                                                    head->records[index].line.text, 0);

      if (census.fits ? census.column_values > 0 && census.column_words == 0
                      : census.fields >= 2 && census.values > 0 && census.words == 0)
        break;
    }
  return index;
}

static gboolean
repeats_earlier (const AssayHead *head, guint index)
{
  const AssaySpan text = head->records[index].line.text;

  for (guint i = 0; i < index; i++)
    {
      const AssaySpan earlier = head->records[i].line.text;

      if (earlier.end - earlier.start == text.end - text.start
          && memcmp (earlier.start, text.start, text.end - text.start) == 0)
        return TRUE;
    }
  return FALSE;
}

/* Whether it reads as the header of a new block, so that `Gain,10` above it is not data. */
static gboolean
opens_block (const AssayDocument *document, const AssayHead *head, guint index)
{
  const AssayRecord *record = &head->records[index];

  if (!record->after_blank || record->line.number >= document->start.number + SETTINGS_LINES)
    return FALSE;

  const AssayCensus census =
      assay_take_census (&document->dialect, &document->shape, record->line.text, 0);

  return census.fits && census.column_words == document->shape.n_value_columns
         && !repeats_earlier (head, index);
}

guint
assay_find_first_row (const AssayDocument *document, const AssayHead *head)
{
  if (document->shape.n_value_columns == 0)
    return head->n;

  for (guint index = MIN (head->n, SETTINGS_LINES); index-- > 0;)
    if (opens_block (document, head, index))
      {
        const guint below = find_data_from (document, head, index + 1);

        if (below < head->n)
          return below;
      }
  return find_data_from (document, head, 0);
}
