/* The pages that show the current source: its result's figures, images and tables, and its data. */
#include <glib/gi18n-lib.h>

#include "data/row-numbers.h"
#include "engine/registry.h"
#include "model/runs.h"
#include "model/selection.h"
#include "pages-private.h"
#include "parts.h"

static const AssayNamedImage *
get_main_image (AssayPages *self)
{
  guint n = 0;
  const AssayNamedImage *images =
      self->result != NULL ? assay_result_get_images (self->result, &n) : NULL;

  return n > 0 ? images : NULL;
}

/* The ways to look at a result's image stand before its figures in the switcher. */
static guint
count_modes (AssayPages *self)
{
  return get_main_image (self) != NULL ? ASSAY_N_IMAGE_MODES : 0;
}

const AssayNamedImage *
assay_pages_get_result_image (AssayPages *self)
{
  return assay_switcher_get_selected (self->figure_switcher) < count_modes (self)
             ? get_main_image (self)
             : NULL;
}

const AssayFigure *
assay_pages_get_result_figure (AssayPages *self)
{
  guint n = 0;
  const AssayFigure *const *figures =
      self->result != NULL ? assay_result_get_figures (self->result, &n) : NULL;

  if (n == 0 || assay_pages_get_result_image (self) != NULL)
    return NULL;
  return figures[assay_switcher_get_selected (self->figure_switcher) - count_modes (self)];
}

const AssayNamedTable *
assay_pages_get_result_table (AssayPages *self)
{
  guint n = 0;
  const AssayNamedTable *tables =
      self->result != NULL ? assay_result_get_tables (self->result, &n) : NULL;

  if (!adw_view_stack_page_get_visible (self->tables_page))
    return NULL;
  return n > 0 ? &tables[assay_switcher_get_selected (self->table_switcher)] : NULL;
}

static void
show_figure (AssayPages *self)
{
  const AssayFigure *figure = assay_pages_get_result_figure (self);

  assay_figure_view_set_figure (self->figure_view, figure);
  if (assay_pages_get_result_image (self) != NULL)
    assay_image_view_set_mode (self->image_view,
                               assay_switcher_get_selected (self->figure_switcher));
  gtk_stack_set_visible_child (self->views, figure == NULL && self->original != NULL
                                                ? GTK_WIDGET (self->image_view)
                                                : GTK_WIDGET (self->figure_view));
}

static void
figure_chosen_cb (AssayPages *self)
{
  show_figure (self);
  assay_pages_emit_shown (self);
}

static void
show_timings (AssayPages *self)
{
  const gboolean wanted = gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->timings_toggle));

  assay_figure_view_set_timings (self->figure_view, wanted ? self->result : NULL);
  assay_image_view_set_timings (self->image_view, wanted ? self->result : NULL);
}

static void
show_sized_table (AssayTableView *view, GtkWidget *label, const AssayTable *table)
{
  g_autofree char *size = table != NULL ? assay_table_describe_size (table) : NULL;

  assay_table_view_set_table (view, table);
  assay_label_show (label, size);
}

static void
show_table (AssayPages *self)
{
  const AssayNamedTable *named = assay_pages_get_result_table (self);

  show_sized_table (self->table_view, self->table_size, named != NULL ? named->table : NULL);

  g_autoptr (AssayColumn) rows =
      named != NULL
          ? assay_source_dup_row_numbers (assay_document_get_current (self->document), named)
          : NULL;

  assay_table_view_link (self->table_view, rows, NULL);

  /* What is new in it stands after all the columns of the input. */
  if (named != NULL && g_str_equal (named->name, "annotated"))
    assay_table_view_start_at_column (
        self->table_view,
        assay_table_get_n_columns (assay_input_get_table (
            assay_document_get_current (self->document)->result_order->inputs[0])));
  gtk_stack_set_visible_child_name (self->tables, named != NULL ? "content" : "empty");
}

static void
table_chosen_cb (AssayPages *self)
{
  show_table (self);
  assay_pages_emit_shown (self);
}

