/* The text is cut at any opening brace, on trust. A piece counts only if the records before it turn
 * out to end right there. */
#include "data/formats/json-runs.h"

#include <math.h>
#include <string.h>

#include "data/cells/plain-number.h"
#include "data/text/pieces.h"

typedef struct
{
  const char *start, *end; /* Of the records in its grid. */
  AssayGrid grid;
} Piece;

typedef struct
{
  guint column;
  AssaySpan string; /* With no start for a number. */
  double number;
} Member;

struct AssayJsonRuns
{
  AssaySpan text;
  gboolean in_array;
  const GPtrArray *keys;
  AssayJob *job;
  GArray *pieces;
  guint next; /* The first piece that has not been passed. */
  GArray *members;
};

static const char *
skip_blanks (const char *at)
{
  while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
    at++;
  return at;
}

/* The functions that scan give where they ended, or NULL. */

static const char *
scan_string (const char *at, AssaySpan *string)
{
  if (*at != '"')
    return NULL;
  *string = (AssaySpan){ at + 1, at + 1 + strcspn (at + 1, "\"\\") };
  return *string->end == '"' ? string->end + 1 : NULL;
}

/* A null gives NaN. */
static const char *
scan_value (const AssayJsonRuns *self, const char *at, Member *member)
{
  static const struct
  {
    const char *word;
    double number;
  } constants[] = { { "null", NAN }, { "NaN", NAN }, { "true", 1 }, { "false", 0 } };

  if (*at == '"')
    return scan_string (at, &member->string);
  if (*at == '-' || g_ascii_isdigit (*at))
    {
      const AssaySpan text = { at, at + strcspn (at, ",} \t\r\n") };

      return at - self->text.start >= ASSAY_NUMBER_MARGIN
                     && assay_read_plain_number (text, ASSAY_POINT, &member->number)
                            != ASSAY_CELL_WORD
                 ? text.end
                 : NULL;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (constants); i++)
    if (strncmp (at, constants[i].word, strlen (constants[i].word)) == 0)
      {
        member->number = constants[i].number;
        return at + strlen (constants[i].word);
      }
  return NULL;
}

/* Moves the member's column on to that of its key. */
static const char *
scan_key (const AssayJsonRuns *self, const char *at, Member *member)
{
  AssaySpan key;

  if ((at = scan_string (at, &key)) == NULL || *(at = skip_blanks (at)) != ':')
    return NULL;
  for (const gsize length = key.end - key.start; member->column < self->keys->len; member->column++)
    {
      const char *known = self->keys->pdata[member->column];

      if (strncmp (known, key.start, length) == 0 && known[length] == '\0')
        return skip_blanks (at + 1);
    }
  return NULL;
}

/* Ends at the next record, so the last one is not taken. */
static const char *
scan_record (const AssayJsonRuns *self, const char *at, Member *members, guint *n)
{
  for (*n = 0; *at == (*n == 0 ? '{' : ','); at = skip_blanks (at))
    {
      Member member = { *n > 0 ? members[*n - 1].column + 1 : 0 };

      if ((at = scan_key (self, skip_blanks (at + 1), &member)) == NULL
          || (at = scan_value (self, at, &member)) == NULL)
        return NULL;
      members[(*n)++] = member;
    }
  if (*n == 0 || *at != '}' || (self->in_array && *(at = skip_blanks (at + 1)) != ','))
    return NULL;
  at = skip_blanks (at + 1);
  return *at == '{' ? at : NULL;
}

static gboolean
add_record (AssayGrid *grid, const Member *members, guint n, GError **error)
{
  for (const Member *m = members; m < members + n; m++)
    if (m->string.start != NULL
            ? !assay_grid_add_span (grid, m->column, m->string, error)
            : !isnan (m->number) && !assay_grid_add_number (grid, m->column, m->number, error))
      return FALSE;
  return assay_grid_end_row (grid, TRUE, error);
}

/* Stops where a piece begins. `room` is an array of members. */
static gboolean
add_run (const AssayJsonRuns *self, const char **at, guint piece, GArray *room, AssayGrid *grid,
         GError **error)
{
  const char *const first = *at, *next;
  const char *const end =
      piece < self->pieces->len ? g_array_index (self->pieces, Piece, piece).start : self->text.end;
  Member *members = (Member *) g_array_set_size (room, self->keys->len)->data;
  guint n;

  for (; *at < end && (next = scan_record (self, *at, members, &n)) != NULL; *at = next)
    if (!add_record (grid, members, n, error))
      return FALSE;
  assay_job_advance (self->job, (double) (*at - first) / 2);
  return TRUE;
}

static gboolean
fill_piece (gpointer data, gsize index, guint thread, GError **error)
{
  const AssayJsonRuns *self = data;
  Piece *piece = &g_array_index (self->pieces, Piece, index);
  g_autoptr (GArray) room = g_array_new (FALSE, FALSE, sizeof (Member));
  const char *end = piece->start;
  AssayGrid grid = { 0 }; /* Apart from the other threads'. */
  const gboolean ok = add_run (self, &end, index + 1, room, &grid, error);

  piece->end = end;
  piece->grid = grid;
  return ok;
}

static void
piece_clear (gpointer data)
{
  assay_grid_clear (&((Piece *) data)->grid);
}

AssayJsonRuns *
assay_json_runs_new (AssaySpan text, const char *from, gboolean in_array, const GPtrArray *keys,
                     AssayJob *job, GError **error)
{
  g_autoptr (AssayJsonRuns) self = g_new (AssayJsonRuns, 1);
  const gssize size = (gssize) MAX (assay_choose_piece_size (keys->len), 1);

  *self = (AssayJsonRuns){ text,
                           in_array,
                           keys,
                           job,
                           g_array_new (FALSE, FALSE, sizeof (Piece)),
                           .members = g_array_new (FALSE, FALSE, sizeof (Member)) };
  g_array_set_clear_func (self->pieces, piece_clear);
  for (Piece piece = { from }; (piece.start = strchr (piece.start, '{')) != NULL;
       piece.start += MIN (size, text.end - piece.start))
    g_array_append_val (self->pieces, piece);
  return assay_job_for_each (job, self->pieces->len, 0, fill_piece, self, error)
             ? g_steal_pointer (&self)
             : NULL;
}

void
assay_json_runs_free (AssayJsonRuns *self)
{
  g_array_unref (self->pieces);
  g_array_unref (self->members);
  g_free (self);
}

gboolean
assay_json_runs_take (AssayJsonRuns *self, const char **at, AssayGrid *grid, GError **error)
{
  for (const char *before = NULL; *at != before;)
    {
      before = *at = skip_blanks (*at);
      for (Piece *piece;
           self->next < self->pieces->len
           && (piece = &g_array_index (self->pieces, Piece, self->next))->start <= *at;
           self->next++)
        {
          if (piece->start == *at && piece->end > *at)
            {
              if (!assay_job_check (self->job, error)
                  || !assay_grid_add_records (grid, &piece->grid, error))
                return FALSE;
              *at = piece->end;
            }
          assay_grid_clear (&piece->grid);
        }
      if (!assay_job_check (self->job, error)
          || !add_run (self, at, self->next, self->members, grid, error))
        return FALSE;
    }
  return TRUE;
}
