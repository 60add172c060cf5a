/* The page on show, and the figure or table on it: noted for saving, and turned to on opening. */
#include "project-private.h"

static const char *
get_page (AssayWindow *self)
{
  return adw_view_stack_get_visible_child_name (assay_pages_get_stack (self->pages));
}

/* The name of the figure or table, or NULL. */
static const char *
get_item (AssayWindow *self)
{
  const AssayFigure *figure = assay_pages_get_figure (self->pages);
  const AssayNamedTable *table = assay_pages_get_table (self->pages);

  if (g_strcmp0 (get_page (self), "tables") == 0)
    return table != NULL ? table->name : NULL;
  return figure != NULL ? assay_figure_get_name (figure) : NULL;
}

void
assay_window_note_view (AssayWindow *self)
{
  AssayProjectPart *part = self->project;

  if (part == NULL || part->wanted_view != NULL)
    return;
  assay_keeper_set_view (part->keeper, "page", get_page (self));
  assay_keeper_set_view (part->keeper, "item", get_item (self));
}

/* Steps go round, so one that is not there leaves things as they were. */
static void
step_to (AssayWindow *self, const char *item)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  while (item != NULL && get_item (self) != NULL && !g_str_equal (get_item (self), item)
         && g_hash_table_add (seen, g_strdup (get_item (self))))
    assay_pages_step (self->pages, 1);
}

/* Most pages are there only once the result has been computed again. */
static void
keeper_changed_cb (AssayWindow *self)
{
  AssayProjectPart *part = self->project;

  if (part->wanted_view == NULL || assay_keeper_is_blank (part->keeper)
      || assay_keeper_get_progress (part->keeper) != NULL
      || assay_document_get_current (self->document) == NULL
      || assay_document_get_run_progress (self->document) != NULL)
    return;

  g_autoptr (AssaySettings) view = g_steal_pointer (&part->wanted_view);
  const char *page = assay_settings_get (view, "page");
  AdwViewStack *stack = assay_pages_get_stack (self->pages);
  GtkWidget *child = page != NULL ? adw_view_stack_get_child_by_name (stack, page) : NULL;

  if (child == NULL || !adw_view_stack_page_get_visible (adw_view_stack_get_page (stack, child)))
    return;
  adw_view_stack_set_visible_child (stack, child);
  step_to (self, assay_settings_get (view, "item"));
}

void
assay_window_want_view (AssayWindow *self, const AssaySettings *view)
{
  g_clear_pointer (&self->project->wanted_view, assay_settings_free);
  self->project->wanted_view = assay_settings_copy (view);
}

void
assay_window_init_view (AssayWindow *self)
{
  g_signal_connect_swapped (self->project->keeper, "changed", G_CALLBACK (keeper_changed_cb), self);
  g_signal_connect_object (self->pages, "shown", G_CALLBACK (assay_window_note_view), self,
                           G_CONNECT_SWAPPED);
}
