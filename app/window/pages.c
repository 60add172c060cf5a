/* The frame of the pages, and the pages that other parts add. */
#include "pages-private.h"

#include "parts.h"

typedef struct
{
  GtkWidget *child;
  AssayFigureView *view;
  AssayFigure *figure;
  AssayNamedTable table;   /* Its own copy. */
  AssaySwitcher *switcher; /* Or NULL. */
} AddedPage;

G_DEFINE_FINAL_TYPE (AssayPages, assay_pages, ADW_TYPE_BIN)

static guint shown_signal;

static void
clear_content (AddedPage *page)
{
  g_clear_pointer (&page->figure, assay_figure_unref);
  g_clear_pointer (&page->table.table, assay_table_unref);
  g_free ((char *) page->table.name);
  g_free ((char *) page->table.title);
  page->table = (AssayNamedTable){ 0 };
}

static void
free_added (gpointer page)
{
  clear_content (page);
  g_free (page);
}

static AddedPage *
find_added (AssayPages *self, const GtkWidget *child)
{
  for (guint i = 0; i < self->added->len; i++)
    if (((AddedPage *) self->added->pdata[i])->child == child)
      return self->added->pdata[i];
  return NULL;
}

static const AddedPage *
get_added_on_show (AssayPages *self)
{
  return find_added (self, adw_view_stack_get_visible_child (self->stack));
}

void
assay_pages_emit_shown (AssayPages *self)
{
  g_signal_emit (self, shown_signal, 0);
}

/* A stack passes the keyboard on to just any widget of its new child. */
static void
keep_focus_cb (AssayPages *self, GParamSpec *property, GtkWidget *stack)
{
  if (gtk_widget_get_focus_child (stack) != NULL)
    assay_pages_focus (self);
}

static void
page_turned_cb (AssayPages *self)
{
  assay_shaping_bar_set_expanded (
      self->shaping_bar,
      g_strcmp0 (adw_view_stack_get_visible_child_name (self->stack), "data") == 0);
  assay_pages_emit_shown (self);
}

static void
assay_pages_finalize (GObject *object)
{
  g_clear_pointer (&ASSAY_PAGES (object)->result, assay_result_unref);
  g_clear_pointer (&ASSAY_PAGES (object)->original, assay_stack_unref);
  g_clear_pointer (&ASSAY_PAGES (object)->preview, assay_preview_unref);
  g_ptr_array_unref (ASSAY_PAGES (object)->added);
  G_OBJECT_CLASS (assay_pages_parent_class)->finalize (object);
}

static void
assay_pages_class_init (AssayPagesClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = assay_pages_finalize;
  shown_signal = g_signal_new ("shown", ASSAY_TYPE_PAGES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);

  g_type_ensure (ASSAY_TYPE_FIGURE_VIEW);
  g_type_ensure (ASSAY_TYPE_IMAGE_VIEW);
  g_type_ensure (ASSAY_TYPE_OFFERS);
  g_type_ensure (ASSAY_TYPE_REMARKS);
  g_type_ensure (ASSAY_TYPE_SHAPING_BAR);
  g_type_ensure (ASSAY_TYPE_SWITCHER);
  g_type_ensure (ASSAY_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("pages"));
  gtk_widget_class_bind_template_child (widget_class, AssayPages, stack);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, shaping_bar);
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
  gtk_widget_class_bind_template_child (widget_class, AssayPages, views);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, tables_page);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, data_page);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, image_view);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, figure_bar);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, image_offers);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, image_warnings);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, figures_buttons);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, tables_buttons);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, data_buttons);
  gtk_widget_class_bind_template_child (widget_class, AssayPages, foot);
}

