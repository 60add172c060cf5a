#include <glib/gi18n-lib.h>

#include "engine/registry.h"
#include "export/delivery.h"
#include "model/runs.h"
#include "offers.h"
#include "option-words.h"
#include "parts.h"
#include "project/project.h"
#include "window-private.h"

G_DEFINE_FINAL_TYPE (AssayWindow, assay_window, ADW_TYPE_APPLICATION_WINDOW)

static void
toast_dismissed_cb (AssayWindow *self)
{
  self->toast = NULL;
}

void
assay_window_toast (AssayWindow *self, const char *text)
{
  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
  if (text == NULL)
    return;

  g_autofree char *markup = g_markup_escape_text (text, -1);

  self->toast = adw_toast_new (markup);
  adw_toast_set_timeout (self->toast, 3);
  g_signal_connect_object (self->toast, "dismissed", G_CALLBACK (toast_dismissed_cb), self,
                           G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

void
assay_window_dismiss_failure (AssayWindow *self)
{
  const AssayProblem *problem = assay_document_get_problem (self->document);

  if (problem != NULL && !problem->of_run && problem->origin == NULL)
    assay_document_report (self->document, NULL);
}

static const AssayPlugin *
get_plugin (AssayWindow *self)
{
  return assay_document_can_run (self->document)
             ? assay_document_get_current (self->document)->chosen->plugin
             : NULL;
}

static void
setup_changed_cb (AssayWindow *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  const char *name = source != NULL ? "workbench" : "welcome";

  adw_window_title_set_title (self->title, source != NULL ? source->title : _ ("Assay"));

  /* The stack would hand the keyboard to the first control, and not to the pages. */
  if (source != NULL && !g_str_equal (gtk_stack_get_visible_child_name (self->content), name))
    gtk_window_set_focus (GTK_WINDOW (self), NULL);
  gtk_stack_set_visible_child_name (self->content, name);
  gtk_widget_set_visible (self->workbench_buttons, source != NULL);
  self->is_setup_new = TRUE;
}

static void
show_problem (AssayWindow *self)
{
  const AssayProblem *problem = assay_document_get_problem (self->document);

  gtk_widget_set_visible (self->banner, problem != NULL);
  if (problem == NULL)
    return;

  g_autofree char *words = assay_message_reword (problem->message, get_plugin (self));

  assay_widget_set_class (self->banner, "note", problem->is_note);
  gtk_image_set_from_icon_name (GTK_IMAGE (gtk_widget_get_first_child (self->banner)),
                                problem->is_note ? "dialog-warning-symbolic"
                                                 : "dialog-error-symbolic");
  if (!g_str_equal (words, gtk_label_get_text (GTK_LABEL (self->banner_text))))
    gtk_label_set_text (GTK_LABEL (self->banner_text), words);

  gtk_widget_set_visible (
      self->banner_button,
      problem->origin != NULL
          || (problem->of_run
              && assay_message_find_option (problem->message, assay_input_get_options ())));
}

static void
show_results (AssayWindow *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  const AssayResult *result = assay_document_get_result (self->document);
  guint n_runs = 0;

  assay_results_panel_set_result (self->results, result,
                                  result != NULL ? source->result_order->plugin : NULL);
  assay_results_panel_set_stale (self->results, assay_document_is_stale (self->document));
  assay_document_get_runs (self->document, &n_runs);
  gtk_widget_set_visible (GTK_WIDGET (self->results), result != NULL);
  gtk_widget_set_visible (self->results_side, (result != NULL || n_runs > 0)
                                                  && gtk_toggle_button_get_active (
                                                      GTK_TOGGLE_BUTTON (self->results_toggle)));
}

/* Whether the keyboard is nowhere, is in a part of the pages that has gone, or has nothing to do
 * where it is now that there is new data. */
static gboolean
is_keyboard_idle (AssayWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (focus == NULL)
    return TRUE;
  if (gtk_widget_get_native (focus) != GTK_NATIVE (self))
    return FALSE;
  if (gtk_widget_is_ancestor (focus, GTK_WIDGET (self->pages)) && !gtk_widget_get_mapped (focus))
    return TRUE;
  return self->is_setup_new
         && (!gtk_widget_is_ancestor (focus, gtk_stack_get_visible_child (self->content))
             || gtk_widget_get_ancestor (focus, ASSAY_TYPE_OFFERS) != NULL);
}

static void
changed_cb (AssayWindow *self)
{
  assay_progress_strip_follow (self->loading, assay_document_get_load_progress (self->document),
                               _ ("Opening…"));
  gtk_stack_set_visible_child_name (self->title_stack,
                                    assay_document_get_current (self->document) != NULL
                                            && assay_pages_has_several (self->pages)
                                        ? "switcher"
                                        : "title");
  show_problem (self);
  show_results (self);
  assay_window_update_actions (self);
  if (assay_document_get_current (self->document) != NULL && is_keyboard_idle (self))
    assay_pages_focus (self->pages);
  self->is_setup_new = FALSE;
}

static void
copied_cb (AssayWindow *self, const char *text)
{
  g_autofree char *message = g_strdup_printf (_ ("Copied %s"), text);

  assay_window_toast (self, message);
}

static void
cancel_loading_cb (AssayWindow *self)
{
  assay_document_cancel_loading (self->document);
}

static void
make_examples_menu (AssayWindow *self)
{
  guint n = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < n; i++)
    {
      g_autoptr (GMenu) section = g_menu_new ();

      for (const AssayExample *example = plugins[i]->examples;
           example != NULL && example->name != NULL; example++)
        {
          g_autoptr (GMenuItem) item =
              g_menu_item_new (assay_plugin_translate (plugins[i], example->title), NULL);

          g_menu_item_set_action_and_target (item, "win.example", "s", example->name);
          g_menu_append_item (section, item);
        }
      g_menu_append_section (menu, assay_plugin_translate (plugins[i], plugins[i]->title),
                             G_MENU_MODEL (section));
    }
  gtk_menu_button_set_menu_model (self->examples_button, n > 0 ? G_MENU_MODEL (menu) : NULL);
}

static void
cancel_work (AssayDocument *document)
{
  assay_document_cancel_loading (document);
  assay_document_cancel_run (document);
  assay_document_cancel_preview (document);
}

void
assay_window_leave (AssayWindow *self)
{
  assay_window_cancel_deliveries (self);
  cancel_work (self->document);
  assay_keeper_leave_draft (assay_window_get_keeper (self));
  gtk_window_destroy (GTK_WINDOW (self));
}

/* GTK would leave a dialog that is kept alive by its work with a pointer to the freed window. */
static void
close_dialogs (GtkWindow *self)
{
  g_autoptr (GList) toplevels = gtk_window_list_toplevels ();
  g_autolist (GtkWindow) windows = NULL;

  for (const GList *window = toplevels; window != NULL; window = window->next)
    if (gtk_window_get_transient_for (window->data) == self
        && gtk_window_get_destroy_with_parent (window->data))
      windows = g_list_prepend (windows, g_object_ref (window->data));
  for (const GList *window = windows; window != NULL; window = window->next)
    {
      gtk_window_set_transient_for (window->data, NULL);
      gtk_window_destroy (window->data);
    }
}

static void
assay_window_dispose (GObject *object)
{
  AssayWindow *self = ASSAY_WINDOW (object);

  assay_chooser_close (&self->chooser);
  close_dialogs (GTK_WINDOW (self));
  assay_window_clear_project (self);
  g_clear_slist (&self->deliveries, NULL);

  /* The document may outlive the panes, but its work ends with them. */
  if (self->document != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->document, self);
      cancel_work (self->document);
    }
  G_OBJECT_CLASS (assay_window_parent_class)->dispose (object);
  g_clear_object (&self->document);
}

