#include "data/glance.h"

#include <string.h>

#include "data/formats/formats.h"
#include "data/text/encoding.h"
#include "data/text/scanner.h"

/* The beginning grows until it holds more lines than the reader's guesses look at. */
#define FIRST_SIZE ((gsize) 1 << 20)
#define LAST_SIZE ((gsize) 64 << 20)
#define LINES_WANTED 2000

#define DATA_LINES_SHOWN 100
#define MOST_LINES_SHOWN 2000
#define LETTERS_SHOWN 400

#define CONTROL_PICTURES 0x2400

typedef struct
{
  gsize size; /* Up to the end of the last whole record. */
  gsize lines;
} Cut;

static Cut
find_cut (const char *bytes, gsize size)
{
  gsize any = size, unquoted = 0, feeds = 0, returns = 0;
  gboolean in_quotes = FALSE;

  for (gsize i = 0; i < size; i++)
    {
      in_quotes ^= bytes[i] == '"';
      feeds += bytes[i] == '\n';
      returns += bytes[i] == '\r';
      if ((bytes[i] == '\n' || bytes[i] == '\r') && i + 4 <= size)
        {
          any = i + 1;
          unquoted = in_quotes ? unquoted : any;
        }
    }

  /* A quote that stays open for so long is an inch sign, or the like. */
  Cut cut = { unquoted > size / 2 ? unquoted : any, MAX (feeds, returns) };

  /* In little-endian UTF-16 and UTF-32, zeros complete the line end. */
  if (cut.size % 2 == 1 && cut.size < size && bytes[cut.size] == 0)
    cut.size += cut.size % 4 == 1 && bytes[cut.size + 1] == 0 && bytes[cut.size + 2] == 0 ? 3 : 1;
  return cut;
}

/* The whole content, if it is short. */
static AssayFile *
read_beginning (AssayFile *file, gint64 skip, gboolean *is_partial, AssayJob *job, GError **error)
{
  for (gsize size = FIRST_SIZE;; size *= 4)
    {
      g_autoptr (AssayFile) content = assay_unpack_beginning (file, size + 1, job, error);

      if (content == NULL || assay_file_get_size (content) <= size)
        return g_steal_pointer (&content);

      g_autofree char *bytes = g_malloc (size + 1);

      if (!assay_file_read (content, 0, size, bytes, error))
        return NULL;

      const Cut cut = find_cut (bytes, size);

      if (cut.lines < LINES_WANTED + (gsize) skip && size < LAST_SIZE)
        continue;
      *is_partial = TRUE;
      bytes[cut.size] = '\0';
      return assay_file_new_for_bytes (assay_file_get_name (file),
                                       g_bytes_new_take (g_steal_pointer (&bytes), cut.size));
    }
}

static char *
show_line (const char *at)
{
  GString *line = g_string_new (NULL);

  for (guint n = 0; strchr ("\r\n", *at) == NULL && n < LETTERS_SHOWN; n++)
    {
      const gunichar letter = g_utf8_get_char (at);
      const GUnicodeType type = g_unichar_type (letter);

      if (letter == '\t')
        g_string_append (line, "→");
      else if (letter < ' ')
        g_string_append_unichar (line, CONTROL_PICTURES + letter);
      else if (type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR
               || type == G_UNICODE_PARAGRAPH_SEPARATOR)
        g_string_append (line, "�");
      else
        g_string_append_unichar (line, letter);
      at = g_utf8_next_char (at);
    }
  if (strchr ("\r\n", *at) == NULL)
    g_string_append (line, "…");
  return g_string_free (line, FALSE);
}

static GStrv
list_lines (AssayFile *file, const AssayReadOptions *options, gsize first_data_line, AssayJob *job)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GBytes) text =
      assay_decode_text (&(AssayReading){ file, options, job, .warnings = warnings }, NULL);

  if (text == NULL)
    return NULL;

  const gsize most = MIN (first_data_line + DATA_LINES_SHOWN, MOST_LINES_SHOWN);
  GPtrArray *lines = g_ptr_array_new ();

  for (const char *at = g_bytes_get_size (text) > 0 ? g_bytes_get_data (text, NULL) : "";
       *at != '\0' && lines->len < most; at = assay_skip_line (at))
    g_ptr_array_add (lines, show_line (at));
  g_ptr_array_add (lines, NULL);
  return (GStrv) g_ptr_array_free (lines, FALSE);
}

static gboolean
look (AssayGlance *self, AssayFile *file, const AssaySettings *settings, const AssayInput *known,
      AssayJob *job, GError **error)
{
  g_auto (AssayReadOptions) options = { 0 };
  gboolean is_cut = FALSE;

  if (!assay_read_options_init (&options, settings, error))
    return FALSE;

  g_autoptr (AssayFile) beginning = read_beginning (file, options.skip, &is_cut, job, error);
  const AssayFileFormat *format =
      beginning != NULL ? assay_file_format_recognise (beginning, &options, error) : NULL;

  if (format == NULL)
    return FALSE;

  const gboolean is_text = format->read == assay_read_text;
  const gboolean is_json = format->read == assay_read_json;

  self->options = format->options;
  if (known != NULL)
    self->input = assay_input_ref (known);
  else if (is_text || is_json)
    self->input = assay_input_read (beginning, settings, job, is_text ? error : NULL);
  self->is_partial = is_cut && known == NULL && (is_text || self->input != NULL);

  /* JSON can be cut only if it has an object on each line. */
  if (self->input == NULL && !is_text)
    self->input = assay_input_read (file, settings, job, error);
  if (is_text || is_json)
    self->lines =
        list_lines (beginning, &options,
                    self->input != NULL ? assay_input_get_text_facts (self->input)->first_data_line
                                        : (gsize) options.skip,
                    job);
  if (self->input != NULL)
    self->inspection = assay_input_inspect (self->input, job, error);
  return self->inspection != NULL;
}

AssayGlance *
assay_glance_new (AssayFile *file, const AssaySettings *settings, const AssayInput *known,
                  AssayJob *job, GError **error)
{
  g_autoptr (AssayGlance) self = g_new0 (AssayGlance, 1);
  g_autoptr (GError) failure = NULL;

  if (!look (self, file, settings, known, job, &failure))
    {
      g_autofree char *prefix = g_strconcat (assay_file_get_name (file), ": ", NULL);
      const gsize named = g_str_has_prefix (failure->message, prefix) ? strlen (prefix) : 0;

      g_clear_pointer (&self->input, assay_input_unref);
      self->failure = g_utf8_make_valid (failure->message + named, -1);
    }
  return assay_job_check (job, error) ? g_steal_pointer (&self) : NULL;
}

void
assay_glance_free (AssayGlance *self)
{
  g_strfreev (self->lines);
  g_clear_pointer (&self->input, assay_input_unref);
  g_clear_pointer (&self->inspection, assay_result_unref);
  g_free (self->failure);
  g_free (self);
}
