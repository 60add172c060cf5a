#include "data/image/inspect.h"

#include <glib/gi18n-lib.h>

#include "data/image/metadata.h"
#include "data/image/summary.h"

static AssayTable *
tabulate (const AssayStack *self, const AssayImageSummary *summaries)
{
  static const char *const channel_names[2][4] = { { "grey", "alpha" },
                                                   { "red", "green", "blue", "alpha" } };
  const gsize most = (gsize) 4 * assay_stack_get_n_pages (self);
  g_autofree const char **names = g_new (const char *, most);
  guint64 *pages = g_new (guint64, most), *min = g_new (guint64, most),
          *max = g_new (guint64, most);
  double *mean = g_new (double, most);
  AssayTable *table = assay_table_new ();
  gsize rows = 0;

  for (guint page = 0; page < assay_stack_get_n_pages (self); page++)
    {
      const AssayImageShape *shape = assay_image_get_shape (assay_stack_get_page (self, page));

      for (guint c = 0; c < shape->channels; c++, rows++)
        {
          pages[rows] = page + 1;
          names[rows] = channel_names[shape->channels > 2][c];
          min[rows] = summaries[page].min[c];
          max[rows] = summaries[page].max[c];
          mean[rows] = (double) summaries[page].sum[c] / (double) assay_shape_pixels (shape);
        }
    }
  assay_table_add (table, assay_column_new_counts ("page", pages, rows));
  assay_table_add (table, assay_column_new_texts ("name", names, rows));
  assay_table_add (table, assay_column_new_counts ("min", min, rows));
  assay_table_add (table, assay_column_new_counts ("max", max, rows));
  assay_table_add (table, assay_column_new_numbers ("mean", NULL, mean, rows));
  return table;
}

static void
add_facts (AssayResult *result, const AssayPageFacts *facts)
{
  assay_result_add_flag (result, "profile", _ ("ICC profile"), facts->profile != NULL);
  if (facts->x_resolution > 0 && facts->unit > ASSAY_RESOLUTION_ASPECT)
    assay_result_add_number (result, "pixels_per_inch", _ ("Pixels per inch"),
                             facts->x_resolution
                                 * (facts->unit == ASSAY_RESOLUTION_INCH ? 1 : 2.54));
  if (facts->description != NULL)
    {
      g_autofree char *valid = g_utf8_make_valid (facts->description, -1);

      assay_result_add_text (result, "description", _ ("Description"), valid);
    }
}

gboolean
assay_stack_inspect (const AssayStack *self, AssayResult *result, AssayJob *job, GError **error)
{
  const guint pages = assay_stack_get_n_pages (self);
  const AssayImageShape *shape = assay_image_get_shape (assay_stack_get_page (self, 0));
  g_autofree AssayImageSummary *summaries = g_new (AssayImageSummary, pages);

  assay_job_set_stage (job, _ ("Summarising"), pages);
  for (guint page = 0; page < pages; page++)
    if (!assay_image_summarise (assay_stack_get_page (self, page), &summaries[page], 1, job, error))
      return FALSE;

  g_autoptr (AssayTable) table = tabulate (self, summaries);
  assay_result_add_count (result, "width", _ ("Width"), shape->width);
  assay_result_add_count (result, "height", _ ("Height"), shape->height);
  assay_result_add_count (result, "channels", _ ("Channels"), shape->channels);
  assay_result_add_count (result, "bit_depth", _ ("Bit depth"), shape->depth);
  assay_result_add_count (result, "pages", _ ("Pages"), pages);
  add_facts (result, assay_metadata_get_page (assay_stack_get_metadata (self), 0));
  assay_result_add_table (result, "channels", _ ("Channels"), table);
  return TRUE;
}
