#include "data/text/typing.h"

void
assay_tally_add (AssayTally *self, const AssayTally *later)
{
  for (int kind = 0; kind < ASSAY_N_CELL_KINDS; kind++)
    {
      if (self->count[kind] == 0)
        self->first[kind] = later->first[kind];
      self->count[kind] += later->count[kind];
    }
}

gsize
assay_tally_count (const AssayTally *self, AssayKinds kinds)
{
  gsize count = 0;

  for (int kind = 0; kind < ASSAY_N_CELL_KINDS; kind++)
    count += kinds >> kind & 1 ? self->count[kind] : 0;
  return count;
}

const char *
assay_tally_find_first (const AssayTally *self, AssayKinds kinds)
{
  const char *first = NULL;

  for (int kind = 0; kind < ASSAY_N_CELL_KINDS; kind++)
    if (kinds >> kind & 1 && self->count[kind] > 0 && (first == NULL || self->first[kind] < first))
      first = self->first[kind];
  return first;
}

/* The reading that was given, else the one with more votes, else ASSAY_DETECT. */
static int
elect (int given, gsize votes_0, gsize votes_1)
{
  if (given != ASSAY_DETECT || votes_0 == votes_1)
    return given;
  return votes_1 > votes_0;
}

int
assay_elect_mark (const AssayTally *columns, guint n, const AssayReadOptions *options)
{
  gsize points = 0, commas = 0;

  for (guint c = 0; c < n; c++)
    {
      points += columns[c].count[ASSAY_CELL_POINT_ONLY];
      commas += columns[c].count[ASSAY_CELL_COMMA_ONLY];
    }
  return elect (options->decimal, points, commas);
}

static AssayVerdict
judge_as_numbers (const AssayTally *tally, int file_mark, char delimiter,
                  const AssayReadOptions *options)
{
  const int own = assay_elect_mark (tally, 1, options);
  const int elected = own != ASSAY_DETECT ? own : file_mark;
  const int mark = elected == ASSAY_COMMA ? ASSAY_COMMA : ASSAY_POINT;
  const gsize grouped =
      tally->count[mark == ASSAY_POINT ? ASSAY_CELL_UNSURE_COMMA : ASSAY_CELL_UNSURE_POINT];
  AssayVerdict verdict = {
    ASSAY_COLUMN_NUMBER,
    mark,
    ASSAY_KIND (NUMBER) | ASSAY_KIND (UNSURE_POINT) | ASSAY_KIND (UNSURE_COMMA)
        | ASSAY_KIND (POINT_ONLY) << mark,
  };

  if (own == ASSAY_DETECT && grouped > 0)
    verdict.doubt =
        elected == ASSAY_DETECT && delimiter != ',' ? ASSAY_DOUBT_MARK : ASSAY_DOUBT_GROUPING;
  return verdict;
}

static AssayVerdict
judge_as_times (const AssayTally *tally, const AssayReadOptions *options)
{
  const int elected = elect (options->date_order, tally->count[ASSAY_CELL_DAY_FIRST_ONLY],
                             tally->count[ASSAY_CELL_MONTH_FIRST_ONLY]);
  const int order = elected == ASSAY_MONTH_FIRST ? ASSAY_MONTH_FIRST : ASSAY_DAY_FIRST;
  const AssayKinds ordered = ASSAY_KIND (UNSURE_ORDER) | ASSAY_KIND (DAY_FIRST_ONLY) << order;
  AssayVerdict verdict = { ASSAY_COLUMN_TIME, order, ASSAY_KIND (TIME) | ordered };

  if (elected == ASSAY_DETECT && assay_tally_count (tally, ordered) > 0)
    verdict.doubt = ASSAY_DOUBT_ORDER;
  return verdict;
}

/* Whether four in five of the cells that are not missing are its values. */
static gboolean
holds (const AssayVerdict *verdict, const AssayTally *tally)
{
  return 5 * assay_tally_count (tally, verdict->kinds)
         >= 4 * assay_tally_count (tally, ASSAY_KINDS_PRESENT);
}

AssayVerdict
assay_judge_column (const AssayTally *tally, int file_mark, char delimiter,
                    const AssayReadOptions *options)
{
  const AssayVerdict numbers = judge_as_numbers (tally, file_mark, delimiter, options);
  const AssayVerdict times = judge_as_times (tally, options);

  if (!options->verbatim && holds (&numbers, tally))
    return numbers;
  if (options->verbatim || !holds (&times, tally))
    return (AssayVerdict){ ASSAY_COLUMN_TEXT };
  if (times.doubt == ASSAY_DOUBT_ORDER)
    return (AssayVerdict){ ASSAY_COLUMN_TEXT, .doubt = ASSAY_DOUBT_ORDER };
  return times;
}
