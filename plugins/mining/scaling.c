#include "scaling.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "columns.h"

#define DOMINANT_SHARE 0.95

static AssayColumn *
copy_numbers (const char *name, const double *values, gsize n)
{
  return assay_column_new_numbers (name, NULL, g_memdup2 (values, n * sizeof *values), n);
}

void
mining_add_scaling (AssayResult *result, const GPtrArray *columns, const double *means,
                    const double *sds)
{
  g_autoptr (AssayTable) table = assay_table_new ();

  assay_table_add (table, mining_make_names_column ("column", columns));
  assay_table_add (table, copy_numbers ("mean", means, columns->len));
  assay_table_add (table, copy_numbers ("sd", sds, columns->len));
  assay_result_add_table (result, "scaling", _ ("Scaling"), table);
}

gsize
mining_count_constant (AssayResult *result, const GPtrArray *columns, const double *minima,
                       const double *maxima, gboolean scaled)
{
  g_autoptr (GPtrArray) constant = g_ptr_array_new ();

  for (guint c = 0; c < columns->len; c++)
    if (minima[c] == maxima[c])
      g_ptr_array_add (constant, columns->pdata[c]);

  g_autofree char *names = mining_join_names (constant);

  if (scaled && constant->len > 0)
    assay_result_warn (
        result,
        g_dngettext (GETTEXT_PACKAGE, "Column %s is constant, so --scale makes it all 0.",
                     "Columns %s are constant, so --scale makes them all 0.", constant->len),
        names);
  return constant->len;
}

void
mining_warn_of_dominance (AssayResult *result, const GPtrArray *columns, const double *sds)
{
  guint widest = 0, varying = 0;
  double total = 0; /* In variances of the widest, which cannot overflow. */

  for (guint c = 0; c < columns->len; c++)
    {
      widest = sds[c] > sds[widest] ? c : widest;
      varying += sds[c] > 0;
    }
  if (varying < 2)
    return;
  for (guint c = 0; c < columns->len; c++)
    total += (sds[c] / sds[widest]) * (sds[c] / sds[widest]);

  if (1 / total >= DOMINANT_SHARE)
    assay_result_warn (result,
                       _ ("Column “%s” holds %s%% of the variance, so the others hardly count. "
                          "With --scale all columns weigh the same."),
                       assay_column_get_name (columns->pdata[widest]),
                       assay_format_rounded (MIN (100 / total, 99.9), 3).text);
}
