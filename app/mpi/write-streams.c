/* Text and .npy: files in which the ranks' bytes follow one another. */
#include <glib/gi18n.h>
#include <string.h>

#include "base/error.h"
#include "data/output.h"
#include "files.h"
#include "parts.h"

#define BUFFER_BYTES ((gsize) 1 << 20)
#define NPY_ALIGNMENT 64

typedef struct
{
  const Part *part;
  gboolean has_head;
  GCancellable *cancellable;
  AssayTableFormat format; /* These two are for text. */
  gboolean is_ascii;
} Content;

/* Where a stream's bytes go. With no file they are only counted. */
typedef struct
{
  MPI_File file;
  guint64 offset;
  GError *error;
} Sink;

static ssize_t
sink_write (void *cookie, const char *bytes, size_t size)
{
  Sink *self = cookie;

  if (self->error != NULL
      || (self->file != MPI_FILE_NULL
          && !file_write (self->file, self->offset, bytes, size, &self->error)))
    return 0;
  self->offset += size;
  return (ssize_t) size;
}

static gboolean
pour (Sink *sink, AssayWriteFunc write, const Content *content, GError **error)
{
  g_autofree char *buffer = g_malloc (BUFFER_BYTES);
  FILE *stream = fopencookie (sink, "w", (cookie_io_functions_t){ .write = sink_write });

  if (stream == NULL)
    return assay_fail (error, ASSAY_ERROR_MEMORY, _ ("Not enough memory for a block of rows."));
  setvbuf (stream, buffer, _IOFBF, BUFFER_BYTES);

  const gboolean ok = write (stream, content, error);

  fclose (stream);
  if (sink->error == NULL)
    return ok;
  g_propagate_error (ok ? error : NULL, g_steal_pointer (&sink->error));
  return FALSE;
}

/* The content is made twice, first to learn where it goes, so that it is never held in memory. */
static gboolean
write_in_place (const Draft *draft, AssayWriteFunc write, const Content *content, GError **error)
{
  AssayRanks *ranks = draft->ranks;
  Sink counter = { MPI_FILE_NULL }, sink = { MPI_FILE_NULL };
  g_autofree gsize *sizes = pour (&counter, write, content, error)
                                ? team_gather_sizes (ranks, counter.offset, error)
                                : NULL;
  guint64 total = 0;

  if (sizes == NULL)
    return FALSE;
  for (guint rank = 0; rank < ranks->count; total += sizes[rank++])
    if (rank == ranks->rank)
      sink.offset = total;
  if ((ranks->rank == 0 && !draft_reserve (draft, total, error)) || !team_wait (ranks, error)
      || !file_open (draft->plain_path, MPI_MODE_WRONLY, &sink.file, error))
    return FALSE;

  const gboolean ok = pour (&sink, write, content, error);

  mpi_lock ();
  const int status = MPI_File_close (&sink.file);
  mpi_unlock ();
  return ok && file_check (status, error);
}

static gboolean
write_text (FILE *stream, gconstpointer data, GError **error)
{
  const Content *content = data;

  return assay_table_write_part (content->part->table, stream, content->format, content->has_head,
                                 content->is_ascii, content->cancellable, error);
}

gboolean
part_write_text (const Part *self, const Draft *draft, AssayTableFormat format,
                 GCancellable *cancellable, GError **error)
{
  guint64 beyond_ascii = !assay_table_is_ascii (self->table);

  return draft->ranks->add_up (draft->ranks, &beyond_ascii, 1, error)
         && write_in_place (
             draft, write_text,
             &(Content){ self, draft->ranks->rank == 0, cancellable, format, beyond_ascii == 0 },
             error);
}

static void
append_python_string (GString *out, const char *text)
{
  g_string_append_c (out, '\'');
  for (; *text != '\0'; text++)
    if (*text == '\'' || *text == '\\' || g_ascii_iscntrl (*text))
      g_string_append_printf (out, "\\x%02x", *text);
    else
      g_string_append_c (out, *text);
  g_string_append_c (out, '\'');
}

/* That of a structured array, in version 3 of the format, which has names in UTF-8. */
static void
write_npy_header (FILE *stream, const GPtrArray *columns, gsize rows)
{
  static const char magic[] = { '\x93', 'N', 'U', 'M', 'P', 'Y', 3, 0 };
  g_autoptr (GString) text = g_string_new ("{'descr': [");
  guint32 length;

  for (guint c = 0; c < columns->len; c++)
    {
      g_string_append_c (text, '(');
      append_python_string (text, assay_column_get_name (columns->pdata[c]));
      g_string_append_printf (
          text, ", '%c%c8'), ", G_BYTE_ORDER == G_BIG_ENDIAN ? '>' : '<',
          assay_column_get_type (columns->pdata[c]) == ASSAY_COLUMN_COUNT ? 'i' : 'f');
    }
  g_string_append_printf (text, "], 'fortran_order': False, 'shape': (%zu,), }", rows);
  while ((sizeof magic + sizeof length + text->len + 1) % NPY_ALIGNMENT != 0)
    g_string_append_c (text, ' ');
  g_string_append_c (text, '\n');

  length = GUINT32_TO_LE (text->len);
  fwrite (magic, sizeof magic, 1, stream);
  fwrite (&length, sizeof length, 1, stream);
  fwrite (text->str, 1, text->len, stream);
}

static gboolean
write_npy (FILE *stream, gconstpointer data, GError **error)
{
  const Content *content = data;
  g_autoptr (GPtrArray) columns = part_list_numbers (content->part);
  const gsize rows = assay_table_get_rows (content->part->table), width = columns->len;
  const gsize block = BUFFER_BYTES / sizeof (guint64) / MAX (width, 1) + 1;
  g_autofree guint64 *cells = g_new0 (guint64, block);
  g_autofree guint64 *records = g_new (guint64, (block * width));

  if (content->has_head)
    write_npy_header (stream, columns, content->part->whole_rows);
  for (gsize first = 0; first < rows && !ferror (stream); first += block)
    {
      const gsize n = MIN (block, rows - first);

      for (gsize c = 0; c < width; c++)
        {
          if (g_cancellable_set_error_if_cancelled (content->cancellable, error)
              || !part_read_words (columns->pdata[c], first, n, cells, error))
            return FALSE;
          for (gsize i = 0; i < n; i++)
            records[i * width + c] = cells[i];
        }
      fwrite (records, sizeof *records, n * width, stream);
    }
  return TRUE;
}

gboolean
part_write_npy (const Part *self, const Draft *draft, GCancellable *cancellable, GError **error)
{
  return write_in_place (draft, write_npy, &(Content){ self, draft->ranks->rank == 0, cancellable },
                         error);
}
