/* When memory ends inside a library, the error says so, and does not call the file damaged. */
#include <malloc.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

#include "data/formats/formats.h"
#include "data/image/png-chunks.h"
#include "support.h"
#include "support/sanitizers.h"

#define MIB ((gsize) 1 << 20)
#define LARGE (8 * MIB)

#define STEP (LARGE / 2)

static gsize
measure_addresses (void)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/statm", &text, NULL, NULL));
  return g_ascii_strtoull (text, NULL, 10) * sysconf (_SC_PAGESIZE);
}

/* libpng keeps two rows for itself. */
static GBytes *
make_wide_png (void)
{
  GByteArray *file = g_byte_array_new ();
  guint8 header[13] = { [7] = 1, [8] = 8 };
  g_autofree guint8 *row = g_malloc0 (1 + LARGE), *packed = g_malloc (MIB);
  uLongf size = MIB;

  memcpy (header, &(guint32){ GUINT32_TO_BE (LARGE) }, 4);
  g_assert_cmpint (compress2 (packed, &size, row, 1 + LARGE, Z_BEST_SPEED), ==, Z_OK);
  g_byte_array_append (file, (const guint8 *) ASSAY_PNG_SIGNATURE, ASSAY_PNG_SIGNATURE_BYTES);
  assay_png_append_chunk (file, "IHDR", header, sizeof header);
  assay_png_append_chunk (file, "IDAT", packed, size);
  assay_png_append_chunk (file, "IEND", "", 0);
  return g_byte_array_free_to_bytes (file);
}

/* libtiff reads a packed strip whole. This one is PackBits, with a count before every sample. */
static GBytes *
make_long_tiff (void)
{
  enum
  {
    SIDE = 2048,
    STRIP = 2 * SIDE * SIDE
  };
  static const guint32 tags[][2] = { { 256, SIDE }, { 257, SIDE }, { 258, 8 },    { 259, 32773 },
                                     { 262, 1 },    { 273, 8 },    { 279, STRIP } };
  GByteArray *file = g_byte_array_new ();
  g_autofree guint8 *strip = g_malloc0 (STRIP);

  g_byte_array_append (file, (const guint8 *) "II*", 4);
  g_byte_array_append (file, (guint8 *) &(guint32){ GUINT32_TO_LE (8 + STRIP) }, 4);
  g_byte_array_append (file, strip, STRIP);
  g_byte_array_append (file, (const guint8[]){ G_N_ELEMENTS (tags), 0 }, 2);
  for (gsize i = 0; i < G_N_ELEMENTS (tags); i++)
    {
      const guint32 one_long[] = { GUINT32_TO_LE (tags[i][0] | 4 << 16), GUINT32_TO_LE (1),
                                   GUINT32_TO_LE (tags[i][1]) };

      g_byte_array_append (file, (const guint8 *) one_long, sizeof one_long);
    }
  g_byte_array_append (file, (const guint8[4]){ 0 }, 4);
  g_assert_nonnull (assay_format_load_function ("tiff", "assay_read_tiff", NULL));
  return g_byte_array_free_to_bytes (file);
}

static GBytes *
make_long_json (void)
{
  GString *text = g_string_new ("{\"x\": [0");

  while (text->len < LARGE / 40)
    g_string_append (text, ",0");
  return g_string_free_to_bytes (g_string_append (text, "]}"));
}

/* Expat holds a whole tag. */
static GBytes *
make_long_xlsx (void)
{
  g_autofree char *filler = g_strnfill (LARGE / 2, 'a');
  g_autofree char *sheet =
      g_strdup_printf ("<sheetData unused=\"%s\"><row><c><v>1</v></c></row></sheetData>", filler);

  /* Its module must be loaded before the limit is set. */
  g_assert_nonnull (assay_format_load_function ("xlsx", "assay_read_xlsx", NULL));
  return make_xlsx (&(Workbook){ .sheets = { sheet } });
}

static void
test_rising_limit (gconstpointer make)
{
  if (assay_test_skip_if_sanitized ())
    return;

  g_autoptr (GBytes) bytes = ((GBytes * (*) (void) ) make) ();
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autofree char *path = write_scratch ("sample", bytes);
  g_autoptr (AssaySettings) settings = assay_settings_new ();
  g_autoptr (GError) error = NULL;
  struct rlimit usual;

  /* With less room, one of Assay's own checks may come first. */
  g_assert_no_errno (getrlimit (RLIMIT_AS, &usual));
  for (gsize room = STEP; error == NULL || !strstr (error->message, "no memory left"); room += STEP)
    {
      g_clear_error (&error);
      g_assert_no_errno (
          setrlimit (RLIMIT_AS, &(struct rlimit){ measure_addresses () + room, usual.rlim_max }));
      g_assert_null (assay_input_load (path, settings, job, &error));
      g_assert_no_errno (setrlimit (RLIMIT_AS, &usual));
      g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_MEMORY);
    }

  g_autoptr (AssayInput) unlimited = assay_input_load (path, settings, job, NULL);
  g_assert_nonnull (unlimited);
}

int
main (int argc, char **argv)
{
  /* What is freed must go back to the system, and no thread may have room set aside. */
  mallopt (M_MMAP_THRESHOLD, 128 << 10);
  mallopt (M_ARENA_MAX, 1);
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_data_func ("/no-memory/png", make_wide_png, test_rising_limit);
  g_test_add_data_func ("/no-memory/tiff", make_long_tiff, test_rising_limit);
  g_test_add_data_func ("/no-memory/xlsx", make_long_xlsx, test_rising_limit);

  /* Last, since it leaves the heap with room to spare. */
  g_test_add_data_func ("/no-memory/json", make_long_json, test_rising_limit);
  return g_test_run ();
}
