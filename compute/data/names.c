#include "data/names.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MAX_LISTED 40

char *
assay_name_fold (const char *name)
{
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (name, -1));
  g_autofree char *folded = g_utf8_casefold (valid, -1);

  return g_utf8_normalize (folded, -1, G_NORMALIZE_DEFAULT);
}

gboolean
assay_names_match (const char *a, const char *b)
{
  g_autofree char *key_a = assay_name_fold (a);
  g_autofree char *key_b = assay_name_fold (b);

  return strcmp (key_a, key_b) == 0;
}

int
assay_name_rank (const char *name, const char *const *usual)
{
  g_autoptr (GString) key = g_string_new (NULL);
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  for (const char *c = valid; *c != '\0'; c = g_utf8_next_char (c))
    if (g_unichar_isalnum (g_utf8_get_char (c)))
      g_string_append_unichar (key, g_unichar_tolower (g_utf8_get_char (c)));
  for (int rank = 0; usual[rank] != NULL; rank++)
    if (g_str_equal (key->str, usual[rank]))
      return rank;
  return -1;
}

char *
assay_names_join (const GPtrArray *names)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < MIN (names->len, MAX_LISTED); i++)
    {
      g_autofree char *name = g_utf8_make_valid (names->pdata[i], -1);

      g_string_append (list, i > 0 ? ", " : "");
      g_string_append_printf (list, _ ("“%s”"), name);
    }
  if (names->len > MAX_LISTED)
    g_string_append_printf (list, _ (" and %u more"), names->len - MAX_LISTED);
  return g_string_free (list, FALSE);
}

void
assay_names_make_unique (GPtrArray *names)
{
  /* From each name in use to the last suffix that it was given. */
  g_autoptr (GHashTable) used = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < names->len; i++)
    {
      const char *given = names->pdata[i];
      g_autofree char *base = given != NULL && *given != '\0' ? g_utf8_make_valid (given, -1)
                                                              : g_strdup_printf ("col%u", i + 1);
      char *base_key = assay_name_fold (base);
      char *name = g_strdup (base);
      char *key = g_strdup (base_key);
      guint suffix = MAX (GPOINTER_TO_UINT (g_hash_table_lookup (used, base_key)), 1);

      while (g_hash_table_contains (used, key))
        {
          g_free (name);
          g_free (key);
          name = g_strdup_printf ("%s_%u", base, ++suffix);
          key = assay_name_fold (name);
        }
      g_hash_table_insert (used, key, GUINT_TO_POINTER (1));
      g_hash_table_insert (used, base_key, GUINT_TO_POINTER (suffix));
      g_free (names->pdata[i]);
      names->pdata[i] = name;
    }
}

gboolean
assay_name_has_first_word (const char *name, const char *const *words)
{
  g_autofree char *word = g_ascii_strdown (name, (gssize) strcspn (name, " _([/"));

  return g_strv_contains (words, word);
}

GStrv
assay_name_split (const char *name)
{
  g_autoptr (GString) spaced = g_string_new (NULL);

  for (const char *at = name; *at != '\0'; at++)
    {
      if (at > name && g_ascii_islower (at[-1]) && g_ascii_isupper (*at))
        g_string_append_c (spaced, ' ');
      g_string_append_c (spaced, g_ascii_ispunct (*at) ? ' ' : g_ascii_tolower (*at));
    }
  return g_strsplit (g_strstrip (spaced->str), " ", -1);
}