static void
assay_pages_init (AssayPages *self)
{
  self->added = g_ptr_array_new_with_free_func (free_added);
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
assay_pages_bind (AssayPages *self, AssayDocument *document)
{
  gpointer stacks[] = { self->stack, self->figures, self->tables };

  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    g_signal_connect_object (stacks[i], "notify::visible-child", G_CALLBACK (keep_focus_cb), self,
                             G_CONNECT_SWAPPED);
  assay_shaping_bar_bind (self->shaping_bar, document);
  g_signal_connect_object (self->stack, "notify::visible-child", G_CALLBACK (page_turned_cb), self,
                           G_CONNECT_SWAPPED);
  assay_pages_bind_source (self, document);
}

AdwViewStack *
assay_pages_get_stack (AssayPages *self)
{
  return self->stack;
}

gboolean
assay_pages_has_several (AssayPages *self)
{
  for (guint i = 0; i < self->added->len; i++)
    if (adw_view_stack_page_get_visible (
            adw_view_stack_get_page (self->stack, ((AddedPage *) self->added->pdata[i])->child)))
      return TRUE;
  return adw_view_stack_page_get_visible (self->tables_page);
}

AssayShapingBar *
assay_pages_get_shaping_bar (AssayPages *self)
{
  return self->shaping_bar;
}

GtkWidget *
assay_pages_get_timings_toggle (AssayPages *self)
{
  return self->timings_toggle;
}

void
assay_pages_focus (AssayPages *self)
{
  const AddedPage *added = get_added_on_show (self);
  gpointer views[] = { self->figure_view, self->table_view, self->data_view, self->image_view,
                       added != NULL ? added->view : NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    if (views[i] != NULL && gtk_widget_get_mapped (views[i]) && gtk_widget_grab_focus (views[i]))
      return;
  if (!assay_offers_focus (self->offers))
    gtk_widget_child_focus (adw_view_stack_get_visible_child (self->stack), GTK_DIR_TAB_FORWARD);
}

void
assay_pages_show (AssayPages *self, const char *name)
{
  GtkWidget *page = adw_view_stack_get_child_by_name (self->stack, name);

  if (page == NULL
      || !adw_view_stack_page_get_visible (adw_view_stack_get_page (self->stack, page)))
    return;
  adw_view_stack_set_visible_child_name (self->stack, name);
  assay_pages_focus (self);
}

AdwViewStackPage *
assay_pages_add (AssayPages *self, const char *name, const char *title, const char *icon,
                 GtkWidget *child, AssayFigureView *view)
{
  AddedPage *page = g_new0 (AddedPage, 1);

  *page = (AddedPage){ .child = child, .view = view };
  g_ptr_array_add (self->added, page);
  return adw_view_stack_add_titled_with_icon (self->stack, child, name, title, icon);
}

void
assay_pages_set_content (AssayPages *self, const char *name, const AssayFigure *figure,
                         const AssayNamedTable *table)
{
  AddedPage *page = find_added (self, adw_view_stack_get_child_by_name (self->stack, name));

  g_return_if_fail (page != NULL && (figure == NULL || page->view != NULL));

  AddedPage old = *page;

  page->figure = figure != NULL ? assay_figure_ref (figure) : NULL;
  page->table = (AssayNamedTable){ 0 };
  if (table != NULL)
    {
      page->table = *table;
      page->table.name = g_strdup (table->name);
      page->table.title = g_strdup (table->title);
      page->table.table = assay_table_ref (table->table);
    }
  if (figure != old.figure)
    assay_figure_view_set_figure (page->view, figure);
  clear_content (&old);
  assay_pages_emit_shown (self);
}

void
assay_pages_set_switcher (AssayPages *self, const char *name, AssaySwitcher *switcher)
{
  find_added (self, adw_view_stack_get_child_by_name (self->stack, name))->switcher = switcher;
}

void
assay_pages_step (AssayPages *self, int steps)
{
  const GtkWidget *page = adw_view_stack_get_visible_child (self->stack);
  const AddedPage *added = get_added_on_show (self);

  if (added != NULL && added->switcher != NULL)
    assay_switcher_step (added->switcher, steps);
  else if (self->result != NULL && page == GTK_WIDGET (self->figures))
    assay_switcher_step (self->figure_switcher, steps);
  else if (self->result != NULL && page == GTK_WIDGET (self->tables))
    assay_switcher_step (self->table_switcher, steps);
}

void
assay_pages_add_button (AssayPages *self, const char *name, GtkWidget *button)
{
  gtk_box_append (g_str_equal (name, "figures")  ? self->figures_buttons
                  : g_str_equal (name, "tables") ? self->tables_buttons
                                                 : self->data_buttons,
                  button);
}

void
assay_pages_add_foot (AssayPages *self, GtkWidget *bar)
{
  gtk_box_append (self->foot, bar);
}

const AssayFigure *
assay_pages_get_figure (AssayPages *self)
{
  const AddedPage *added = get_added_on_show (self);

  return added != NULL ? added->figure : assay_pages_get_result_figure (self);
}

const AssayNamedImage *
assay_pages_get_image (AssayPages *self)
{
  return get_added_on_show (self) != NULL ? NULL : assay_pages_get_result_image (self);
}

const AssayNamedTable *
assay_pages_get_table (AssayPages *self)
{
  const AddedPage *added = get_added_on_show (self);

  if (added == NULL)
    return assay_pages_get_result_table (self);
  return added->table.table != NULL ? &added->table : NULL;
}

AssayFigureView *
assay_pages_get_figure_view (AssayPages *self)
{
  const AddedPage *added = get_added_on_show (self);

  return added != NULL && added->view != NULL ? added->view : self->figure_view;
}

AssayViewport *
assay_pages_dup_viewport (AssayPages *self)
{
  return assay_figure_view_dup_viewport (assay_pages_get_figure_view (self));
}