static void
assay_window_class_init (AssayWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = assay_window_dispose;

  g_type_ensure (ASSAY_TYPE_PAGES);
  g_type_ensure (ASSAY_TYPE_PROGRESS_STRIP);
  g_type_ensure (ASSAY_TYPE_RESULTS_PANEL);
  g_type_ensure (ASSAY_TYPE_SIDEBAR);
  g_type_ensure (ASSAY_TYPE_WELCOME);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("window"));
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, header);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, title_stack);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, title);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, content);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, view_switcher);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, examples_button);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, notices);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, results_column);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, workbench_buttons);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, results_toggle);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, results_side);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, banner_text);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, banner_button);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, loading);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, AssayWindow, results);
  gtk_widget_class_bind_template_callback (widget_class, show_results);
  gtk_widget_class_bind_template_callback (widget_class, copied_cb);
  gtk_widget_class_bind_template_callback (widget_class, assay_window_update_actions);
  gtk_widget_class_bind_template_callback (widget_class, cancel_loading_cb);
}

static void
assay_window_init (AssayWindow *self)
{
  self->document = assay_document_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_view_switcher_set_stack (self->view_switcher, assay_pages_get_stack (self->pages));
  make_examples_menu (self);
  assay_window_init_actions (self);

  assay_welcome_bind (self->welcome, self->document);
  assay_sidebar_bind (self->sidebar, self->document);
  assay_pages_bind (self->pages, self->document);
  assay_window_init_devices (self);
  assay_window_init_sources (self);
  assay_window_init_selection (self);
  assay_window_init_runs (self);
  assay_window_init_export (self);
  assay_window_init_project (self);
  assay_window_show_skipped_plugins (self);
  assay_document_watch (self->document, self, G_CALLBACK (setup_changed_cb),
                        G_CALLBACK (changed_cb));
  setup_changed_cb (self);
  changed_cb (self);
}

AssayWindow *
assay_window_new (GtkApplication *application)
{
  return g_object_new (ASSAY_TYPE_WINDOW, "application", application, NULL);
}

AssayDocument *
assay_window_get_document (AssayWindow *self)
{
  return self->document;
}

GtkFileChooser *
assay_window_make_chooser (AssayWindow *self, const char *title, GtkFileChooserAction action,
                           const char *accept, GCallback response)
{
  return assay_chooser_new (&self->chooser, self, title, action, accept, response);
}

gpointer
assay_window_begin_errand (AssayWindow *self)
{
  AssayWindow **place = g_new0 (AssayWindow *, 1);

  g_set_weak_pointer (place, self);
  return place;
}

AssayWindow *
assay_window_end_errand (gpointer errand)
{
  g_autofree AssayWindow **place = errand;
  AssayWindow *self = *place;

  g_clear_weak_pointer (place);

  /* One that is closed may still be alive. */
  return self != NULL && gtk_window_get_application (GTK_WINDOW (self)) != NULL ? self : NULL;
}