static void
list_titles (AssayPages *self)
{
  const char *const modes[ASSAY_N_IMAGE_MODES] = { _ ("Divider"), _ ("Side by Side"),
                                                   _ ("Changes") };
  const guint n_modes = count_modes (self);
  guint n_figures = 0, n_tables = 0;
  const AssayFigure *const *figures = assay_result_get_figures (self->result, &n_figures);
  const AssayNamedTable *tables = assay_result_get_tables (self->result, &n_tables);
  g_autofree const char **figure_titles = g_new0 (const char *, (gsize) n_modes + n_figures + 1);
  g_autofree const char **table_titles = g_new0 (const char *, (gsize) n_tables + 1);

  for (guint i = 0; i < n_modes; i++)
    figure_titles[i] = modes[i];
  for (guint i = 0; i < n_figures; i++)
    figure_titles[n_modes + i] = assay_figure_get_title (figures[i]);
  for (guint i = 0; i < n_tables; i++)
    table_titles[i] = tables[i].title;
  assay_switcher_set_titles (self->figure_switcher, figure_titles);
  assay_switcher_set_titles (self->table_switcher, table_titles);
}

/* A table with a row for the one image only repeats the values. */
static gboolean
has_long_table (const AssayResult *result)
{
  guint n = 0;
  const AssayNamedTable *tables = result != NULL ? assay_result_get_tables (result, &n) : NULL;

  for (guint i = 0; i < n; i++)
    if (assay_table_get_rows (tables[i].table) > 1)
      return TRUE;
  return FALSE;
}

static void
show_pages (AssayPages *self)
{
  const gboolean is_image = self->original != NULL, has_result = self->result != NULL;

  if (is_image && adw_view_stack_page_get_visible (self->data_page))
    adw_view_stack_set_visible_child_name (self->stack, "figures");
  adw_view_stack_page_set_visible (self->data_page, !is_image);
  adw_view_stack_page_set_visible (self->tables_page, !is_image || has_long_table (self->result));
  gtk_stack_set_visible_child_name (self->figures, has_result || is_image ? "content" : "empty");
  gtk_widget_set_visible (self->figure_bar, has_result);
  gtk_widget_set_visible (gtk_widget_get_parent (self->image_offers), !has_result);
}

static void
show_data (AssayPages *self, const AssaySource *source)
{
  const AssayPreview *preview = source != NULL ? source->preview : NULL;

  if (preview == self->preview)
    return;
  g_clear_pointer (&self->preview, assay_preview_unref);
  show_sized_table (self->data_view, self->data_size, preview != NULL ? preview->listed : NULL);
  if (preview == NULL)
    return;

  g_auto (GStrv) warnings = assay_preview_dup_warnings (preview);
  g_autoptr (AssayColumn) rows = assay_table_new_row_numbers (preview->listed);

  self->preview = assay_preview_ref (preview);
  assay_table_view_link (self->data_view, rows, preview->excluded);
  assay_remarks_show (self->data_warnings, ASSAY_REMARK_WARNING, (const char *const *) warnings,
                      g_strv_length (warnings), NULL);
}

static void
show_selection (AssayPages *self, const AssayRowSet *selection)
{
  assay_figure_view_set_selection (self->figure_view, selection);
  assay_table_view_set_selection (self->table_view, selection);
  assay_table_view_set_selection (self->data_view, selection);
}

static void
selected_cb (AssayPages *self, const AssayRowSet *rows, AssayRowsChange change)
{
  assay_document_select_rows (self->document, change, rows);
}

