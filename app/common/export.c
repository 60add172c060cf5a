#include "export.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

#include "base/error.h"
#include "data/image/write.h"
#include "data/input.h"
#include "data/output-table.h"
#include "engine/result-document.h"
#include "engine/run.h"
#include "figure/sheet.h"
#include "figure/style.h"

/* Figures in hand at once, since several can be drawn while a dense one is compressed. */
#define MOST_WRITINGS 6

/* With this before it, an option of a style is one for all figures. */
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

/* A folder in the making. */
typedef struct
{
  const AssayResult *result;
  const char *folder;
  const Formats *formats;
  const AssaySettings *settings;
  GHashTable *styles;
  const GPtrArray *spared;
  GCancellable *cancellable;
  guint threads;

  GPtrArray *files; /* Of the tables, figures and images in their order, and result.json. */
  guint n_begun;
  GError *unsuited;
} Export;

static void
export_clear (Export *self)
{
  g_ptr_array_unref (self->files);
  g_clear_error (&self->unsuited);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Export, export_clear)

static void
add_file (Export *self, const char *name, const char *suffix)
{
  g_autofree char *file = g_strjoin (".", name, suffix, NULL);
  g_autofree char *path = g_build_filename (self->folder, file, NULL);

  g_ptr_array_add (self->files, assay_pending_file_new (path));
}

/* Every name is checked before any file is written. */
static gboolean
list_files (Export *self, GError **error)
{
  guint n_tables, n_figures, n_images;
  const AssayNamedTable *tables = assay_result_get_tables (self->result, &n_tables);
  const AssayFigure *const *figures = assay_result_get_figures (self->result, &n_figures);
  const AssayNamedImage *images = assay_result_get_images (self->result, &n_images);

  for (guint i = 0; i < n_tables; i++)
    add_file (self, tables[i].name, assay_table_format_get_suffix (self->formats->table_format));
  for (guint i = 0; i < n_figures; i++)
    add_file (self, assay_figure_get_name (figures[i]),
              assay_figure_format_get_suffix (self->formats->figure_format));
  for (guint i = 0; i < n_images; i++)
    add_file (self, images[i].name, assay_image_format_get_suffix (images[i].format));
  add_file (self, ASSAY_RESULT_FILE, NULL);

  for (guint i = 0; i < self->files->len; i++)
    {
      const char *path = assay_pending_file_get_path (self->files->pdata[i]);

      if (!assay_export_check_path (self->result, path, error)
          || !assay_export_check_spared (self->spared, path, error))
        return FALSE;
    }
  return TRUE;
}

static AssayPendingFile *
next_file (Export *self)
{
  return self->files->pdata[self->n_begun++];
}

/* A table or figure that does not suit its format or size must not cost the other files, unless an
 * older file of its name would pass for it. Keeps the first such error; FALSE for any other. */
static gboolean
put_off (Export *self, const AssayPendingFile *file, const char *name, GError **error)
{
  if (!g_error_matches (*error, ASSAY_ERROR, ASSAY_ERROR_USAGE)
      || g_file_test (assay_pending_file_get_path (file), G_FILE_TEST_EXISTS))
    return FALSE;
  if (self->unsuited == NULL)
    g_set_error (&self->unsuited, ASSAY_ERROR, ASSAY_ERROR_OUTPUT, _ ("“%s” was not written. %s"),
                 name, (*error)->message);
  g_clear_error (error);
  return TRUE;
}

static gboolean
write_tables (Export *self, GError **error)
{
  guint n;
  const AssayNamedTable *tables = assay_result_get_tables (self->result, &n);

  for (guint i = 0; i < n; i++)
    {
      AssayPendingFile *file = next_file (self);

      if (!assay_named_table_is_elsewhere (&tables[i])
          && !assay_table_write_pending (tables[i].table, file, self->formats->table_format,
                                         self->threads, self->cancellable, error)
          && !put_off (self, file, tables[i].name, error))
        return FALSE;
    }
  return TRUE;
}

