/* What can be done with the selected rows. */
#include "model/selection.h"
#include "selection/plot-page.h"
#include "selection/selection-bar.h"
#include "window-private.h"

static void
cut_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const char *name = g_action_get_name (G_ACTION (action));

  assay_document_cut_selection (ASSAY_WINDOW (window)->document,
                                g_str_equal (name, "exclude-selection") ? ASSAY_CUT_EXCLUDE
                                : g_str_equal (name, "keep-selection")  ? ASSAY_CUT_KEEP_ONLY
                                                                        : ASSAY_CUT_INCLUDE);
}

static void
clear_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_document_select_rows (ASSAY_WINDOW (window)->document, ASSAY_ROWS_REPLACE, NULL);
}

static void
find_cb (GSimpleAction *action, GVariant *direction, gpointer window)
{
  assay_pages_find_selected (ASSAY_WINDOW (window)->pages, g_variant_get_int32 (direction) > 0);
}

static void
update_actions (AssayWindow *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  const gsize count = source != NULL ? assay_row_set_count (source->selection) : 0;
  const gsize excluded = count > 0 ? assay_source_count_selected_excluded (source) : 0;

  assay_window_enable (self, "exclude-selection", count > excluded);
  assay_window_enable (self, "include-selection", excluded > 0);
  assay_window_enable (self, "keep-selection", count > 0);
  assay_window_enable (self, "clear-selection", count > 0);
  assay_window_enable (self, "find-selected", count > 0);
}

void
assay_window_init_selection (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "exclude-selection", cut_cb },   { "keep-selection", cut_cb },
    { "include-selection", cut_cb },   { "clear-selection", clear_cb },
    { "find-selected", find_cb, "i" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  assay_plot_page_add (self->pages, self->document);
  assay_pages_add_foot (self->pages, assay_selection_bar_new (self->document));
  assay_document_watch (self->document, self, NULL, G_CALLBACK (update_actions));
  update_actions (self);
}
