#include "compare-page.h"

#include <glib/gi18n-lib.h>

#include "model/comparison.h"
#include "parts.h"
#include "remarks.h"
#include "switcher.h"
#include "table-view.h"

/* More of the table than this takes room from the figure only if the user drags it open. */
#define MOST_ROWS_SHOWN 4
#define ROW_HEIGHT 24

struct _AssayComparePage
{
  AdwBin parent_instance;

  AssayDocument *document;
  AssayPages *pages;
  AdwViewStackPage *page;

  char *content_key;     /* Of the runs that the following are of. */
  AssayTable *table;     /* Or NULL. */
  AssayResult *overlays; /* Or NULL. */
  GCancellable *overlaying;

  GtkStack *stack;
  GtkWidget *figures, *table_window;
  AssayFigureView *figure_view;
  AssaySwitcher *switcher;
  AssayRemarks *notes;
  AssayTableView *table_view;
};

G_DEFINE_FINAL_TYPE (AssayComparePage, assay_compare_page, ADW_TYPE_BIN)

static const AssayFigure *const *
get_figures (AssayComparePage *self, guint *n)
{
  *n = 0;
  return self->overlays != NULL ? assay_result_get_figures (self->overlays, n) : NULL;
}

static void
show_content (AssayComparePage *self)
{
  guint n = 0;
  const AssayFigure *const *figures = get_figures (self, &n);
  const AssayNamedTable table = { "comparison", _ ("Comparison"), self->table };

  assay_pages_set_content (self->pages, "compare",
                           n > 0 ? figures[assay_switcher_get_selected (self->switcher)] : NULL,
                           self->table != NULL ? &table : NULL);
}

/* Says why a run has no part in the figures. */
static void
show_notes (AssayComparePage *self)
{
  g_autoptr (GPtrArray) pinned = assay_document_list_pinned (self->document);
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  const gboolean busy = assay_document_get_run_progress (self->document) != NULL;
  guint n_figures = 0, n_notes = 0, lacking = 0;
  const char *const *own =
      self->overlays != NULL ? assay_result_get_notes (self->overlays, &n_notes) : NULL;

  get_figures (self, &n_figures);
  for (guint i = 0; i < n_notes; i++)
    g_ptr_array_add (notes, g_strdup (own[i]));
  for (guint i = 0; i < pinned->len; i++)
    lacking += ((const AssayRun *) pinned->pdata[i])->result == NULL;

  if (lacking > 0 && busy)
    g_ptr_array_add (notes,
                     g_strdup_printf (ngettext ("%u run is being computed again.",
                                                "%u runs are being computed again.", lacking),
                                      lacking));
  else if (lacking > 0)
    g_ptr_array_add (
        notes, g_strdup_printf (ngettext ("%u run is only in the table: its figures are gone.",
                                          "%u runs are only in the table: their figures are gone.",
                                          lacking),
                                lacking));
  else if (self->overlays != NULL && n_figures == 0)
    g_ptr_array_add (notes, g_strdup (_ ("These runs have no figure in common.")));
  assay_remarks_show (self->notes, ASSAY_REMARK_NOTE, (const char *const *) notes->pdata,
                      notes->len, NULL);
}

static void
overlaid_cb (GObject *object, GAsyncResult *outcome, gpointer data)
{
  AssayResult *overlays = assay_runs_overlay_finish (outcome);

  /* It was cancelled, as it is when the page is gone. */
  if (overlays == NULL)
    return;

  AssayComparePage *self = data;
  guint n = 0;

  g_clear_object (&self->overlaying);
  g_clear_pointer (&self->overlays, assay_result_unref);
  self->overlays = overlays;

  const AssayFigure *const *figures = get_figures (self, &n);
  g_autofree const char **titles = g_new0 (const char *, (gsize) n + 1);

  for (guint i = 0; i < n; i++)
    titles[i] = assay_figure_get_title (figures[i]);
  assay_switcher_set_titles (self->switcher, titles);
  gtk_widget_set_visible (self->figures, n > 0);
  gtk_widget_remove_css_class (GTK_WIDGET (self->figure_view), "stale");
  show_notes (self);
  show_content (self);
}

static void
stop_overlaying (AssayComparePage *self)
{
  g_cancellable_cancel (self->overlaying);
  g_clear_object (&self->overlaying);
}

static char *
make_content_key (const GPtrArray *pinned)
{
  GString *key = g_string_new (NULL);

  for (guint i = 0; i < pinned->len; i++)
    {
      const AssayRun *run = g_ptr_array_index (pinned, i);

      g_string_append_printf (key, "%u %p %p %s\n", run->number, (gpointer) run->result,
                              (gpointer) run->digest, run->name != NULL ? run->name : "");
    }
  return g_string_free (key, FALSE);
}

