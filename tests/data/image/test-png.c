#include <string.h>
#include <zlib.h>

#include "checks.h"
#include "data/image/png-chunks.h"
#include "data/image/write.h"

#define BYTES(text) text, sizeof (text) - 1

enum
{
  GREY = 0,
  RGB = 2,
  PALETTE = 3,
};

static GByteArray *
begin_png (guint32 width, guint32 height, guint8 depth, guint8 type, gboolean interlaced)
{
  GByteArray *file = g_byte_array_new ();
  guint8 header[13] = { [8] = depth, type, [12] = interlaced };

  memcpy (header, (guint32[]){ GUINT32_TO_BE (width), GUINT32_TO_BE (height) }, 8);
  g_byte_array_append (file, (const guint8 *) BYTES (ASSAY_PNG_SIGNATURE));
  assay_png_append_chunk (file, "IHDR", header, sizeof header);
  return file;
}

static void
add_packed (GByteArray *file, const char *type, const char *head, gsize head_size,
            gconstpointer plain, gsize plain_size)
{
  uLongf size = compressBound (plain_size);
  g_autofree guint8 *data = g_malloc (head_size + size);

  memcpy (data, head, head_size);
  g_assert_cmpint (compress (data + head_size, &size, plain, plain_size), ==, Z_OK);
  assay_png_append_chunk (file, type, data, head_size + size);
}

/* Each row begins with its filter's byte. */
static void
end_png (GByteArray *file, const char *rows, gsize size)
{
  add_packed (file, "IDAT", BYTES (""), rows, size);
  assay_png_append_chunk (file, "IEND", "", 0);
}

static void
assert_samples (const GByteArray *file, guint channels, guint depth, const char *expected)
{
  g_autoptr (AssayStack) stack = must_decode (file->data, file->len);
  const AssayImage *image = assay_stack_get_page (stack, 0);
  const AssayImageShape *shape = assay_image_get_shape (image);
  g_autoptr (GString) found = g_string_new (NULL);

  g_assert_cmpuint (shape->channels, ==, channels);
  g_assert_cmpuint (shape->depth, ==, depth);
  for (gsize i = 0; i < assay_shape_pixels (shape) * channels; i++)
    g_string_append_printf (found, i > 0 ? " %u" : "%u", get_sample (image, i));
  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_expansion (void)
{
  g_autoptr (GByteArray) two_bits = begin_png (4, 1, 2, GREY, FALSE);
  g_autoptr (GByteArray) palette = begin_png (2, 1, 1, PALETTE, FALSE);
  g_autoptr (GByteArray) keyed = begin_png (2, 1, 16, GREY, FALSE);
  g_autoptr (GByteArray) interlaced = begin_png (2, 2, 8, GREY, TRUE);

  assay_png_append_chunk (two_bits, "gAMA", BYTES ("\0\0\x75\x30"));
  end_png (two_bits, BYTES ("\0\x1b"));
  assert_samples (two_bits, 1, 8, "0 85 170 255");

  assay_png_append_chunk (palette, "PLTE", BYTES ("\1\2\3\4\5\6"));
  assay_png_append_chunk (palette, "tRNS", BYTES ("\7"));
  end_png (palette, BYTES ("\0\x80"));
  assert_samples (palette, 4, 8, "4 5 6 255 1 2 3 7");

  assay_png_append_chunk (keyed, "tRNS", BYTES ("\1\2"));
  end_png (keyed, BYTES ("\0\1\2\2\1"));
  assert_samples (keyed, 2, 16, "258 0 513 65535");

  end_png (interlaced, BYTES ("\0\1\0\2\0\3\4"));
  assert_samples (interlaced, 1, 8, "1 2 3 4");
}

static void
test_round_trip (void)
{
  check_round_trips ("out.png", 1);
}

static void
test_chunks_are_carried (void)
{
  g_autoptr (GBytes) profile = make_profile (500);
  g_autoptr (GByteArray) kept = g_byte_array_new ();
  g_autoptr (GByteArray) file = begin_png (2, 1, 1, PALETTE, FALSE);

  g_test_summary ("Byte for byte, even a profile that libpng rejects; but none about the palette.");
  add_packed (kept, "iCCP", BYTES ("mine\0\0"), g_bytes_get_data (profile, NULL), 500);
  assay_png_append_chunk (kept, "cICP", BYTES ("\1\15\0\1"));
  assay_png_append_chunk (kept, "pHYs", BYTES ("\0\0\1\0\0\0\2\0\1"));
  g_byte_array_append (file, kept->data, kept->len);
  assay_png_append_chunk (file, "sBIT", BYTES ("\4\4\4"));
  assay_png_append_chunk (file, "PLTE", BYTES ("\1\2\3\4\5\6"));
  assay_png_append_chunk (file, "bKGD", BYTES ("\1"));
  add_packed (file, "IDAT", BYTES (""), BYTES ("\0\x80"));
  assay_png_append_chunk (file, "tEXt", BYTES ("Description\0caf\xe9"));
  assay_png_append_chunk (kept, "tEXt", BYTES ("Description\0caf\xe9"));
  assay_png_append_chunk (file, "IEND", "", 0);

  g_autoptr (AssayStack) original = must_decode (file->data, file->len);
  g_autoptr (AssayStack) derived = assay_stack_new (original);
  assay_stack_add (derived, make_random_image ((AssayImageShape){ 2, 1, 3, 16 }, 1));

  g_autoptr (AssayStack) as_png = write_and_read (derived, "out.png");
  g_autoptr (AssayStack) as_tiff = write_and_read (derived, "out.tiff");
  g_autofree char *path = scratch_path ("out.png"), *written = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &written, &size, NULL));
  g_assert_nonnull (memmem (written, size, kept->data, kept->len));
  g_assert_null (memmem (written, size, BYTES ("sBIT")));
  g_assert_null (memmem (written, size, BYTES ("bKGD")));
  g_assert_true (g_bytes_equal (get_facts (as_png)->profile, profile));

  g_assert_true (g_bytes_equal (get_facts (as_tiff)->profile, profile));
  g_assert_cmpstr (get_facts (as_tiff)->description, ==, "café");
  g_assert_cmpfloat_with_epsilon (get_facts (as_tiff)->y_resolution, 5.12, 1e-6);
  g_assert_cmpint (get_facts (as_tiff)->unit, ==, ASSAY_RESOLUTION_CENTIMETRE);
}

