#include "data/image/png-chunks.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

/* Its length, type and checksum. */
#define FRAME_BYTES 12

#define MOST_CARRIED_BYTES ((gsize) 1 << 30)
#define MOST_PROFILE_BYTES ((gsize) 32 << 20)
#define METRES_PER_INCH 0.0254

/* Keywords, which their zero ends. */
#define DESCRIPTION "Description"
#define PROFILE_NAME "ICC profile"

typedef struct
{
  char type[5];
  const guint8 *data;
  gsize size;
} Chunk;

/* Not sBIT, bKGD, hIST or sPLT: they speak of samples or a palette that are no longer there. */
static const char *const carried[] = { "iCCP", "cICP", "sRGB", "gAMA", "cHRM", "mDCV", "cLLI",
                                       "pHYs", "sCAL", "eXIf", "tEXt", "zTXt", "iTXt", NULL };

/* NULL if it is damaged, which matters only to other formats: a PNG gets the chunk itself. */
static GBytes *
inflate_profile (const Chunk *chunk)
{
  const gsize start = strnlen ((const char *) chunk->data, chunk->size) + 2;
  guint8 head[4] = { 0 };
  uLongf size = sizeof head;

  if (start >= chunk->size)
    return NULL;

  /* A profile begins with its own size. */
  uncompress (head, &size, chunk->data + start, chunk->size - start);
  size = png_get_uint_32 (head);
  if (size == 0 || size > MOST_PROFILE_BYTES)
    return NULL;

  g_autofree guint8 *profile = g_malloc (size);
  if (uncompress (profile, &size, chunk->data + start, chunk->size - start) != Z_OK)
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&profile), size);
}

/* Of a tEXt chunk, or an iTXt one that is not compressed; else NULL. */
static char *
find_description (const Chunk *chunk)
{
  const char *text = (const char *) chunk->data;
  gsize start = sizeof DESCRIPTION;

  if (chunk->size <= start || memcmp (text, DESCRIPTION, start) != 0)
    return NULL;
  if (g_str_equal (chunk->type, "tEXt"))
    return g_convert (text + start, (gssize) (chunk->size - start), "UTF-8", "ISO-8859-1", NULL,
                      NULL, NULL);
  if (!g_str_equal (chunk->type, "iTXt") || text[start] != 0)
    return NULL;

  /* Two flags, a language and a translated keyword come first. */
  start += 2;
  for (int field = 0; field < 2 && start < chunk->size; field++)
    start += strnlen (text + start, chunk->size - start) + 1;
  return start < chunk->size ? g_strndup (text + start, chunk->size - start) : NULL;
}

static void
note_facts (AssayPageFacts *facts, const Chunk *chunk)
{
  if (g_str_equal (chunk->type, "iCCP") && facts->profile == NULL)
    facts->profile = inflate_profile (chunk);
  else if (g_str_equal (chunk->type, "eXIf"))
    facts->orientation = assay_exif_find_orientation (chunk->data, chunk->size);
  else if (g_str_equal (chunk->type, "pHYs") && chunk->size == 9)
    {
      const gboolean metric = chunk->data[8] == PNG_RESOLUTION_METER;

      facts->unit = metric ? ASSAY_RESOLUTION_CENTIMETRE : ASSAY_RESOLUTION_ASPECT;
      facts->x_resolution = png_get_uint_32 (chunk->data) / (metric ? 100.0 : 1);
      facts->y_resolution = png_get_uint_32 (chunk->data + 4) / (metric ? 100.0 : 1);
    }
  else if (facts->description == NULL)
    facts->description = find_description (chunk);
}

gboolean
assay_png_gather_chunks (AssayReading *reading, const guint8 *file, gsize size, GError **error)
{
  AssayMetadata *metadata = assay_stack_get_metadata (reading->stack);
  AssayPageFacts *facts = assay_metadata_add_page (metadata);
  g_autoptr (GByteArray) kept = g_byte_array_new ();
  Chunk chunk = { 0 };

  for (gsize offset = ASSAY_PNG_SIGNATURE_BYTES; !g_str_equal (chunk.type, "IEND");
       offset += chunk.size + FRAME_BYTES)
    {
      if (offset + FRAME_BYTES > size
          || png_get_uint_32 (file + offset) > size - offset - FRAME_BYTES)
        return assay_fail_damaged (_ ("it ends early"), error);

      chunk.size = png_get_uint_32 (file + offset);
      chunk.data = file + offset + 8;
      memcpy (chunk.type, file + offset + 4, 4);
      if (g_str_equal (chunk.type, "acTL") && reading->warnings->len == 0)
        assay_reading_warn (reading, _ ("This is an animation. Only its still image was read."));
      if (!g_strv_contains (carried, chunk.type))
        continue;
      if (kept->len + chunk.size > MOST_CARRIED_BYTES)
        return assay_fail_damaged (_ ("it holds over a gigabyte of text"), error);
      g_byte_array_append (kept, file + offset, chunk.size + FRAME_BYTES);
      note_facts (facts, &chunk);
    }
  metadata->png_chunks = g_byte_array_free_to_bytes (g_steal_pointer (&kept));
  return TRUE;
}

