/* Writers of binary files, kept apart from the libraries that read them. */
#include "support.h"

#include <string.h>
#include <zlib.h>

#define LINK "<Relationship Id='%s' Type='http://schemas.example/%s' Target='%s'/>"

typedef struct
{
  GString *parts, *directory;
  guint n;
} Zip;

static void
put (GString *out, guint64 value, int size)
{
  for (int i = 0; i < size; i++)
    g_string_append_c (out, (char) (value >> 8 * i));
}

GBytes *
make_npy (const char *header, const void *data, gsize size)
{
  GString *out = g_string_new ("\x93NUMPY");

  put (out, 1, 2);
  put (out, strlen (header), 2);
  g_string_append (out, header);
  g_string_append_len (out, data, (gssize) size);
  return g_string_free_to_bytes (out);
}

GBytes *
make_gzip (GBytes *content)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  gsize size, used, made;
  const char *bytes = g_bytes_get_data (content, &size);
  const gsize room = 2 * size + 256;
  char *packed = g_malloc (room);

  g_assert_cmpint (g_converter_convert (G_CONVERTER (compressor), bytes, size, packed, room,
                                        G_CONVERTER_INPUT_AT_END, &used, &made, NULL),
                   ==, G_CONVERTER_FINISHED);
  return g_bytes_new_take (packed, made);
}

/* What a local header and a directory entry have in common. Nothing is compressed. */
static void
put_entry (GString *out, const char *name, const char *content)
{
  put (out, 20, 2);
  put (out, 0, 8);
  put (out, crc32 (0, (const Bytef *) content, strlen (content)), 4);
  put (out, strlen (content), 4);
  put (out, strlen (content), 4);
  put (out, strlen (name), 4);
}

static void
add_part (Zip *zip, const char *name, const char *root, const char *body)
{
  g_autofree char *content = g_strdup_printf ("<%s>%s</%s>", root, body != NULL ? body : "", root);

  g_string_append (zip->directory, "PK\1\2");
  put (zip->directory, 20, 2);
  put_entry (zip->directory, name, content);
  put (zip->directory, 0, 6);
  put (zip->directory, 0, 4);
  put (zip->directory, zip->parts->len, 4);
  g_string_append (zip->directory, name);

  g_string_append (zip->parts, "PK\3\4");
  put_entry (zip->parts, name, content);
  g_string_append_printf (zip->parts, "%s%s", name, content);
  zip->n++;
}

GBytes *
make_xlsx (const Workbook *workbook)
{
  static const char *const names[] = { "One", "Two", "Three" };
  g_autoptr (GString) directory = g_string_new (NULL);
  g_autoptr (GString) links = g_string_new (NULL);
  g_autoptr (GString) book = g_string_new (workbook->properties);
  g_autofree char *root = g_strdup_printf (LINK, "a", "officeDocument", "xl/workbook.xml");
  Zip zip = { g_string_new (NULL), directory };

  for (gsize i = 0; i < G_N_ELEMENTS (names) && workbook->sheets[i] != NULL; i++)
    {
      g_autofree char *part = g_strdup_printf ("/xl/worksheets/%s.xml", names[i]);

      add_part (&zip, part + 1, "sheetData", workbook->sheets[i]);
      g_string_append_printf (links, LINK, names[i], "worksheet", part);
      g_string_append_printf (book, "<sheet name='%s' r:id='%s'/>", names[i], names[i]);
    }
  g_string_append_printf (links, LINK LINK, "b", "styles", "styles.xml", "c", "sharedStrings",
                          "strings.xml");
  add_part (&zip, "_rels/.rels", "Relationships", root);
  add_part (&zip, "xl/_rels/workbook.xml.rels", "Relationships", links->str);
  add_part (&zip, "xl/workbook.xml", "workbook", book->str);
  add_part (&zip, "xl/styles.xml", "styleSheet", workbook->styles);
  add_part (&zip, "xl/strings.xml", "sst", workbook->strings);

  const gsize directory_start = zip.parts->len;

  g_string_append_len (zip.parts, directory->str, (gssize) directory->len);
  g_string_append (zip.parts, "PK\5\6");
  put (zip.parts, 0, 4);
  put (zip.parts, zip.n, 2);
  put (zip.parts, zip.n, 2);
  put (zip.parts, directory->len, 4);
  put (zip.parts, directory_start, 4);
  put (zip.parts, 0, 2);
  return g_string_free_to_bytes (zip.parts);
}
