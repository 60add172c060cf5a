#include "checks.h"

#include <string.h>

AssayStack *
must_decode (const void *bytes, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = read_bytes (bytes, size, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (assay_table_get_n_columns (assay_input_get_table (input)), ==, 0);
  return assay_stack_ref (assay_input_get_stack (input));
}

void
assert_not_decoded (const void *bytes, gsize size, const char *words)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = read_bytes (bytes, size, NULL, &error);

  g_assert_null (input);
  assert_contains (error->message, "sample: ");
  assert_contains (error->message, words);
}

AssayStack *
write_and_read (const AssayStack *stack, const char *name)
{
  g_autofree char *path = scratch_path (name);

  must_write_stack (stack, path);

  AssayStack *found = must_read_stack (path);
  assert_same_stack (found, stack);
  return found;
}

void
check_round_trips (const char *name, guint pages)
{
  static const guint sizes[][2] = { { 1, 1 }, { 1, 40 }, { 33, 1 }, { 1001, 270 } };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    for (guint channels = 1; channels <= 4; channels++)
      for (guint depth = 8; depth <= 16; depth += 8)
        {
          const AssayImageShape shape = { sizes[i][0], sizes[i][1], channels, depth };
          g_autoptr (AssayStack) stack = make_random_stack (shape, pages, i);

          assay_stack_unref (write_and_read (stack, name));
        }
}

const AssayPageFacts *
get_facts (const AssayStack *stack)
{
  return assay_metadata_get_page (assay_stack_get_metadata (stack), 0);
}

GBytes *
make_profile (gsize size)
{
  guint8 *profile = g_malloc (size);

  for (gsize i = 0; i < size; i++)
    profile[i] = i * i / 7;
  memcpy (profile, &(guint32){ GUINT32_TO_BE (size) }, sizeof (guint32));
  return g_bytes_new_take (profile, size);
}
