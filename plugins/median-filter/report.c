/* The values and the table `images`, which go by the same names. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "study.h"

#define N_FIELDS 14

/* A count is exact in a double here. */
typedef struct
{
  const char *name;
  const char *label; /* Translatable, as is `section`. */
  const char *section;
  gboolean is_count;
  double number; /* NaN if it does not apply. */
} Field;

typedef struct
{
  Field items[N_FIELDS];
} Fields;

static Fields
list_fields (const Params *params, const Row *row)
{
  const char *const changes = N_ ("Pixels"), *const image = N_ ("Image");
  const char *const scores = N_ ("Scores"), *const before = N_ ("Before Filtering");
  const gboolean switching = params->method == MEDIAN_SWITCHING;

  return (Fields){ {
      { "pixels_changed", N_ ("Changed"), changes, TRUE, (double) row->counts.changed },
      { "impulses_detected", N_ ("Taken for impulses"), changes, TRUE,
        switching ? (double) row->counts.impulses : NAN },
      { "noise_pixels", params->noise > 0 ? N_ ("Hit by noise") : NULL, changes, TRUE,
        (double) row->noise_pixels },
      { "psnr", N_ ("PSNR (dB)"), scores, FALSE, median_get_psnr (&row->after) },
      { "mae", N_ ("MAE"), scores, FALSE, median_get_mae (&row->after) },
      { "ssim", N_ ("SSIM"), scores, FALSE, median_get_ssim (&row->after) },
      { "psnr_before", N_ ("PSNR (dB)"), before, FALSE, median_get_psnr (&row->before) },
      { "mae_before", N_ ("MAE"), before, FALSE, median_get_mae (&row->before) },
      { "ssim_before", N_ ("SSIM"), before, FALSE, median_get_ssim (&row->before) },
      { "width", N_ ("Width"), image, TRUE, row->shape.width },
      { "height", N_ ("Height"), image, TRUE, row->shape.height },
      { "channels", N_ ("Channels"), image, TRUE, row->shape.channels },
      { "bit_depth", N_ ("Bit depth"), image, TRUE, row->shape.depth },
      { "pages", row->pages > 1 ? N_ ("Pages") : NULL, image, TRUE, row->pages },
  } };
}

static guint64
to_count (double number)
{
  return isnan (number) ? ASSAY_COUNT_MISSING : (guint64) number;
}

static AssayColumn *
make_field_column (const Params *params, const Row *rows, guint n, int index)
{
  const Field field = list_fields (params, rows).items[index];
  g_autofree double *numbers = g_new (double, n);
  g_autofree guint64 *counts = g_new (guint64, n);

  for (guint i = 0; i < n; i++)
    {
      numbers[i] = rows[i].error == NULL ? list_fields (params, &rows[i]).items[index].number : NAN;
      counts[i] = field.is_count ? to_count (numbers[i]) : 0;
    }
  return field.is_count
             ? assay_column_new_counts (field.name, g_steal_pointer (&counts), n)
             : assay_column_new_numbers (field.name, NULL, g_steal_pointer (&numbers), n);
}

static AssayColumn *
make_text_column (const char *name, const Row *rows, guint n, gsize offset)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_full (n, g_free);

  for (guint i = 0; i < n; i++)
    {
      const char *text = G_STRUCT_MEMBER (const char *, &rows[i], offset);

      g_ptr_array_add (cells, text != NULL ? g_utf8_make_valid (text, -1) : NULL);
    }
  return assay_column_new_texts (name, (const char *const *) cells->pdata, n);
}

static AssayTable *
tabulate (const Params *params, const Row *rows, guint n)
{
  AssayTable *table = assay_table_new ();

  assay_table_add (table, make_text_column ("path", rows, n, offsetof (Row, path)));
  for (int i = 0; i < N_FIELDS; i++)
    assay_table_add (table, make_field_column (params, rows, n, i));
  assay_table_add (table, make_text_column ("pixels_sha256", rows, n, offsetof (Row, sha256)));
  return table;
}

void
report_image (AssayResult *result, const Params *params, const Row *row)
{
  const Fields fields = list_fields (params, row);
  g_autoptr (AssayTable) table = tabulate (params, row, 1);

  for (const Field *field = fields.items; field < fields.items + N_FIELDS; field++)
    {
      const gboolean applies = field->is_count ? !isnan (field->number) : row->after.samples > 0;
      const char *label = applies && field->label != NULL ? _ (field->label) : NULL;

      assay_result_begin_section (result, _ (field->section));
      if (field->is_count)
        assay_result_add_count (result, field->name, label, to_count (field->number));
      else
        assay_result_add_number (result, field->name, label, field->number);
    }
  assay_result_add_text (result, "pixels_sha256", NULL, row->sha256);
  assay_result_add_row_table (result, "images", _ ("Images"), table);
  if (row->after.samples > 0 && row->after.squared == 0)
    assay_result_note (result, _ ("The result equals the reference, so its PSNR is infinite."));
}

void
report_batch (AssayResult *result, const Params *params, const Row *rows, guint n,
              const char *sha256)
{
  g_autoptr (AssayTable) table = tabulate (params, rows, n);
  guint64 changed = 0;

  for (guint i = 0; i < n; i++)
    changed += rows[i].error == NULL ? rows[i].counts.changed : 0;
  assay_result_add_count (result, "pixels_changed", _ ("Pixels changed"), changed);
  assay_result_add_text (result, "pixels_sha256", NULL, sha256);

  assay_table_add (table, make_text_column ("output", rows, n, offsetof (Row, output)));
  assay_table_add (table, make_text_column ("error", rows, n, offsetof (Row, error)));
  assay_result_add_table (result, "images", _ ("Images"), table);
}
