/* A column's type depends on all its rows, yet the text should be parsed once. So the types are
 * guessed from the first rows, every cell is stored by that guess and tallied, and only a column
 * whose tally then overturns the guess is parsed again. */
#include "data/text/columns.h"

#include <glib/gi18n-lib.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "data/column-marks.h"
#include "data/column-private.h"
#include "data/names.h"
#include "data/text/report.h"

#define GUESS_ROWS 64

/* Huge pages must first be pieced together, or be won back from a virtual machine's host. For a
 * table below this size that can take longer than reading it, and they save little. */
#define LEAST_FOR_HUGE_PAGES ((gsize) 256 << 20)

/* One allocation serves a column whichever type it ends with. */
#define CELL_SIZE sizeof (double)
G_STATIC_ASSERT (sizeof (char *) == CELL_SIZE);

typedef struct
{
  AssayDialect dialect;
  AssayMarks missing;
} OwnDialect;

typedef struct
{
  const AssayDocument *document;
  const GArray *pieces;
  guint width;
  AssayTarget *targets;
  GPtrArray *own_dialects;
  AssayYield *yields;        /* One a piece. */
  AssayTally *tallies;       /* One a column. */
  AssayTally *piece_tallies; /* What the yields point into. */
  gsize room, rows;
  atomic_size_t failed_piece;
} Builder;

static void
builder_clear (Builder *self)
{
  for (guint c = 0; c < self->width; c++)
    g_free (self->targets[c].cells);
  for (guint i = 0; i < self->pieces->len; i++)
    {
      g_clear_pointer (&self->yields[i].texts, g_string_chunk_free);
      g_clear_error (&self->yields[i].error);
    }
  g_free (self->targets);
  g_ptr_array_unref (self->own_dialects);
  g_free (self->yields);
  g_free (self->tallies);
  g_free (self->piece_tallies);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Builder, builder_clear)

static gpointer
allocate_cells (const Builder *self, GError **error)
{
  gpointer cells = self->room * self->width * CELL_SIZE < LEAST_FOR_HUGE_PAGES
                       ? g_try_malloc0_n (self->room, CELL_SIZE)
                       : NULL;

  return cells != NULL ? cells : assay_alloc (self->room, CELL_SIZE, _ ("the table"), error);
}

static gboolean
allocate (Builder *self, GError **error)
{
  const gsize n_tallies = (gsize) self->pieces->len * self->width;

  for (guint i = 0; i < self->pieces->len; i++)
    {
      self->yields[i].first_row = self->room;
      self->room += g_array_index (self->pieces, AssayTextPiece, i).max_rows;
    }
  if (!assay_memory_check ((double) self->room * self->width * CELL_SIZE
                               + (double) (n_tallies + self->width) * sizeof (AssayTally),
                           _ ("the table"), error)
      || (self->tallies = assay_new (AssayTally, self->width, _ ("the table"), error)) == NULL
      || (self->piece_tallies = assay_new (AssayTally, n_tallies, _ ("the table"), error)) == NULL)
    return FALSE;

  for (guint i = 0; i < self->pieces->len; i++)
    self->yields[i].tallies = self->piece_tallies + (gsize) i * self->width;
  for (guint c = 0; c < self->width; c++)
    if ((self->targets[c].cells = allocate_cells (self, error)) == NULL)
      return FALSE;
  return TRUE;
}

/* Gives each column the verdict of its tally, and says whether all were stored by it already. */
static gboolean
judge (Builder *self)
{
  AssayReading *reading = self->document->reading;
  const int mark = assay_elect_mark (self->tallies, self->width, reading->options);
  const AssayKinds one_reading = ASSAY_KIND (NUMBER) | ASSAY_KIND (TIME);
  gboolean all_settled = TRUE;

  for (guint c = 0; c < self->width; c++)
    {
      AssayTarget *target = &self->targets[c];
      const AssayVerdict verdict = assay_judge_column (
          &self->tallies[c], mark, self->document->dialect.delimiter, reading->options);

      target->settled =
          verdict.type == target->verdict.type
          && (verdict.reading == target->verdict.reading
              || assay_tally_count (&self->tallies[c], ASSAY_KINDS_PRESENT & ~one_reading) == 0);
      target->verdict = verdict;
      all_settled &= target->settled;
    }
  reading->text.decimal = mark == ASSAY_COMMA ? ',' : '.';
  return all_settled;
}

static void
guess (Builder *self)
{
  AssayTextPiece sample = g_array_index (self->pieces, AssayTextPiece, 0);
  AssayYield yield = { .tallies = self->tallies };

  sample.max_rows = MIN (sample.max_rows, GUESS_ROWS);
  assay_parse_rows (self->document, &sample, self->targets, &yield);
  g_clear_error (&yield.error);
  judge (self);
  memset (self->tallies, 0, self->width * sizeof (AssayTally));
  for (guint c = 0; c < self->width; c++)
    self->targets[c].settled = FALSE;
}

static gboolean
parse_piece (gpointer data, gsize index, guint thread, GError **error)
{
  Builder *self = data;

  /* Earlier pieces go on, so that the error reported is the file's first. */
  if (index > self->failed_piece)
    return TRUE;
  assay_parse_rows (self->document, &g_array_index (self->pieces, AssayTextPiece, index),
                    self->targets, &self->yields[index]);
  if (self->yields[index].error != NULL)
    self->failed_piece = index;
  return TRUE;
}

