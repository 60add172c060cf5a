#include "tools.h"

#include <gio/gio.h>
#include <locale.h>
#include <string.h>

#define MM_PER_POINT (25.4 / 72)

/* poppler's box of a word includes the room between lines, on both sides. */
#define LEADING_SHARE 0.15

typedef struct
{
  double left, top, right, bottom;
} Box;

char *
run_tool (const char *program, ...)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GError) error = NULL;
  char *out = NULL;
  int status = 0;
  va_list arguments;

  va_start (arguments, program);
  for (const char *word = program; word != NULL; word = va_arg (arguments, const char *))
    g_ptr_array_add (words, (gpointer) word);
  va_end (arguments);

  if (g_spawn_sync (NULL, (char **) words->pdata, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL,
                    &status, &error))
    g_spawn_check_wait_status (status, &error);
  g_assert_no_error (error);
  return out;
}

char *
read_pdf_text (const char *path)
{
  return run_tool ("pdftotext", "-raw", "-enc", "UTF-8", path, "-", NULL);
}

static double
read_number_after (const char *text, const char *start)
{
  const char *place = strstr (text, start);

  g_assert_nonnull (place);
  return g_ascii_strtod (place + strlen (start), NULL);
}

static char *
list_boxes (const char *path, Box *page)
{
  char *listing = run_tool ("pdftotext", "-bbox", "-enc", "UTF-8", path, "-", NULL);

  *page = (Box){ 0, 0, read_number_after (listing, "<page width=\""),
                 read_number_after (listing, " height=\"") };
  return listing;
}

void
assert_pdf_size (const char *path, double width, double height)
{
  Box page;

  g_free (list_boxes (path, &page));
  g_assert_cmpfloat_with_epsilon (page.right * MM_PER_POINT, width, 0.01);
  if (height > 0)
    g_assert_cmpfloat_with_epsilon (page.bottom * MM_PER_POINT, height, 0.01);
}

static gboolean
overlap (Box a, Box b)
{
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static Box
read_ink (const char *word)
{
  const Box box = { read_number_after (word, "xMin=\""), read_number_after (word, "yMin=\""),
                    read_number_after (word, "xMax=\""), read_number_after (word, "yMax=\"") };
  const double inset = LEADING_SHARE * MIN (box.right - box.left, box.bottom - box.top);

  return (Box){ box.left + inset, box.top + inset, box.right - inset, box.bottom - inset };
}

void
assert_pdf_is_legible (const char *path)
{
  Box page;
  g_autofree char *listing = list_boxes (path, &page);
  g_auto (GStrv) parts = g_strsplit (listing, "<word ", -1);

  g_assert_cmpuint (g_strv_length (parts), >, 1);
  g_assert_null (strstr (listing, "…"));
  for (char **word = parts + 1; *word != NULL; word++)
    {
      const Box ink = read_ink (*word);

      if (ink.left < 0 || ink.top < 0 || ink.right > page.right || ink.bottom > page.bottom)
        g_error ("In %s, this leaves the page: %s", path, *word);
      for (char **other = parts + 1; other < word; other++)
        if (overlap (ink, read_ink (*other)))
          g_error ("In %s, these overlap: %s and %s", path, *word, *other);
    }
}

char *
query_xml (const char *path, const char *expression)
{
  return g_strchomp (run_tool ("xmllint", "--nonet", "--huge", "--xpath", expression, path, NULL));
}

static gboolean
use_locale (const char *name)
{
  g_setenv ("LC_ALL", name, TRUE);
  return setlocale (LC_ALL, "") != NULL;
}

gboolean
use_german_locale (void)
{
  g_setenv ("LOCPATH", LOCALE_FOLDER, TRUE);
  if (!use_locale ("de_DE.UTF-8"))
    {
      use_plain_locale ();
      g_test_skip (
          "There is no German locale: install the package “locales”, and configure again.");
      return FALSE;
    }
  g_assert_cmpstr (localeconv ()->decimal_point, ==, ",");
  return TRUE;
}

void
use_plain_locale (void)
{
  g_unsetenv ("LOCPATH");
  g_assert_true (use_locale ("C.UTF-8"));
}