static AssaySheetWriting *
begin_figure (const Export *self, const AssayFigure *figure, AssayPendingFile *file, GError **error)
{
  const AssayFigureFormat format = self->formats->figure_format;
  g_autoptr (AssaySettings) style = make_style (figure, self->settings, self->styles);
  g_autoptr (AssayFigure) restyled = assay_figure_restyle (figure, style);
  g_autoptr (AssaySheet) sheet =
      assay_style_check (style, error)
          ? assay_sheet_new (restyled, NULL, self->result, format, self->cancellable, error)
          : NULL;

  return sheet != NULL ? assay_sheet_begin_writing (sheet, file, format, self->cancellable, error)
                       : NULL;
}

/* Each figure is drawn while those before it are written. */
static gboolean
write_figures (Export *self, GError **error)
{
  guint n;
  const AssayFigure *const *figures = assay_result_get_figures (self->result, &n);
  const guint at_once = self->threads > 0 ? MIN (self->threads, MOST_WRITINGS) : MOST_WRITINGS;
  AssaySheetWriting *writings[MOST_WRITINGS] = { NULL };
  gboolean ok = TRUE;

  for (guint i = 0; i < n + at_once; i++)
    {
      AssaySheetWriting **writing = &writings[i % at_once];

      ok = assay_sheet_finish_writing (g_steal_pointer (writing), ok ? error : NULL) && ok;
      if (!ok || i >= n)
        continue;

      AssayPendingFile *file = next_file (self);

      *writing = begin_figure (self, figures[i], file, error);
      ok = *writing != NULL || put_off (self, file, assay_figure_get_name (figures[i]), error);
    }
  return ok;
}

static gboolean
write_images (Export *self, GError **error)
{
  guint n;
  const AssayNamedImage *images = assay_result_get_images (self->result, &n);
  g_autoptr (AssayProgress) progress = assay_progress_new (self->cancellable);
  g_autoptr (AssayJob) job = assay_job_new (self->threads, progress);

  for (guint i = 0; i < n; i++)
    if (!assay_stack_write_pending (images[i].stack, next_file (self), images[i].format, job,
                                    error))
      return FALSE;
  return assay_job_check (job, error);
}

/* Even if this is cut short, no result.json stands beside the files of another run. */
static gboolean
publish (const Export *self, GError **error)
{
  g_autofree char *outdated = g_build_filename (self->folder, ASSAY_OUTDATED_RESULT_FILE, NULL);

  assay_outdate_result_beside (
      assay_pending_file_get_path (self->files->pdata[self->files->len - 1]));
  for (guint i = 0; i < self->files->len; i++)
    if (!assay_pending_file_publish (self->files->pdata[i], error))
      return FALSE;
  if (assay_export_check_path (self->result, outdated, NULL)
      && assay_export_check_spared (self->spared, outdated, NULL))
    g_unlink (outdated);
  return TRUE;
}

static gboolean
write_folder (Export *self, GError **error)
{
  if (!list_files (self, error) || !assay_export_make_folder (self->folder, error)
      || !write_tables (self, error) || !write_figures (self, error) || !write_images (self, error)
      || !assay_pending_file_write (next_file (self), write_json, self->result, error)
      || !publish (self, error))
    return FALSE;
  *error = g_steal_pointer (&self->unsuited);
  return *error == NULL;
}

gboolean
assay_export_folder (const AssayResult *result, const char *folder, const AssaySettings *settings,
                     GHashTable *styles, const GPtrArray *spared, GCancellable *cancellable,
                     GError **error)
{
  GError *failure = NULL;
  g_autoptr (AssayArguments) formats =
      assay_arguments_new (options, sizeof (Formats), settings, NULL, 0, error);

  if (formats == NULL)
    return FALSE;

  g_auto (Export) self = { result,
                           folder,
                           assay_arguments_get (formats),
                           settings,
                           styles,
                           spared,
                           cancellable,
                           assay_run_get_threads (settings),
                           g_ptr_array_new_with_free_func (
                               (GDestroyNotify) assay_pending_file_free) };

  if (write_folder (&self, &failure))
    return TRUE;
  g_propagate_error (error, failure);
  return FALSE;
}