static gboolean
parse_all (Builder *self, GError **error)
{
  const AssayDocument *document = self->document;
  const double bytes = (double) (document->end - document->start.at);
  gboolean any_text = FALSE;

  for (guint c = 0; c < self->width; c++)
    any_text |= !self->targets[c].settled && self->targets[c].verdict.type == ASSAY_COLUMN_TEXT;
  if (any_text && !assay_memory_check (bytes, _ ("the table"), error))
    return FALSE;

  assay_job_set_stage (document->reading->job, _ ("Reading"), bytes);
  if (!assay_job_for_each (document->reading->job, self->pieces->len, bytes, parse_piece, self,
                           error))
    return FALSE;
  for (guint i = 0; i < self->pieces->len; i++)
    if (self->yields[i].error != NULL)
      {
        g_propagate_error (error, g_steal_pointer (&self->yields[i].error));
        return FALSE;
      }
  return TRUE;
}

/* Closes the gaps that blank lines and comments left between the pieces' rows. */
static gboolean
compact_column (gpointer data, gsize index, guint thread, GError **error)
{
  Builder *self = data;
  char *cells = self->targets[index].cells;
  gsize row = 0;

  for (guint i = 0; i < self->pieces->len; i++)
    {
      const AssayYield *yield = &self->yields[i];

      if (row != yield->first_row)
        memmove (cells + row * CELL_SIZE, cells + yield->first_row * CELL_SIZE,
                 yield->rows * CELL_SIZE);
      row += yield->rows;
    }
  if (self->rows < self->room - self->room / 8)
    self->targets[index].cells = g_realloc (cells, self->rows * CELL_SIZE);
  return TRUE;
}

static const char *
get_label (const GPtrArray *labels, guint column)
{
  return column < labels->len ? labels->pdata[column] : "";
}

static void
own_dialect_free (gpointer data)
{
  assay_marks_clear (&((OwnDialect *) data)->missing);
  g_free (data);
}

static void
choose_dialects (Builder *self)
{
  const AssayDialect *shared = &self->document->dialect;

  for (guint c = 0; c < self->width; c++)
    {
      g_autofree char *marks =
          assay_column_marks_dup (shared->cells.missing, get_label (self->document->names, c));
      OwnDialect *own = marks != NULL ? g_new (OwnDialect, 1) : NULL;

      self->targets[c].dialect = own != NULL ? &own->dialect : shared;
      if (own == NULL)
        continue;
      assay_marks_init (&own->missing, marks);
      own->dialect = *shared;
      own->dialect.cells.missing = &own->missing;
      g_ptr_array_add (self->own_dialects, own);
    }
}

static gboolean
is_void (const Builder *self, guint column)
{
  return *get_label (self->document->names, column) == '\0'
         && self->tallies[column].count[ASSAY_CELL_EMPTY] == self->rows;
}

static gboolean
add_column (Builder *self, guint c, const char *name, GPtrArray *storage, GError **error)
{
  AssayTarget *target = &self->targets[c];
  const AssayColumnReport report = { self->document, self->pieces, name, &self->tallies[c],
                                     &target->verdict };
  const char *unit = get_label (self->document->units, c);
  g_autofree char *doubt = NULL;

  if (!assay_report_column (&report, &doubt, error))
    return FALSE;

  gpointer cells = g_steal_pointer (&target->cells);
  AssayColumn *column =
      target->verdict.type == ASSAY_COLUMN_TEXT
          ? assay_column_new_stored_texts (name, unit, cells, self->rows, storage)
          : assay_column_new_doubles (name, unit, target->verdict.type, cells, self->rows);

  assay_column_set_doubt (column, doubt);
  assay_table_add (self->document->reading->table, column);
  return TRUE;
}

static gboolean
add_columns (Builder *self, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) storage =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_string_chunk_free);
  guint first = 0, end = self->width;

  while (first < end && is_void (self, first))
    first++;
  while (first < end && is_void (self, end - 1))
    end--;

  const guint dropped = self->width - (end - first);

  if (dropped > 0)
    assay_reading_warn (
        self->document->reading,
        g_dngettext (GETTEXT_PACKAGE, "Dropped %u outer column with neither name nor content.",
                     "Dropped %u outer columns with neither name nor content.", dropped),
        dropped);

  for (guint i = 0; i < self->pieces->len; i++)
    if (self->yields[i].texts != NULL)
      g_ptr_array_add (storage, g_steal_pointer (&self->yields[i].texts));
  for (guint c = first; c < end; c++)
    g_ptr_array_add (names, g_strdup (get_label (self->document->names, c)));
  assay_names_make_unique (names);
  for (guint c = first; c < end; c++)
    if (!add_column (self, c, names->pdata[c - first], storage, error))
      return FALSE;
  return TRUE;
}

gboolean
assay_build_columns (const AssayDocument *document, const GArray *pieces, GError **error)
{
  g_auto (Builder) self = {
    .document = document,
    .pieces = pieces,
    .width = document->shape.width,
    .targets = g_new0 (AssayTarget, document->shape.width),
    .own_dialects = g_ptr_array_new_with_free_func (own_dialect_free),
    .yields = g_new0 (AssayYield, pieces->len),
    .failed_piece = G_MAXSIZE,
  };

  if (!allocate (&self, error))
    return FALSE;
  choose_dialects (&self);
  guess (&self);
  if (!parse_all (&self, error))
    return FALSE;

  for (guint i = 0; i < pieces->len; i++)
    {
      self.rows += self.yields[i].rows;
      for (guint c = 0; c < self.width; c++)
        assay_tally_add (&self.tallies[c], &self.yields[i].tallies[c]);
    }
  if (self.rows == 0)
    return assay_fail_no_data (error);
  if (!judge (&self) && !parse_all (&self, error))
    return FALSE;

  assay_report_incidents (document, self.yields, pieces->len);
  return (self.rows == self.room
          || assay_job_for_each (document->reading->job, self.width, 0, compact_column, &self,
                                 error))
         && add_columns (&self, error);
}
