#include "export.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

#include "base/error.h"
#include "data/image/write.h"
#include "data/input.h"
#include "data/output-table.h"
#include "engine/document.h"
#include "figure/sheet.h"
#include "figure/style.h"

/* With this before it, an option of a style is one for all figures. */
/* Figures in hand at once, since several can be drawn while a dense one is compressed. */
#define MOST_WRITINGS 6

#define STYLE_PREFIX "figure-"

typedef struct
{
  int figure_format, table_format;
  AssayStyle style;
} Formats;

static const AssayChoice figure_formats[] = {
  [ASSAY_FIGURE_PNG] = { "png", "PNG" },
  [ASSAY_FIGURE_SVG] = { "svg", "SVG" },
  [ASSAY_FIGURE_PDF] = { "pdf", "PDF" },
  { NULL },
};

static const AssayChoice table_formats[] = {
  [ASSAY_TABLE_CSV] = { "csv", "CSV" },
  [ASSAY_TABLE_TSV] = { "tsv", "TSV" },
  [ASSAY_TABLE_LATEX] = { "latex", "LaTeX" },
  { NULL },
};

static const AssayOption options[] = {
  { "table-format", NULL, N_ ("The format of the tables."),
    ASSAY_FIELD (CHOICE, Formats, table_format), .initial = "csv", .choices = table_formats },
  { "figure-format", NULL, N_ ("The format of the figures."),
    ASSAY_FIELD (CHOICE, Formats, figure_format), .initial = "png", .choices = figure_formats },
  { STYLE_PREFIX "width", NULL, N_ ("Their width in mm, such as 85 for one column."),
    ASSAY_FIELD (NUMBER, Formats, style.width), .min = ASSAY_SHORTEST_SIDE_MM,
    .max = ASSAY_LONGEST_SIDE_MM, .placeholder = "MM" },
  { STYLE_PREFIX "height", NULL, N_ ("Their height in mm; without it, what suits each."),
    ASSAY_FIELD (NUMBER, Formats, style.height), .min = ASSAY_SHORTEST_SIDE_MM,
    .max = ASSAY_LONGEST_SIDE_MM, .placeholder = "MM" },
  { STYLE_PREFIX "font-size", NULL, N_ ("The size of their text in points."),
    ASSAY_FIELD (NUMBER, Formats, style.font_size), .min = ASSAY_LEAST_FONT_SIZE,
    .max = ASSAY_MOST_FONT_SIZE, .placeholder = "PT" },
  { STYLE_PREFIX "dpi", NULL, N_ ("The resolution of a PNG, and of dense layers in SVG and PDF."),
    ASSAY_FIELD (INTEGER, Formats, style.dpi), .min = ASSAY_LEAST_DPI, .max = ASSAY_MOST_DPI },
  { NULL },
};

const AssayOption *
assay_export_get_options (void)
{
  return options;
}

gboolean
assay_export_check_settings (const AssaySettings *settings, GError **error)
{
  g_autoptr (AssayArguments) arguments =
      assay_arguments_new (options, sizeof (Formats), settings, NULL, 0, error);

  return arguments != NULL;
}

static gboolean
is_same_file (const char *path, const char *other)
{
  GStatBuf a, b;

  return g_stat (path, &a) == 0 && g_stat (other, &b) == 0 && a.st_dev == b.st_dev
         && a.st_ino == b.st_ino;
}

gboolean
assay_export_check_spared (const GPtrArray *spared, const char *path, GError **error)
{
  for (guint i = 0; spared != NULL && i < spared->len; i++)
    if (is_same_file (path, spared->pdata[i]))
      return assay_fail (error, ASSAY_ERROR_OUTPUT,
                         _ ("%s is part of this project, and is never overwritten. "
                            "Choose another place."),
                         path);
  return TRUE;
}

gboolean
assay_export_check_path (const AssayResult *result, const char *path, GError **error)
{
  guint n;
  const AssayInput *const *inputs = assay_result_get_inputs (result, &n);

  for (guint i = 0; i < n; i++)
    if (is_same_file (path, assay_input_get_path (inputs[i])))
      return assay_fail (error, ASSAY_ERROR_OUTPUT,
                         _ ("%s is an input of this run, and is never overwritten. "
                            "Choose another place."),
                         path);
  return TRUE;
}

static gboolean
write_json (FILE *stream, gconstpointer result, GError **error)
{
  assay_result_write_json (result, stream);
  return TRUE;
}

static void
add_path (GPtrArray *paths, const char *folder, const char *name, const char *suffix)
{
  g_autofree char *file = g_strjoin (".", name, suffix, NULL);

  g_ptr_array_add (paths, g_build_filename (folder, file, NULL));
}

gboolean
assay_export_make_folder (const char *folder, GError **error)
{
  return (g_mkdir_with_parents (folder, 0777) == 0 && g_access (folder, W_OK) == 0)
         || assay_fail (error, ASSAY_ERROR_OUTPUT, _ ("Cannot write to the folder %s: %s."), folder,
                        g_strerror (errno));
}

