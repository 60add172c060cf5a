/* Lines are stored column by column, so that each loop meets one kind of cell and stays short. */
#include "data/text/store.h"

#include <math.h>
#include <string.h>

#include "data/cells/plain-number.h"
#include "data/cells/time.h"
#include "data/text/runs.h"

#define TEXT_BLOCK 16384

/* Tries in a row that find no run, before a column is taken to have none. */
#define MOST_MISSES 6

static const char *
keep_text (AssayYield *yield, AssayField field)
{
  const gssize size = field.text.end - field.text.start;

  if (yield->texts == NULL)
    yield->texts = g_string_chunk_new (TEXT_BLOCK);

  char *text = g_string_chunk_insert_len (yield->texts, field.text.start, size);

  if (field.quoted && memchr (field.text.start, '"', size) != NULL)
    assay_unescape (text);
  return text;
}

static void
store_any (const AssayStore *self, guint column, gsize row, AssayField field)
{
  const AssayTarget *target = &self->targets[column];
  const AssayParsedCell cell = assay_field_read (target->dialect, field);
  const AssayCellKind last_missing =
      self->document->reading->options->verbatim ? ASSAY_CELL_EMPTY : ASSAY_CELL_DECLARED;

  assay_tally_note (&self->yield->tallies[column], cell.kind, field.text.start);
  if (target->verdict.type == ASSAY_COLUMN_TEXT)
    ((const char **) target->cells)[row] =
        cell.kind > last_missing ? keep_text (self->yield, field) : NULL;
  else
    ((double *) target->cells)[row] =
        target->verdict.kinds >> cell.kind & 1 ? cell.value[target->verdict.reading] : NAN;
}

/* What the short cuts need of a column, apart from the rest so that it stays in registers. */
typedef struct
{
  AssayColumnType type;
  int reading;
  gboolean in_grid;
  const AssayMarks *missing; /* NULL if there are no marks. */
  const char *least;         /* Before it, a number has no margin. */
  AssayTally *tally;
  gpointer cells;
} Lane;

static Lane
get_lane (const AssayStore *self, guint column)
{
  const AssayTarget *target = &self->targets[column];
  const AssayDocument *document = self->document;
  const AssayMarks *missing = target->dialect->cells.missing;

  return (Lane){
    target->verdict.type,
    target->verdict.reading,
    document->dialect.origin != ASSAY_ORIGIN_TEXT,
    missing->n_words > 0 ? missing : NULL,
    document->start.at + MIN (ASSAY_NUMBER_MARGIN, document->end - document->start.at),
    &self->yield->tallies[column],
    target->cells,
  };
}

/* The three short cuts give the kind of a cell that they have stored, or else ASSAY_CELL_EMPTY. */

ASSAY_BODY AssayCellKind
store_plain_number (const Lane *lane, gsize row, AssayField field)
{
  const gboolean is_sure = lane->in_grid && !field.quoted;
  double *cell = (double *) lane->cells + row;

  if (field.text.start < lane->least)
    return ASSAY_CELL_EMPTY;

  const AssayCellKind kind =
      assay_read_plain_number (field.text, is_sure ? ASSAY_POINT : lane->reading, cell);

  if (kind == ASSAY_CELL_WORD
      || (lane->missing != NULL && assay_marks_have_number (lane->missing, *cell)))
    return ASSAY_CELL_EMPTY;
  return is_sure ? ASSAY_CELL_NUMBER : kind;
}

ASSAY_BODY AssayCellKind
store_sure_time (const Lane *lane, gsize row, AssayField field)
{
  double seconds[2];

  if (lane->missing != NULL || !assay_parse_time (field.text, seconds) || seconds[0] != seconds[1])
    return ASSAY_CELL_EMPTY;
  ((double *) lane->cells)[row] = seconds[0];
  return ASSAY_CELL_TIME;
}

ASSAY_BODY AssayCellKind
store_sure_word (const Lane *lane, AssayYield *yield, gsize row, AssayField field)
{
  if (lane->missing != NULL || !assay_is_sure_word (field.text))
    return ASSAY_CELL_EMPTY;
  ((const char **) lane->cells)[row] = keep_text (yield, field);
  return ASSAY_CELL_WORD;
}

