#include "data/text/encoding.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdatomic.h>
#include <string.h>

#include "data/buffer.h"

#define BLOCK ((gsize) 1 << 20)
#define FIRST_BYTES 4096
#define FALLBACK "windows-1252"

static const struct
{
  const char *encoding;
  const char *bytes;
  gsize size;
} marks[] = {
  { "UTF-8", "\xef\xbb\xbf", 3 },    { "UTF-32LE", "\xff\xfe\0\0", 4 },
  { "UTF-32BE", "\0\0\xfe\xff", 4 }, { "UTF-16LE", "\xff\xfe", 2 },
  { "UTF-16BE", "\xfe\xff", 2 },
};

typedef struct
{
  const char *data;
  gsize size;
  atomic_bool invalid;
} Validation;

static gboolean
fail_as_binary (GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("This is not a table, or it is damaged: it holds zero bytes, which text "
                        "does not. Assay reads text, xlsx, npy, FITS, netCDF and JSON. For text in "
                        "an unusual encoding, set --encoding."));
}

/* The encoding that the first bytes or the user state, or NULL. */
static const char *
find_stated_encoding (const char *data, gsize size, const char *given, gsize *mark_size)
{
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (size >= marks[i].size && memcmp (data, marks[i].bytes, marks[i].size) == 0)
      {
        *mark_size = marks[i].size;
        return marks[i].encoding;
      }
  if (given == NULL && size >= 2 && (data[0] == 0) != (data[1] == 0))
    return data[0] == 0 ? "UTF-16BE" : "UTF-16LE";
  return given;
}

/* Moves a cut to the start of a character. */
static gsize
align_cut (const Validation *validation, gsize cut)
{
  for (int i = 0; i < 3 && cut > 0 && cut < validation->size; i++)
    cut += (validation->data[cut] & 0xc0) == 0x80;
  return MIN (cut, validation->size);
}

static gboolean
validate_block (gpointer data, gsize index, guint thread, GError **error)
{
  Validation *validation = data;
  const gsize first = align_cut (validation, index * BLOCK);
  const gsize size = align_cut (validation, (index + 1) * BLOCK) - first;
  const guchar *bytes = (const guchar *) validation->data + first;
  guchar seen = 0;

  /* The top bit ends up set by a zero, or by a byte outside ASCII. */
  for (gsize i = 0; i < size; i++)
    seen |= bytes[i] | (guchar) (bytes[i] - 1);
  if (seen < 0x80)
    return TRUE;
  if (memchr (bytes, 0, size) != NULL)
    return fail_as_binary (error);
  if (!validation->invalid && !g_utf8_validate_len ((const char *) bytes, size, NULL))
    validation->invalid = TRUE;
  return TRUE;
}

static gboolean
fail_to_convert (const AssayBuffer *done, const char *encoding, GError **error)
{
  gsize line = 1;

  for (gsize i = 0; i < done->size; i++)
    line += done->data[i] == '\n';
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("The text on line %zu is not valid %s. The file is cut off or damaged, or "
                        "needs another --encoding."),
                     line, encoding);
}

static gboolean
run_converter (GIConv converter, const char *encoding, const char *data, gsize size,
               AssayBuffer *out, AssayJob *job, GError **error)
{
  while (size > 0)
    {
      gsize room = MIN (BLOCK, 4 * size + 16);

      if (!assay_job_check (job, error) || !assay_buffer_reserve (out, room + 2, error))
        return FALSE;

      char *const start = out->data + out->size;
      char *to = start;
      const gboolean stuck =
          g_iconv (converter, (char **) &data, &size, &to, &room) == (gsize) -1 && errno != E2BIG;

      out->size += to - start;
      if (memchr (start, 0, to - start) != NULL)
        return fail_as_binary (error);
      if (stuck && !g_str_equal (encoding, FALLBACK))
        return fail_to_convert (out, encoding, error);

      /* iconv refuses five bytes that Windows takes for the code points of the same value. */
      if (stuck)
        {
          out->size += g_unichar_to_utf8 ((guchar) *data++, to);
          size--;
        }
    }
  return TRUE;
}

static GBytes *
convert (const char *data, gsize size, const char *encoding, AssayJob *job, GError **error)
{
  g_auto (AssayBuffer) out = { 0 };
  GIConv converter = g_iconv_open ("UTF-8", encoding);

  if (converter == (GIConv) -1)
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                   _ ("This system cannot convert text from %s. Save the file as UTF-8."),
                   encoding);
      return NULL;
    }

  const gboolean ok = run_converter (converter, encoding, data, size, &out, job, error);

  g_iconv_close (converter);
  return ok ? assay_buffer_finish (&out) : NULL;
}

GBytes *
assay_decode_text (AssayReading *reading, GError **error)
{
  char first[FIRST_BYTES];
  const gsize n_first = MIN (sizeof first, assay_file_get_size (reading->file));
  gsize mark_size = 0;

  if (!assay_file_read (reading->file, 0, n_first, first, error))
    return NULL;

  const char *encoding =
      find_stated_encoding (first, n_first, reading->options->encoding, &mark_size);

  /* Before a large file of another kind is read in vain. */
  if (encoding == NULL && memchr (first, 0, n_first) != NULL)
    {
      fail_as_binary (error);
      return NULL;
    }

  g_autoptr (GBytes) bytes = assay_file_read_all (reading->file, reading->job, error);
  if (bytes == NULL)
    return NULL;

  const gsize size = g_bytes_get_size (bytes) - mark_size;
  Validation text = { size > 0 ? (const char *) g_bytes_get_data (bytes, NULL) + mark_size : "",
                      size };

  if (encoding == NULL || g_ascii_strcasecmp (encoding, "UTF-8") == 0)
    {
      if (!assay_job_for_each (reading->job, size / BLOCK + 1, 0, validate_block, &text, error))
        return NULL;
      if (!text.invalid)
        {
          g_strlcpy (reading->text.encoding, "UTF-8", sizeof reading->text.encoding);
          return g_bytes_new_with_free_func (text.data, size, (GDestroyNotify) g_bytes_unref,
                                             g_steal_pointer (&bytes));
        }
    }
  if (encoding == NULL)
    {
      encoding = FALLBACK;
      reading->in_doubt = TRUE;
      assay_reading_warn (reading, _ ("The file is not UTF-8, and was read as Windows-1252. If "
                                      "letters look wrong, set --encoding."));
    }
  g_strlcpy (reading->text.encoding, encoding, sizeof reading->text.encoding);
  return convert (text.data, size, encoding, reading->job, error);
}
