#include "data/text/delimiter.h"

#include <stdlib.h>
#include <string.h>

#include "data/text/shape.h"

typedef struct
{
  gboolean splits; /* More than half of the probe. */

  /* Medians over the probe's records, doubled so that they are whole. */
  guint words, others;
} Trial;

char
assay_read_delimiter_line (const char *line)
{
  AssaySpan text = { line, line + strcspn (line, "\r\n") };
  const gboolean quoted = assay_span_take (&text, "\"");

  if (!assay_span_take (&text, "sep=") || text.end - text.start != 1 + quoted
      || strchr (",;|:\t ~^", *text.start) == NULL)
    return 0;
  return *text.start;
}

static int
compare_counts (const void *a, const void *b)
{
  return (int) *(const guint *) a - (int) *(const guint *) b;
}

static guint
double_median (guint *counts, guint n)
{
  qsort (counts, n, sizeof *counts, compare_counts);
  return n > 0 ? counts[(n - 1) / 2] + counts[n / 2] : 0;
}

static Trial
try_delimiter (char delimiter, AssayCursor start, const AssayReadOptions *options)
{
  const AssayDialect dialect = assay_dialect_for_text (delimiter, options);
  guint words[ASSAY_PROBE_RECORDS], others[ASSAY_PROBE_RECORDS];
  g_auto (AssayHead) head = { 0 };
  guint split = 0;

  /* A quote left open may only show that this is the wrong delimiter. */
  assay_head_init (&head, &dialect, start, NULL);
  for (guint i = 0; i < head.n_probe; i++)
    {
      const AssayCensus census = assay_take_census (&dialect, NULL, head.probe[i].line.text, 0);

      split += census.fields > 1;
      words[i] = census.words;
      others[i] = census.fields - census.words;
    }
  return (Trial){ 2 * split > head.n_probe, double_median (words, head.n_probe),
                  double_median (others, head.n_probe) };
}

char
assay_detect_delimiter (AssayCursor start, const AssayReadOptions *options)
{
  char best = ASSAY_WHITESPACE;
  guint best_others = 0;
  gboolean all_leave_words = TRUE;

  for (const char *candidate = options->decimal == ASSAY_COMMA ? "\t;|" : "\t;|,";
       *candidate != '\0'; candidate++)
    {
      const Trial trial = try_delimiter (*candidate, start, options);

      if (!trial.splits)
        continue;
      all_leave_words &= trial.words > 0;
      if (best == ASSAY_WHITESPACE || trial.others > best_others)
        {
          best = *candidate;
          best_others = trial.others;
        }
    }
  if (best == ASSAY_WHITESPACE || !all_leave_words)
    return best;

  const Trial blanks = try_delimiter (ASSAY_WHITESPACE, start, options);

  if (blanks.splits && blanks.words == 0)
    return ASSAY_WHITESPACE;
  return best;
}