ASSAY_BODY void
store (const AssayStore *self, const Lane *lane, guint column, gsize row, AssayField field)
{
  const AssayCellKind kind =
      lane->type == ASSAY_COLUMN_NUMBER ? store_plain_number (lane, row, field)
      : lane->type == ASSAY_COLUMN_TIME ? store_sure_time (lane, row, field)
                                        : store_sure_word (lane, self->yield, row, field);

  if (G_LIKELY (kind != ASSAY_CELL_EMPTY))
    assay_tally_note (lane->tally, kind, field.text.start);
  else
    store_any (self, column, row, field);
}

void
assay_store_field (const AssayStore *self, guint column, gsize row, AssayField field)
{
  const Lane lane = get_lane (self, column);

  if (!self->targets[column].settled)
    store (self, &lane, column, row, field);
}

/* What assay_take_field() would give, since the quotes are tame. */
ASSAY_BODY AssayField
unwrap (AssaySpan text)
{
  if (G_LIKELY (text.start < text.end && (gint8) *text.start > '"' && (gint8) text.end[-1] > '"'))
    return (AssayField){ text, FALSE };

  while (text.start < text.end && *text.start == ' ')
    text.start++;
  text.end -= text.start < text.end && text.end[-1] == '\r';
  text = assay_span_trim (text);
  if (text.end - text.start >= 2 && *text.start == '"' && text.end[-1] == '"')
    return (AssayField){ assay_span_trim ((AssaySpan){ text.start + 1, text.end - 1 }), TRUE };
  return (AssayField){ text, FALSE };
}

/* A column's cells on some lines. */
typedef struct
{
  guint column, line, end;
  gsize row;
} Cells;

ASSAY_BODY void
store_next (const AssayStore *self, const Lane *lane, const AssayTextIndex *index, Cells *cells)
{
  store (self, lane, cells->column, cells->row++,
         unwrap (assay_text_index_get_field (index, cells->line++, cells->column)));
}

/* Fails if the run has the first cell of some kind, whose place the tally must get. */
static gboolean
tally_run (const Lane *lane, AssayRun run)
{
  const AssayCellKind kinds[] = { ASSAY_CELL_NUMBER, ASSAY_CELL_POINT_ONLY + lane->reading,
                                  ASSAY_CELL_UNSURE_POINT + lane->reading };
  const guint marked = lane->in_grid ? 0 : run.marked, unsure = lane->in_grid ? 0 : run.unsure;
  const guint counts[] = { run.cells - marked, marked - unsure, unsure };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (counts[i] > 0 && lane->tally->count[kinds[i]] == 0)
      return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    lane->tally->count[kinds[i]] += counts[i];
  return TRUE;
}

static void
store_runs (const AssayStore *self, const Lane *lane, const AssayTextIndex *index, Cells *cells)
{
  const char mark = lane->reading == ASSAY_POINT || lane->in_grid ? '.' : ',';

  for (int misses = 0; misses < MOST_MISSES && cells->line < cells->end;)
    {
      AssayRun run = { 0 };

      if (assay_text_index_get_line (index, cells->line) >= lane->least)
        run = assay_read_run (index, cells->line, cells->end, cells->column, mark,
                              (double *) lane->cells + cells->row);

      const guint end = MIN (cells->line + run.cells + 1, cells->end);

      if (tally_run (lane, run))
        {
          cells->line += run.cells;
          cells->row += run.cells;
        }
      while (cells->line < end)
        store_next (self, lane, index, cells);
      misses = run.cells == 0 ? misses + 1 : 0;
    }
}

/* By value, so that no store seems to change them. */
ASSAY_BODY void
store_rest (const AssayStore *self, Lane lane, AssayTextIndex index, Cells cells)
{
  while (cells.line < cells.end)
    store_next (self, &lane, &index, &cells);
}

void
assay_store_lines (const AssayStore *self, const AssayTextIndex *index, guint first, guint end,
                   gsize row)
{
  for (guint column = 0; first < end && column < self->document->shape.width; column++)
    {
      const Lane lane = get_lane (self, column);
      Cells cells = { column, first, end, row };

      if (self->targets[column].settled)
        continue;
      if (lane.type == ASSAY_COLUMN_NUMBER && lane.missing == NULL && self->has_avx2)
        store_runs (self, &lane, index, &cells);
      store_rest (self, lane, *index, cells);
    }
}