static void
changed_cb (AssayPages *self, AssayDocument *document)
{
  const AssaySource *source = assay_document_get_current (document);
  const AssayStack *original = source != NULL ? assay_input_get_stack (source->input) : NULL;
  const AssayResult *result = assay_document_get_result (document);
  const gboolean stale = assay_document_is_stale (document);

  show_data (self, source);
  show_selection (self, source != NULL ? source->selection : NULL);
  assay_figure_view_set_styles (self->figure_view, source != NULL ? source->styles : NULL);
  assay_widget_set_class (GTK_WIDGET (self->figure_view), "stale", stale);
  assay_widget_set_class (GTK_WIDGET (self->image_view), "stale", stale);
  assay_widget_set_class (GTK_WIDGET (self->table_view), "stale", stale);

  /* A result goes with the image that it was made from, even if the file has been read again. */
  if (source != NULL && result != NULL)
    original = assay_input_get_stack (source->result_order->inputs[0]);
  if (result == self->result && original == self->original)
    return;

  g_clear_pointer (&self->result, assay_result_unref);
  g_clear_pointer (&self->original, assay_stack_unref);
  if (original != NULL)
    self->original = assay_stack_ref (original);
  if (result != NULL)
    {
      self->result = assay_result_ref (result);
      list_titles (self);
    }
  assay_image_view_set_images (self->image_view, original, get_main_image (self));
  show_pages (self);
  show_figure (self);
  show_timings (self);
  show_table (self);
}

/* Data with no run has nothing on the pages of results. The keyboard follows, or it would fall to
 * whatever comes next, such as another source's run. */
static void
follow_source_cb (AssayPages *self, AssayDocument *document)
{
  const AssaySource *source = assay_document_get_current (document);

  if (source == self->source)
    return;
  self->source = source;
  if (source == NULL || assay_document_get_current_run (document) != NULL
      || g_strv_contains ((const char *const[]){ "data", "plot", NULL },
                          adw_view_stack_get_visible_child_name (self->stack)))
    return;
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    assay_pages_show (self, "figures");
  else
    adw_view_stack_set_visible_child_name (self->stack, "figures");
}

static void
setup_changed_cb (AssayPages *self, AssayDocument *document)
{
  const AssaySource *source = assay_document_get_current (document);

  if (source != NULL && assay_source_is_image (source))
    assay_remarks_show_input_warnings (self->image_warnings, source->input);
}

static void
offer_for_images (AssayPages *self, const AssayPlugin *plugin)
{
  /* Translators: the title of an analysis. */
  g_autofree char *label =
      g_strdup_printf (_ ("Run %s"), assay_plugin_translate (plugin, plugin->title));
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", label, "name", plugin->name, "tooltip-text",
                    assay_plugin_translate (plugin, plugin->summary), NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", plugin->name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.analyse");
  gtk_box_append (GTK_BOX (self->image_offers), button);
}

void
assay_pages_bind_source (AssayPages *self, AssayDocument *document)
{
  guint n = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  for (guint i = 0; i < n; i++)
    if (plugins[i]->takes_images)
      offer_for_images (self, plugins[i]);
  g_signal_connect_swapped (self->figure_switcher, "changed", G_CALLBACK (figure_chosen_cb), self);
  g_signal_connect_swapped (self->table_switcher, "changed", G_CALLBACK (table_chosen_cb), self);
  g_signal_connect_swapped (self->timings_toggle, "toggled", G_CALLBACK (show_timings), self);
  g_signal_connect_swapped (self->figure_view, "selected", G_CALLBACK (selected_cb), self);
  g_signal_connect_swapped (self->table_view, "selected", G_CALLBACK (selected_cb), self);
  g_signal_connect_swapped (self->data_view, "selected", G_CALLBACK (selected_cb), self);
  self->document = document;
  assay_offers_bind (self->offers, document);
  assay_document_watch (document, self, G_CALLBACK (setup_changed_cb), G_CALLBACK (changed_cb));
  assay_document_watch (document, self, NULL, G_CALLBACK (follow_source_cb));
}

void
assay_pages_show_table (AssayPages *self, const char *name)
{
  guint n = 0;
  const AssayNamedTable *tables =
      self->result != NULL ? assay_result_get_tables (self->result, &n) : NULL;

  for (guint i = 0; i < n; i++)
    if (g_str_equal (tables[i].name, name))
      {
        assay_switcher_select (self->table_switcher, i);
        assay_pages_show (self, "tables");
      }
}

void
assay_pages_find_selected (AssayPages *self, gboolean forwards)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self->table_view))
      && assay_table_view_find_selected (self->table_view, forwards))
    return;
  assay_pages_show (self, "data");
  assay_table_view_find_selected (self->data_view, forwards);
}
