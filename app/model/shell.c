#include "shell.h"

#include <string.h>

#define HARMLESS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./:,@%"

/* How many bytes from the start can be shown as they are. */
static gsize
count_plain (const char *text, gsize size)
{
  const char *at = text, *end = text + size;

  for (; at < end; at = g_utf8_next_char (at))
    {
      const gunichar letter = g_utf8_get_char_validated (at, end - at);

      if (!g_unichar_validate (letter) || (letter != '\n' && g_unichar_iscntrl (letter)))
        break;
    }
  return at - text;
}

/* For use between single quotes. */
static void
append_inner (GString *out, const char *text, gsize size, gboolean doubles_backslashes)
{
  for (gsize i = 0; i < size; i++)
    if (text[i] == '\'')
      g_string_append (out, "'\\''");
    else if (text[i] == '\\' && doubles_backslashes)
      g_string_append (out, "\\\\");
    else
      g_string_append_c (out, text[i]);
}

void
assay_shell_append_word (GString *out, const char *word)
{
  const char *end = word + strlen (word);

  if (word[strspn (word, HARMLESS)] == '\0')
    {
      g_string_append (out, *word != '\0' ? word : "''");
      return;
    }
  while (word < end)
    {
      const gsize plain = count_plain (word, end - word);

      if (plain == 0)
        {
          g_string_append_printf (out, "\"$(printf '\\%03o')\"", (guchar) *word++);
          continue;
        }
      g_string_append_c (out, '\'');
      append_inner (out, word, plain, FALSE);
      g_string_append_c (out, '\'');
      word += plain;
    }
}

void
assay_shell_append_print (GString *out, const char *bytes, gsize size)
{
  g_string_append (out, "printf %b '");
  for (gsize done = 0; done < size; done++)
    {
      const gsize plain = count_plain (bytes + done, size - done);

      append_inner (out, bytes + done, plain, TRUE);
      done += plain;
      if (done < size && bytes[done] == '\t')
        g_string_append (out, "\\t");
      else if (done < size)
        g_string_append_printf (out, "\\0%03o", (guchar) bytes[done]);
    }
  g_string_append_c (out, '\'');
}
