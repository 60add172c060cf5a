#include <glib/gi18n.h>
#include <math.h>

#include "base/format.h"
#include "cli.h"
#include "figure/timing-summary.h"

#define LABEL_WIDTH 26

/* Of a table, so that it fits a terminal. */
#define MOST_ROWS 40
#define FEWEST_CURVE_ROWS 13
#define MOST_COLUMNS 16
#define MOST_WIDTH 110

static char *
make_safe (const char *text)
{
  char *safe = g_utf8_make_valid (text, -1);

  for (char *c = safe; *c != '\0'; c++)
    if (g_ascii_iscntrl (*c))
      *c = ' ';
  return safe;
}

void
report_print_safely (FILE *stream, const char *prefix, const char *text)
{
  g_autofree char *safe = make_safe (text);

  fprintf (stream, "%s%s\n", prefix, safe);
}

/* printf() pads by bytes. */
static void
print_padded (const char *text, glong width)
{
  printf ("  %s%*s", text, (int) MAX (width - g_utf8_strlen (text, -1), 0), "");
}

static void
print_values (const AssayResult *result)
{
  guint n;
  const AssayValue *values = assay_result_get_values (result, &n);
  const char *section = NULL;
  glong width = LABEL_WIDTH;

  for (guint i = 0; i < n; i++)
    if (values[i].label != NULL)
      width = MAX (width, g_utf8_strlen (values[i].label, -1));
  for (guint i = 0; i < n; i++)
    {
      g_autofree char *text = assay_value_format (&values[i], FALSE);

      if (values[i].label == NULL)
        continue;
      if (values[i].section != NULL && g_strcmp0 (values[i].section, section) != 0)
        puts (values[i].section);
      section = values[i].section;
      print_padded (values[i].label, width);
      report_print_safely (stdout, " ", text);
    }
}

/* Row 0 is the header. */
static char *
format_cell (const AssayColumn *column, gsize row)
{
  if (row == 0)
    return make_safe (assay_column_get_name (column));
  if (assay_column_get_type (column) == ASSAY_COLUMN_NUMBER)
    return g_strdup (assay_format_rounded (assay_column_get_number (column, row - 1), 5).text);

  g_autofree char *text = assay_column_format_cell (column, row - 1);
  return make_safe (text);
}

/* The columns of a table that are printed. */
typedef struct
{
  const AssayColumn *columns[MOST_COLUMNS];
  glong widths[MOST_COLUMNS];
  guint n;
  gboolean cut; /* There are more. */
} Printed;

static gboolean
is_blank (const AssayColumn *column, gsize rows)
{
  for (gsize row = 0; row < rows; row++)
    if (assay_column_get_type (column) == ASSAY_COLUMN_TEXT
        || !isnan (assay_column_get_number (column, row)))
      return FALSE;
  return TRUE;
}

static glong
measure_column (const AssayColumn *column, gsize rows)
{
  glong width = 0;

  for (gsize row = 0; row <= rows; row++)
    {
      g_autofree char *text = format_cell (column, row);

      width = MAX (width, g_utf8_strlen (text, -1));
    }
  return width;
}

/* As many as fit, passing over those with nothing in them. */
static Printed
choose_columns (const AssayTable *table, gsize rows)
{
  Printed printed = { 0 };
  glong used = 0;

  for (guint c = 0; c < assay_table_get_n_columns (table) && !printed.cut; c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      const glong width = measure_column (column, rows);

      if (is_blank (column, rows))
        continue;
      used += 2 + width;
      printed.cut = printed.n == MOST_COLUMNS || (used > MOST_WIDTH && printed.n > 1);
      if (!printed.cut)
        {
          printed.columns[printed.n] = column;
          printed.widths[printed.n++] = width;
        }
    }
  return printed;
}

static void
print_table (const AssayTable *table)
{
  const gsize rows = MIN (assay_table_get_rows (table), MOST_ROWS);
  const Printed printed = choose_columns (table, rows);

  for (gsize row = 0; row <= rows; row++)
    {
      for (guint c = 0; c < printed.n; c++)
        {
          g_autofree char *text = format_cell (printed.columns[c], row);

          print_padded (text, c + 1 < printed.n || printed.cut ? printed.widths[c] : 0);
        }
      puts (printed.cut ? "  …" : "");
    }
  if (rows < assay_table_get_rows (table))
    printf (_ ("  … and %s more rows\n"),
            assay_format_count (assay_table_get_rows (table) - rows).text);
}

/* Curves of two columns are for figures, and long tables for files, unless they lead the result. */
static void
print_tables (const AssayResult *result)
{
  guint n;
  const AssayNamedTable *tables = assay_result_get_tables (result, &n);
  g_autoptr (GString) others = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    {
      const guint columns = assay_table_get_n_columns (tables[i].table);
      const gsize rows = assay_table_get_rows (tables[i].table);
      const gboolean is_curve = columns <= 2 && rows >= FEWEST_CURVE_ROWS;
      const gboolean shown =
          !is_curve && rows > 0 && !tables[i].per_row && (i == 0 || rows <= MOST_ROWS);

      if (shown)
        {
          printf ("\n%s\n", tables[i].title);
          print_table (tables[i].table);
        }
      if (!shown || columns > MOST_COLUMNS || rows > MOST_ROWS)
        g_string_append_printf (others, others->len > 0 ? ", %s" : "%s", tables[i].name);
    }

  if (others->len > 0)
    printf (_ ("\n--out or --json gives these tables in full: %s.\n"), others->str);
}

/* The best of the repeats on one kind of device, or NULL. */
static const AssayTiming *
find_best (const AssayResult *result, gboolean on_gpu)
{
  guint n;
  const AssayTiming *timings = assay_result_get_timings (result, &n), *best = NULL;

  for (guint i = 0; i < n; i++)
    if (timings[i].on_gpu == on_gpu
        && (best == NULL || timings[i].total_seconds < best->total_seconds))
      best = &timings[i];
  return best;
}

static void
print_timings (const AssayResult *result)
{
  const AssayTiming *gpu = find_best (result, TRUE), *cpu = find_best (result, FALSE);
  const AssayTiming *first = gpu != NULL ? gpu : cpu;
  g_autofree char *shares = first != NULL ? assay_timing_dup_shares (first) : NULL;

  if (gpu != NULL)
    printf (_ ("%s %s on %s\n"), assay_timing_get_kind (gpu),
            assay_format_duration (gpu->total_seconds).text, gpu->name);
  if (cpu != NULL)
    printf (ngettext ("CPU %s on %s, %u thread\n", "CPU %s on %s, %u threads\n", cpu->threads),
            assay_format_duration (cpu->total_seconds).text, cpu->name, cpu->threads);
  if (shares != NULL)
    printf (_ ("Shares of the work: %s\n"), shares);
  if (gpu != NULL && cpu != NULL && assay_result_get_agreement (result) == ASSAY_DEVICES_AGREE)
    printf (_ ("The results agree; the GPU is %s times as fast.\n"),
            assay_format_rounded (cpu->total_seconds / gpu->total_seconds, 2).text);
}

void
report_print (const AssayResult *result)
{
  guint n;
  const char *const *notes = assay_result_get_notes (result, &n);

  print_values (result);
  print_tables (result);
  if (n > 0)
    putchar ('\n');
  for (guint i = 0; i < n; i++)
    report_print_safely (stdout, "", notes[i]);
  print_timings (result);
}
