#include "pages.h"

#include "offers.h"
#include "parts.h"
#include "remarks.h"
#include "switcher.h"
#include "table-view.h"

struct _AssayPages
{
  AdwBin parent_instance;

  AssayResult *result; /* The one on show. */

  AdwViewStack *stack;
  GtkStack *figures, *tables; /* Each with the children "empty" and "content". */
  AssayOffers *offers;
  AssaySwitcher *figure_switcher, *table_switcher;
  AssayFigureView *figure_view;
  AssayTableView *table_view, *data_view;
  GtkWidget *timings_toggle, *table_size, *data_size;
  AssayRemarks *data_warnings;
};

G_DEFINE_FINAL_TYPE (AssayPages, assay_pages, ADW_TYPE_BIN)

const AssayFigure *
assay_pages_get_figure (AssayPages *self)
{
  guint n = 0;
  const AssayFigure *const *figures =
      self->result != NULL ? assay_result_get_figures (self->result, &n) : NULL;

  return n > 0 ? figures[assay_switcher_get_selected (self->figure_switcher)] : NULL;
}

const AssayNamedTable *
assay_pages_get_table (AssayPages *self)
{
  guint n = 0;
  const AssayNamedTable *tables =
      self->result != NULL ? assay_result_get_tables (self->result, &n) : NULL;

  return n > 0 ? &tables[assay_switcher_get_selected (self->table_switcher)] : NULL;
}

static void
show_figure (AssayPages *self)
{
  assay_figure_view_set_figure (self->figure_view, assay_pages_get_figure (self));
}

static void
show_timings (AssayPages *self)
{
  const gboolean wanted = gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->timings_toggle));

  assay_figure_view_set_timings (self->figure_view, wanted ? self->result : NULL);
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
  const AssayNamedTable *named = assay_pages_get_table (self);

  show_sized_table (self->table_view, self->table_size, named != NULL ? named->table : NULL);
  gtk_stack_set_visible_child_name (self->tables, named != NULL ? "content" : "empty");
}

static void
list_titles (AssayPages *self)
{
  guint n_figures = 0, n_tables = 0;
  const AssayFigure *const *figures = assay_result_get_figures (self->result, &n_figures);
  const AssayNamedTable *tables = assay_result_get_tables (self->result, &n_tables);
  g_autofree const char **figure_titles = g_new0 (const char *, (gsize) n_figures + 1);
  g_autofree const char **table_titles = g_new0 (const char *, (gsize) n_tables + 1);

  for (guint i = 0; i < n_figures; i++)
    figure_titles[i] = assay_figure_get_title (figures[i]);
  for (guint i = 0; i < n_tables; i++)
    table_titles[i] = tables[i].title;
  assay_switcher_set_titles (self->figure_switcher, figure_titles);
  assay_switcher_set_titles (self->table_switcher, table_titles);
}

static void
changed_cb (AssayPages *self, AssayDocument *document)
{
  const AssayResult *result = assay_document_get_result (document);
  const gboolean stale = assay_document_is_stale (document);

  assay_widget_set_class (GTK_WIDGET (self->figure_view), "stale", stale);
  assay_widget_set_class (GTK_WIDGET (self->table_view), "stale", stale);
  if (result == self->result)
    return;

  g_clear_pointer (&self->result, assay_result_unref);
  if (result != NULL)
    {
      self->result = assay_result_ref (result);
      list_titles (self);
    }
  show_figure (self);
  show_timings (self);
  show_table (self);
  gtk_stack_set_visible_child_name (self->figures, result != NULL ? "content" : "empty");
}

static void
setup_changed_cb (AssayPages *self, AssayDocument *document)
{
  const AssaySource *source = assay_document_get_current (document);

  show_sized_table (self->data_view, self->data_size,
                    source != NULL ? assay_input_get_table (source->input) : NULL);
  if (source != NULL)
    assay_remarks_show_input_warnings (self->data_warnings, source->input);
}

static void
assay_pages_finalize (GObject *object)
{
  g_clear_pointer (&ASSAY_PAGES (object)->result, assay_result_unref);
  G_OBJECT_CLASS (assay_pages_parent_class)->finalize (object);
}

static void
assay_pages_class_init (AssayPagesClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = assay_pages_finalize;

  g_type_ensure (ASSAY_TYPE_FIGURE_VIEW);
  g_type_ensure (ASSAY_TYPE_OFFERS);
  g_type_ensure (ASSAY_TYPE_REMARKS);
  g_type_ensure (ASSAY_TYPE_SWITCHER);
  g_type_ensure (ASSAY_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("pages"));
  gtk_widget_class_bind_template_child (widget_class, AssayPages, stack);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, figures);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, tables);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, offers);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, figure_switcher);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, table_switcher);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, figure_view);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, table_view);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, data_view);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, timings_toggle);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, table_size);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, data_size);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, data_warnings);
  gtk_widget_class_bind_template_callback (widget_class, show_figure);
  gtk_widget_class_bind_template_callback (widget_class, show_timings);
  gtk_widget_class_bind_template_callback (widget_class, show_table);
}

static void
assay_pages_init (AssayPages *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
assay_pages_bind (AssayPages *self, AssayDocument *document)
{
  assay_offers_bind (self->offers, document);
  assay_document_watch (document, self, G_CALLBACK (setup_changed_cb), G_CALLBACK (changed_cb));
}

AdwViewStack *
assay_pages_get_stack (AssayPages *self)
{
  return self->stack;
}

GtkWidget *
assay_pages_get_timings_toggle (AssayPages *self)
{
  return self->timings_toggle;
}

void
assay_pages_show (AssayPages *self, const char *name)
{
  GtkWidget *views[] = { GTK_WIDGET (self->figure_view), GTK_WIDGET (self->table_view),
                         GTK_WIDGET (self->data_view) };

  adw_view_stack_set_visible_child_name (self->stack, name);
  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    if (gtk_widget_get_mapped (views[i]))
      gtk_widget_grab_focus (views[i]);
}

void
assay_pages_step (AssayPages *self, int steps)
{
  const GtkWidget *page = adw_view_stack_get_visible_child (self->stack);

  if (page == GTK_WIDGET (self->figures))
    assay_switcher_step (self->figure_switcher, steps);
  else if (page == GTK_WIDGET (self->tables))
    assay_switcher_step (self->table_switcher, steps);
}

AssayViewport *
assay_pages_dup_viewport (AssayPages *self)
{
  return assay_figure_view_dup_viewport (self->figure_view);
}
