/* Tables for LaTeX. Whatever a cell holds is typeset as it reads, and never run. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "data/output-dialect.h"

#define DIGITS 6

/* A longer table would run off its page, so it becomes a longtable. */
#define ROWS_PER_PAGE 40

static const struct
{
  const char *character, *command;
} commands[] = {
  { "\\", "\\textbackslash{}" },
  { "~", "\\textasciitilde{}" },
  { "^", "\\textasciicircum{}" },
  { "<", "\\textless{}" },
  { ">", "\\textgreater{}" },
  { "|", "\\textbar{}" },
  { "`", "\\textasciigrave{}" },
  { "\"", "\\texttt{\\char34}" },
  { "−", "$-$" },
  { "≤", "$\\leq$" },
  { "≥", "$\\geq$" },
  { "∞", "$\\infty$" },
};

/* From alpha to omega, since pdfLaTeX knows no Greek letters in text. */
static const char *const small_greek[] = {
  "\\alpha",  "\\beta", "\\gamma", "\\delta",    "\\varepsilon", "\\zeta", "\\eta",
  "\\theta",  "\\iota", "\\kappa", "\\lambda",   "\\mu",         "\\nu",   "\\xi",
  "o",        "\\pi",   "\\rho",   "\\varsigma", "\\sigma",      "\\tau",  "\\upsilon",
  "\\varphi", "\\chi",  "\\psi",   "\\omega",
};
static const char *const capital_greek[] = {
  "A",       "B",        "\\Gamma",   "\\Delta", "E",    "Z",     "H",       "\\Theta", "I",
  "K",       "\\Lambda", "M",         "N",       "\\Xi", "O",     "\\Pi",    "P",       "\\Sigma",
  "\\Sigma", "T",        "\\Upsilon", "\\Phi",   "X",    "\\Psi", "\\Omega",
};

#define SMALL_ALPHA 0x3b1
#define CAPITAL_ALPHA 0x391

static void
append_character (GString *out, const char *place)
{
  const gunichar character = g_utf8_get_char (place);

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_has_prefix (place, commands[i].character))
      {
        g_string_append (out, commands[i].command);
        return;
      }

  if (strchr ("#$%&_{}", *place) != NULL)
    g_string_append_printf (out, "\\%c", *place);
  /* At the start of a row, [ and * would be taken for an argument of the \\ before it. */
  else if (strchr ("[*", *place) != NULL)
    g_string_append_printf (out, "{%c}", *place);
  /* Doubled, these would be joined into one sign. */
  else if (strchr ("-',", *place) != NULL && place[1] == *place)
    g_string_append_printf (out, "%c{}", *place);
  else if (character - SMALL_ALPHA < G_N_ELEMENTS (small_greek))
    g_string_append_printf (out, "$%s$", small_greek[character - SMALL_ALPHA]);
  else if (character - CAPITAL_ALPHA < G_N_ELEMENTS (capital_greek))
    g_string_append_printf (out, "$%s$", capital_greek[character - CAPITAL_ALPHA]);
  else
    g_string_append_unichar (out, g_unichar_iscntrl (character) ? ' ' : character);
}

static void
append_text (GString *out, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  for (const char *place = valid; *place != '\0'; place = g_utf8_next_char (place))
    append_character (out, place);
}

/* Whole numbers keep all their digits, since they may be names. */
static void
append_number (GString *out, double number)
{
  const gboolean is_whole = number == trunc (number) && fabs (number) < 1e15;
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (text, sizeof text, is_whole ? "%.0f" : "%." G_STRINGIFY (DIGITS) "g", number);

  const char *exponent = strchr (text, 'e');

  if (isinf (number))
    g_string_append (out, number > 0 ? "$\\infty$" : "$-\\infty$");
  else if (exponent != NULL)
    g_string_append_printf (out, "$%.*s \\times 10^{%ld}$", (int) (exponent - text), text,
                            strtol (exponent + 1, NULL, 10));
  else
    g_string_append_printf (out, number < 0 ? "$%s$" : "%s", text);
}

static gboolean
is_long (const AssayTable *table)
{
  return assay_table_get_rows (table) > ROWS_PER_PAGE;
}

static void
append_heading (GString *out, const AssayColumn *column)
{
  const char *name = assay_column_get_name (column), *unit = assay_column_get_unit (column);

  append_text (out, name);
  if (unit == NULL || *unit == '\0')
    return;
  g_string_append (out, " (");
  append_text (out, unit);
  g_string_append_c (out, ')');
}

static void
append_head (GString *out, const AssayTable *table)
{
  const guint n = assay_table_get_n_columns (table);

  g_string_append (out, is_long (table) ? "% \\usepackage{booktabs,longtable}\n\\begin{longtable}{"
                                        : "% \\usepackage{booktabs}\n\\begin{tabular}{");
  for (guint c = 0; c < n; c++)
    {
      const AssayColumnType type = assay_column_get_type (assay_table_get_column (table, c));

      g_string_append_c (out, type == ASSAY_COLUMN_TEXT || type == ASSAY_COLUMN_TIME ? 'l' : 'r');
    }
  g_string_append (out, "}\n\\toprule\n");
  for (guint c = 0; c < n; c++)
    {
      append_heading (out, assay_table_get_column (table, c));
      g_string_append (out, c + 1 < n ? " & " : " \\\\\n");
    }
  g_string_append (out, is_long (table) ? "\\midrule\n\\endhead\n" : "\\midrule\n");
}

static void
append_foot (GString *out, const AssayTable *table)
{
  g_string_append_printf (out, "\\bottomrule\n\\end{%s}\n",
                          is_long (table) ? "longtable" : "tabular");
}

const AssayDialect assay_latex_dialect = {
  "tex", " & ", " \\\\\n", append_head, append_text, append_number, append_foot,
};