static AssaySettings *
make_style (const AssayFigure *figure, const AssaySettings *settings, GHashTable *styles)
{
  AssaySettings *style = assay_settings_new ();

  if (styles != NULL)
    assay_settings_merge (style, g_hash_table_lookup (styles, assay_figure_get_name (figure)));
  for (const AssayOption *option = options; option->name != NULL; option++)
    {
      const char *text = assay_settings_get (settings, option->name);

      if (text != NULL && option->offset >= offsetof (Formats, style))
        assay_settings_set (style, option->name + strlen (STYLE_PREFIX), text);
    }
  return style;
}

static AssaySheetWriting *
begin_figure (const AssayResult *result, const AssayFigure *figure, const AssaySettings *style,
              const char *path, AssayFigureFormat format, GCancellable *cancellable, GError **error)
{
  g_autoptr (AssayFigure) restyled = assay_figure_restyle (figure, style);
  g_autoptr (AssaySheet) sheet =
      assay_style_check (style, error)
          ? assay_sheet_new (restyled, NULL, result, format, cancellable, error)
          : NULL;

  return sheet != NULL ? assay_sheet_begin_writing (sheet, path, format, cancellable, error) : NULL;
}

/* A table or figure that does not suit its format or size must not cost the other files. Keeps the
 * first such error, and gives FALSE for any other. */
static gboolean
put_off (GError **error, const char *name, GError **first)
{
  if (!g_error_matches (*error, ASSAY_ERROR, ASSAY_ERROR_USAGE))
    return FALSE;
  if (*first == NULL)
    g_set_error (first, ASSAY_ERROR, ASSAY_ERROR_OUTPUT, _ ("“%s” was not written. %s"), name,
                 (*error)->message);
  g_clear_error (error);
  return TRUE;
}

static gboolean
write_folder (const AssayResult *result, const char *folder, const Formats *formats,
              const AssaySettings *settings, GHashTable *styles, const GPtrArray *spared,
              GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) unsuited = NULL;
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  guint n_tables, n_figures, n_images;
  const AssayNamedTable *tables = assay_result_get_tables (result, &n_tables);
  const AssayFigure *const *figures = assay_result_get_figures (result, &n_figures);
  const AssayNamedImage *images = assay_result_get_images (result, &n_images);

  /* Every name is checked before any file is written. */
  for (guint i = 0; i < n_tables; i++)
    add_path (paths, folder, tables[i].name, assay_table_format_get_suffix (formats->table_format));
  for (guint i = 0; i < n_figures; i++)
    add_path (paths, folder, assay_figure_get_name (figures[i]),
              assay_figure_format_get_suffix (formats->figure_format));
  for (guint i = 0; i < n_images; i++)
    add_path (paths, folder, images[i].name, assay_image_format_get_suffix (images[i].format));
  add_path (paths, folder, "result", "json");
  for (guint i = 0; i < paths->len; i++)
    if (!assay_export_check_path (result, paths->pdata[i], error)
        || !assay_export_check_spared (spared, paths->pdata[i], error))
      return FALSE;

  if (!assay_export_make_folder (folder, error))
    return FALSE;
  for (guint i = 0; i < n_tables; i++)
    if (!assay_named_table_is_elsewhere (&tables[i])
        && !assay_table_write (tables[i].table, paths->pdata[i], formats->table_format, cancellable,
                               error)
        && !put_off (error, tables[i].name, &unsuited))
      return FALSE;

  /* Each figure is drawn while those before it are written. */
  AssaySheetWriting *writings[MOST_WRITINGS] = { NULL };
  gboolean ok = TRUE;

  for (guint i = 0; i < n_figures + MOST_WRITINGS; i++)
    {
      AssaySheetWriting **writing = &writings[i % MOST_WRITINGS];

      ok = assay_sheet_finish_writing (g_steal_pointer (writing), ok ? error : NULL) && ok;
      if (!ok || i >= n_figures)
        continue;

      g_autoptr (AssaySettings) style = make_style (figures[i], settings, styles);

      *writing = begin_figure (result, figures[i], style, paths->pdata[n_tables + i],
                               formats->figure_format, cancellable, error);
      ok = *writing != NULL || put_off (error, assay_figure_get_name (figures[i]), &unsuited);
    }
  if (!ok)
    return FALSE;
  for (guint i = 0; i < n_images; i++)
    if (!assay_stack_write (images[i].stack, paths->pdata[n_tables + n_figures + i],
                            images[i].format, cancellable, error))
      return FALSE;
  if (!assay_write_file (paths->pdata[paths->len - 1], write_json, result, error))
    return FALSE;
  *error = g_steal_pointer (&unsuited);
  return *error == NULL;
}

gboolean
assay_export_folder (const AssayResult *result, const char *folder, const AssaySettings *settings,
                     GHashTable *styles, const GPtrArray *spared, GCancellable *cancellable,
                     GError **error)
{
  GError *failure = NULL;
  g_autoptr (AssayArguments) formats =
      assay_arguments_new (options, sizeof (Formats), settings, NULL, 0, &failure);

  if (formats != NULL
      && write_folder (result, folder, assay_arguments_get (formats), settings, styles, spared,
                       cancellable, &failure))
    return TRUE;
  g_propagate_error (error, failure);
  return FALSE;
}
