/* Cuts are first made at any line end, and the pieces surveyed on all threads. A piece that then
 * turns out to have begun inside quotes is surveyed again from where the one before it ended. */
#include "data/text/pieces.h"

#include "data/text/index.h"

#define PIECE_BYTES ((gsize) 512 << 10)

/* Every piece keeps a tally of every column, which should stay small beside its text. */
#define BYTES_PER_COLUMN 2048

/* Short enough for a count to fit a byte, which lets the compiler use all of a vector's lanes. */
#define RUN 224

typedef struct
{
  const AssayDialect *dialect;
  AssayTextPiece *pieces;
  gboolean *failed;
} Survey;

/* Counts the line ends, also those that quotes hide, and says whether there are any quotes. */
static gboolean
count_lines (const char *start, const char *end, gsize *lines)
{
  guchar quotes = 0;

  *lines = end > start && end[-1] != '\n' && end[-1] != '\r';
  for (; start < end; start += MIN (RUN, end - start))
    {
      const int size = (int) MIN (RUN, end - start);
      guchar ends = 0;

      for (int i = 0; i < size; i++)
        {
          ends += (start[i] == '\n') | ((start[i] == '\r') & (start[i + 1] != '\n'));
          quotes |= start[i] == '"';
        }
      *lines += ends;
    }
  return quotes != 0;
}

/* Moves the piece's end on to that of its last record. */
static gboolean
survey_piece (const AssayDialect *dialect, AssayTextPiece *piece, GError **error)
{
  AssayCursor cursor = piece->start;
  AssayLine line;

  piece->end = MAX (piece->end, cursor.at);
  if (!count_lines (cursor.at, piece->end, &piece->lines)
      || assay_has_tame_quotes ((AssaySpan){ cursor.at, piece->end }, dialect->delimiter))
    {
      piece->max_rows = piece->lines;
      return TRUE;
    }

  for (piece->max_rows = 0; assay_piece_has_more (piece, cursor); piece->max_rows++)
    if (!assay_scan_line (dialect, &cursor, &line, error))
      return FALSE;
  piece->end = cursor.at;
  piece->lines = cursor.number - piece->start.number;
  return TRUE;
}

static gboolean
survey_on_trust (gpointer data, gsize index, guint thread, GError **error)
{
  const Survey *survey = data;

  survey->failed[index] = !survey_piece (survey->dialect, &survey->pieces[index], NULL);
  return TRUE;
}

gsize
assay_choose_piece_size (guint width)
{
  const char *forced = g_getenv ("ASSAY_TEXT_PIECE");

  if (forced != NULL)
    return g_ascii_strtoull (forced, NULL, 10);
  return MAX (PIECE_BYTES, (gsize) width * BYTES_PER_COLUMN);
}

GArray *
assay_cut_pieces (const AssayDocument *document, GError **error)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (AssayTextPiece));
  g_autoptr (GPtrArray) cuts = g_ptr_array_new ();
  const gsize size = assay_choose_piece_size (document->shape.width);
  const char *at = document->start.at;

  do
    {
      const char *end = (gsize) (document->end - at) > size ? assay_skip_line (at + size) : NULL;
      const AssayTextPiece piece = { { at }, end != NULL && end > at ? end : document->end };

      g_array_append_val (pieces, piece);
      g_ptr_array_add (cuts, (char *) piece.end);
      at = piece.end;
    }
  while (at < document->end);

  g_autofree gboolean *failed = g_new (gboolean, pieces->len);
  Survey survey = { &document->dialect, (AssayTextPiece *) pieces->data, failed };
  AssayCursor cursor = document->start;

  if (!assay_job_for_each (document->reading->job, pieces->len, 0, survey_on_trust, &survey, error))
    return NULL;
  for (guint i = 0; i < pieces->len; i++)
    {
      AssayTextPiece *piece = &survey.pieces[i];

      if (failed[i] || piece->start.at != cursor.at)
        {
          *piece = (AssayTextPiece){ cursor, cuts->pdata[i] };
          if (!assay_job_check (document->reading->job, error)
              || !survey_piece (&document->dialect, piece, error))
            return NULL;
        }
      piece->start = cursor;
      cursor = (AssayCursor){ piece->end, cursor.number + piece->lines };
    }
  return g_steal_pointer (&pieces);
}