static void
compare (AssayComparePage *self, const GPtrArray *pinned)
{
  const AssayRun *const *runs = (const AssayRun *const *) pinned->pdata;

  self->table = assay_runs_tabulate (runs, pinned->len);
  gtk_widget_set_size_request (self->table_window, -1,
                               (int) (MIN (pinned->len, MOST_ROWS_SHOWN) + 2) * ROW_HEIGHT);
  gtk_widget_add_css_class (GTK_WIDGET (self->figure_view), "stale");
  self->overlaying = g_cancellable_new ();
  assay_runs_overlay_async (runs, pinned->len, self->overlaying, overlaid_cb, self);
}

/* Out of sight, the page computes nothing, and lets go of what is out of date. */
static void
changed_cb (AssayComparePage *self)
{
  g_autoptr (GPtrArray) pinned = assay_document_list_pinned (self->document);
  g_autofree char *key = make_content_key (pinned);

  if (pinned->len == 0 && gtk_widget_get_mapped (GTK_WIDGET (self)))
    assay_pages_show (self->pages, "figures");
  adw_view_stack_page_set_visible (self->page, pinned->len > 0);
  gtk_stack_set_visible_child_name (self->stack, pinned->len > 1 ? "content" : "hint");
  assay_figure_view_set_styles (self->figure_view,
                                assay_document_get_overlay_styles (self->document));

  const gboolean wanted = pinned->len > 1 && gtk_widget_get_mapped (GTK_WIDGET (self));

  if (self->content_key != NULL ? !g_str_equal (key, self->content_key) : wanted)
    {
      stop_overlaying (self);
      g_clear_pointer (&self->content_key, g_free);
      g_clear_pointer (&self->table, assay_table_unref);
      if (wanted)
        {
          self->content_key = g_steal_pointer (&key);
          compare (self, pinned);
        }
      else
        g_clear_pointer (&self->overlays, assay_result_unref);
      assay_table_view_set_table (self->table_view, self->table);
      show_content (self);
    }
  if (wanted)
    show_notes (self);
}

static void
map_cb (AssayComparePage *self)
{
  assay_document_set_comparing (self->document, TRUE);
}

static void
unmap_cb (AssayComparePage *self)
{
  assay_document_set_comparing (self->document, FALSE);
}

static void
assay_compare_page_dispose (GObject *object)
{
  AssayComparePage *self = ASSAY_COMPARE_PAGE (object);

  stop_overlaying (self);
  g_clear_pointer (&self->content_key, g_free);
  g_clear_pointer (&self->table, assay_table_unref);
  g_clear_pointer (&self->overlays, assay_result_unref);
  G_OBJECT_CLASS (assay_compare_page_parent_class)->dispose (object);
}

static void
assay_compare_page_class_init (AssayComparePageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = assay_compare_page_dispose;
  g_type_ensure (ASSAY_TYPE_FIGURE_VIEW);
  g_type_ensure (ASSAY_TYPE_REMARKS);
  g_type_ensure (ASSAY_TYPE_SWITCHER);
  g_type_ensure (ASSAY_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("compare-page"));
  gtk_widget_class_bind_template_child (widget_class, AssayComparePage, stack);
  gtk_widget_class_bind_template_child (widget_class, AssayComparePage, figures);
  gtk_widget_class_bind_template_child (widget_class, AssayComparePage, figure_view);
  gtk_widget_class_bind_template_child (widget_class, AssayComparePage, switcher);
  gtk_widget_class_bind_template_child (widget_class, AssayComparePage, notes);
  gtk_widget_class_bind_template_child (widget_class, AssayComparePage, table_window);
  gtk_widget_class_bind_template_child (widget_class, AssayComparePage, table_view);
  gtk_widget_class_bind_template_callback (widget_class, show_content);
  gtk_widget_class_bind_template_callback (widget_class, map_cb);
  gtk_widget_class_bind_template_callback (widget_class, unmap_cb);
}

static void
assay_compare_page_init (AssayComparePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
assay_compare_page_add (AssayPages *pages, AssayDocument *document)
{
  AssayComparePage *self = g_object_new (ASSAY_TYPE_COMPARE_PAGE, NULL);

  self->document = document;
  self->pages = pages;
  self->page = assay_pages_add (pages, "compare", C_ ("page", "Compare"), "view-pin-symbolic",
                                GTK_WIDGET (self), self->figure_view);
  assay_pages_set_switcher (pages, "compare", self->switcher);
  assay_document_watch (document, self, NULL, G_CALLBACK (changed_cb));
  changed_cb (self);
}
