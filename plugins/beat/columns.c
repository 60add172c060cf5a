/* Guesses the columns from their names. Any two numbers could be I and Q, so only names tell. */
#include "study.h"

/* Whether a word of the name, as in "I (mV)", "probe_ghz" or "ch1.re", is one of `words`. */
static gboolean
is_named (const AssayColumn *column, const char *const *words)
{
  g_autofree char *name = g_ascii_strdown (assay_column_get_name (column), -1);
  g_auto (GStrv) parts = g_strsplit_set (name, " _-.()[]/", -1);

  for (char **part = parts; *part != NULL; part++)
    if (g_strv_contains (words, *part))
      return TRUE;
  return FALSE;
}

/* The first column so named, other than those in `taken`; a column of numbers unless `any_type`. */
static const AssayColumn *
find_named (const AssayTable *table, const char *const *words, gboolean any_type, GPtrArray *taken)
{
  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);

      if ((any_type || assay_column_get_type (column) == ASSAY_COLUMN_NUMBER)
          && is_named (column, words) && !g_ptr_array_find (taken, column, NULL))
        {
          g_ptr_array_add (taken, (gpointer) column);
          return column;
        }
    }
  return NULL;
}

static void
suggest (AssaySettings *settings, const char *option, const AssayColumn *column)
{
  if (column != NULL)
    assay_settings_set (settings, option, assay_column_get_name (column));
}

gboolean
columns_suggest (const AssayTable *table, AssaySettings *settings)
{
  static const char *const in_phase[] = { "i", "inphase", "re", "real", NULL };
  static const char *const quadrature[] = { "q", "quadrature", "im", "imag", "imaginary", NULL };
  static const char *const probes[] = { "probe", "probing", "freq", "frequency", "ghz", NULL };
  static const char *const groups[] = { "band", "sweep", "group", "shot", "pulse", "chirp", NULL };
  g_autoptr (GPtrArray) taken = g_ptr_array_new ();
  const AssayColumn *i = find_named (table, in_phase, FALSE, taken);
  const AssayColumn *q = find_named (table, quadrature, FALSE, taken);

  suggest (settings, "i", i);
  suggest (settings, "q", q);
  if (i == NULL || q == NULL)
    return FALSE;
  suggest (settings, "probe", find_named (table, probes, FALSE, taken));
  suggest (settings, "group", find_named (table, groups, TRUE, taken));
  return assay_table_get_rows (table) >= 2 ? ASSAY_SUITS_BEST : ASSAY_SUITS_NOT;
}