static void
test_damage (void)
{
  g_autoptr (GByteArray) file = begin_png (2, 2, 8, GREY, FALSE);
  g_autoptr (GByteArray) short_of_rows = begin_png (2, 3, 8, GREY, FALSE);

  assay_png_append_chunk (file, "tEXt", BYTES ("Title\0x"));
  end_png (file, BYTES ("\0\1\2\0\3\4"));
  assert_samples (file, 1, 8, "1 2 3 4");
  for (guint at = 4; at < file->len; at++)
    {
      assert_not_decoded (file->data, at, "damaged");
      file->data[at] ^= 0x10;
      assert_not_decoded (file->data, file->len, "damaged");
      file->data[at] ^= 0x10;
    }

  end_png (short_of_rows, BYTES ("\0\1\2\0\3\4"));
  assert_not_decoded (short_of_rows->data, short_of_rows->len, "damaged");
}

static void
test_declared_sizes (void)
{
  g_autoptr (GByteArray) past_limit = begin_png (100000, 100000, 16, RGB, FALSE);
  g_autoptr (GByteArray) too_wide = begin_png (1 << 30, 1, 8, GREY, FALSE);
  g_autoptr (GByteArray) hollow = begin_png (30000, 30000, 8, RGB, FALSE);

  end_png (past_limit, BYTES ("\0"));
  end_png (too_wide, BYTES ("\0"));
  end_png (hollow, BYTES ("\0"));
  assert_not_decoded (past_limit->data, past_limit->len, "2,000,000,000");
  assert_not_decoded (too_wide->data, too_wide->len, "on a side");
  assert_not_decoded (hollow->data, hollow->len, "too short");
  g_assert_true (assay_image_check_shape (&(AssayImageShape){ 40000, 40000, 4, 16 }, NULL));
}

static void
test_other_formats_are_named (void)
{
  g_autoptr (AssayInput) table = read_bytes (BYTES ("BMI,age,height\n1,2,3\n"), NULL, NULL);

  assert_not_decoded (BYTES ("GIF89a\1\0\1\0"), "GIF");
  assert_not_decoded (BYTES ("RIFF\1\2\3\4WEBPVP8 "), "WebP");
  assert_not_decoded (BYTES ("BM\1\2\3\4\0\0\0\0"), "BMP");
  assert_not_decoded (BYTES ("\0\0\0\30ftypheic"), "HEIF");
  g_assert_null (assay_input_get_stack (table));
}

static void
test_failure_leaves_no_file (void)
{
  g_autoptr (AssayStack) one = make_random_stack ((AssayImageShape){ 5, 5, 1, 8 }, 1, 1);
  g_autoptr (AssayStack) two = make_random_stack ((AssayImageShape){ 5, 5, 1, 8 }, 2, 1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) cancelled = NULL, refused = NULL;
  g_autofree char *path = scratch_path ("out.png");

  g_cancellable_cancel (cancellable);
  g_assert_false (assay_stack_write (one, path, ASSAY_IMAGE_PNG, cancellable, &cancelled));
  g_assert_error (cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_false (assay_stack_write (two, path, ASSAY_IMAGE_PNG, NULL, &refused));
  assert_contains (refused->message, "one page");
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
test_buffers_are_reused (void)
{
  const AssayImageShape shape = { 500, 500, 3, 8 };
  AssayImage *first = make_random_image (shape, 1);
  g_autofree guint8 *content = g_memdup2 (assay_image_peek (first), 100);

  assay_image_unref (first);

  g_autoptr (AssayImage) second = assay_image_new (&shape, NULL);
  g_autoptr (AssayImage) third = assay_image_new (&shape, NULL);
  g_assert_cmpmem (assay_image_peek (second), 100, content, 100);
  g_assert_true (assay_image_peek (third) != assay_image_peek (second));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/png/expansion", test_expansion);
  g_test_add_func ("/png/round-trip", test_round_trip);
  g_test_add_func ("/png/chunks-are-carried", test_chunks_are_carried);
  g_test_add_func ("/png/damage", test_damage);
  g_test_add_func ("/png/declared-sizes", test_declared_sizes);
  g_test_add_func ("/png/failure-leaves-no-file", test_failure_leaves_no_file);
  g_test_add_func ("/image/other-formats-are-named", test_other_formats_are_named);
  g_test_add_func ("/image/buffers-are-reused", test_buffers_are_reused);
  return g_test_run ();
}