void
assay_png_append_chunk (GByteArray *chunks, const char *type, gconstpointer data, gsize size)
{
  guint8 number[4];

  png_save_uint_32 (number, size);
  g_byte_array_append (chunks, number, sizeof number);
  g_byte_array_append (chunks, (const guint8 *) type, 4);
  g_byte_array_append (chunks, data, size);
  png_save_uint_32 (number, crc32_z (0, chunks->data + chunks->len - size - 4, size + 4));
  g_byte_array_append (chunks, number, sizeof number);
}

static void
append_profile (GByteArray *chunks, GBytes *profile)
{
  const gsize start = sizeof PROFILE_NAME + 1;
  uLongf size = compressBound (g_bytes_get_size (profile));
  g_autofree guint8 *data = g_malloc0 (start + size);

  memcpy (data, PROFILE_NAME, sizeof PROFILE_NAME);
  if (compress (data + start, &size, g_bytes_get_data (profile, NULL), g_bytes_get_size (profile))
      == Z_OK)
    assay_png_append_chunk (chunks, "iCCP", data, start + size);
}

static void
append_resolution (GByteArray *chunks, const AssayPageFacts *facts)
{
  const double units_per_metre = facts->unit == ASSAY_RESOLUTION_INCH         ? 1 / METRES_PER_INCH
                                 : facts->unit == ASSAY_RESOLUTION_CENTIMETRE ? 100
                                                                              : 1;
  const double x = rint (facts->x_resolution * units_per_metre);
  const double y = rint (facts->y_resolution * units_per_metre);
  guint8 data[9] = { [8] = facts->unit != ASSAY_RESOLUTION_ASPECT };

  if (!(x >= 1 && y >= 1 && x <= PNG_UINT_31_MAX && y <= PNG_UINT_31_MAX))
    return;
  png_save_uint_32 (data, (guint32) x);
  png_save_uint_32 (data + 4, (guint32) y);
  assay_png_append_chunk (chunks, "pHYs", data, sizeof data);
}

static void
append_description (GByteArray *chunks, const char *description)
{
  static const char head[] = DESCRIPTION "\0\0\0\0"; /* Not compressed, and in no language. */
  g_autofree char *valid = g_utf8_make_valid (description, -1);
  g_autoptr (GString) data = g_string_append (g_string_new_len (head, sizeof head), valid);

  assay_png_append_chunk (chunks, "iTXt", data->str, data->len);
}

/* As an EXIF block of one entry. */
static void
append_orientation (GByteArray *chunks, guint8 orientation)
{
  guint8 exif[] = "MM\0*\0\0\0\10"
                  "\0\1"
                  "\1\22\0\3\0\0\0\1\0?\0\0"
                  "\0\0\0";

  exif[19] = orientation;
  assay_png_append_chunk (chunks, "eXIf", exif, sizeof exif);
}

GBytes *
assay_png_make_chunks (const AssayMetadata *metadata)
{
  const AssayPageFacts *facts = assay_metadata_get_page (metadata, 0);

  if (metadata->png_chunks != NULL)
    return g_bytes_ref (metadata->png_chunks);

  GByteArray *chunks = g_byte_array_new ();
  if (facts->profile != NULL)
    append_profile (chunks, facts->profile);
  append_resolution (chunks, facts);
  if (metadata->exif != NULL)
    assay_png_append_chunk (chunks, "eXIf", g_bytes_get_data (metadata->exif, NULL),
                            g_bytes_get_size (metadata->exif));
  else if (facts->orientation > 1)
    append_orientation (chunks, facts->orientation);
  if (facts->description != NULL)
    append_description (chunks, facts->description);
  return g_byte_array_free_to_bytes (chunks);
}
