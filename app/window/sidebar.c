#include "sidebar.h"

#include <glib/gi18n-lib.h>

#include "engine/registry.h"
#include "option-form.h"
#include "option-row.h"
#include "parts.h"
#include "run-bar.h"
#include "shaping-words.h"
#include "sources/source-list.h"

struct _AssaySidebar
{
  GtkBox parent_instance;

  AssayDocument *document;
  gboolean filling; /* The choosers are following the document, not the user. */

  AssaySourceList *sources;
  GtkWidget *setup, *heading, *second_card;
  GtkWidget *analysis, *second;
  AssayOptionForm *form, *group_form, *engine_form;
  AssayRunBar *run_bar;
};

G_DEFINE_FINAL_TYPE (AssaySidebar, assay_sidebar, GTK_TYPE_BOX)

static void
fill_analyses (AssaySidebar *self, const AssaySource *source)
{
  g_autoptr (GPtrArray) titles = g_ptr_array_new_null_terminated (source->n_offers, NULL, TRUE);

  for (guint i = 0; i < source->n_offers; i++)
    {
      const AssayPlugin *plugin = source->offers[i].plugin;

      g_ptr_array_add (titles, (gpointer) assay_plugin_translate (plugin, plugin->title));
    }
  assay_drop_down_fill (self->analysis, (const char *const *) titles->pdata,
                        source->chosen - source->offers);
}

/* What may be a second input: none, then every table. */
static GPtrArray *
list_seconds (AssaySidebar *self)
{
  guint n = 0;
  const AssaySource *const *sources = assay_document_get_sources (self->document, &n);
  GPtrArray *seconds = g_ptr_array_new ();

  g_ptr_array_add (seconds, NULL);
  for (guint i = 0; i < n; i++)
    if (!assay_source_is_image (sources[i]))
      g_ptr_array_add (seconds, (gpointer) sources[i]);
  return seconds;
}

static void
fill_second (AssaySidebar *self, const AssaySource *source)
{
  g_autoptr (GPtrArray) seconds = list_seconds (self);
  g_autoptr (GPtrArray) titles = g_ptr_array_new_null_terminated (seconds->len, NULL, TRUE);
  const AssayPlugin *plugin = source->chosen->plugin;
  guint selected = 0;

  for (guint i = 0; i < seconds->len; i++)
    {
      const AssaySource *second = g_ptr_array_index (seconds, i);

      g_ptr_array_add (titles, second != NULL ? second->title : _ ("None"));
      if (second == source->second)
        selected = i;
    }
  assay_drop_down_fill (self->second, (const char *const *) titles->pdata, selected);
  gtk_widget_set_visible (self->second_card, plugin->max_inputs > 1 && !plugin->takes_images
                                                 && (seconds->len > 2 || selected > 0));
}

static void
fill_forms (AssaySidebar *self, const AssaySource *source)
{
  const AssayTable *tables[] = { assay_source_get_columns (source, 0),
                                 assay_source_get_columns (source, 1) };

  assay_option_form_fill (self->form, &(AssayFormContent){
                                          .options = source->chosen->plugin->options,
                                          .plugin = source->chosen->plugin,
                                          .settings = source->chosen->settings,
                                          .tables = tables,
                                          .n_tables = (tables[0] != NULL) + (tables[1] != NULL),
                                          .fold_title = _ ("More Options"),
                                      });
  assay_option_form_fill (self->group_form,
                          &(AssayFormContent){
                              .options = assay_shaping_get_form_options (source->chosen->plugin),
                              .settings = source->shaping,
                              .tables = tables,
                              .n_tables = tables[0] != NULL ? 1 : 0,
                          });
  gtk_widget_set_visible (GTK_WIDGET (self->group_form), !assay_source_is_image (source));
  assay_option_form_fill (self->engine_form,
                          &(AssayFormContent){
                              .options = assay_run_get_options (),
                              .settings = assay_document_get_engine_settings (self->document),
                              .omit = "device",
                              .fold_title = _ ("Computing"),
                              .fold_all = TRUE,
                          });
}

static void
setup_changed_cb (AssaySidebar *self)
{
  static const AssayOption no_options[] = { { NULL } };
  const AssaySource *source = assay_document_get_current (self->document);

  gtk_widget_set_visible (self->setup, assay_document_can_run (self->document));
  if (!assay_document_can_run (self->document))
    {
      /* The form would keep the closed source's table in memory. */
      assay_option_form_fill (self->form, &(AssayFormContent){ no_options });
      assay_option_form_fill (self->group_form, &(AssayFormContent){ no_options });
      return;
    }
  self->filling = TRUE;
  fill_analyses (self, source);
  fill_second (self, source);
  self->filling = FALSE;
  fill_forms (self, source);
}

static void
changed_cb (AssaySidebar *self)
{
  const AssayProblem *problem = assay_document_get_problem (self->document);
  const char *error = problem != NULL && problem->of_run ? problem->message : NULL;

  assay_option_form_set_error (self->form, error);
  assay_option_form_set_error (self->group_form, error);
  assay_option_form_set_error (self->engine_form, error);
  assay_option_form_set_result (self->form, assay_document_get_result (self->document));
}

static void
analysis_chosen_cb (AssaySidebar *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  const guint item = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->analysis));

  if (!self->filling)
    assay_document_choose_plugin (self->document, source->offers[item].plugin);
}

static void
second_chosen_cb (AssaySidebar *self)
{
  g_autoptr (GPtrArray) seconds = list_seconds (self);
  const guint item = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->second));

  if (!self->filling)
    assay_document_set_second (self->document, g_ptr_array_index (seconds, item));
}

static void
form_changed_cb (AssaySidebar *self)
{
  assay_document_set_settings (self->document, assay_option_form_get_settings (self->form));
}

static void
group_form_changed_cb (AssaySidebar *self)
{
  const AssayPlugin *plugin = assay_document_get_current (self->document)->chosen->plugin;
  g_autoptr (AssaySettings) settings =
      assay_settings_copy (assay_option_form_get_settings (self->group_form));

  for (const AssayOption *option = assay_shaping_get_form_options (plugin); option->name != NULL;
       option++)
    assay_document_set_shaping (self->document, option->name,
                                assay_settings_get (settings, option->name));
}

static void
engine_form_changed_cb (AssaySidebar *self)
{
  const AssaySettings *old = assay_document_get_engine_settings (self->document);
  g_autoptr (AssaySettings) settings =
      assay_settings_copy (assay_option_form_get_settings (self->engine_form));

  /* The device is the run bar's to change. */
  assay_settings_set (settings, "device", assay_settings_get (old, "device"));
  assay_document_set_engine_settings (self->document, settings);
}

static void
explain_toggled_cb (AssaySidebar *self, GtkToggleButton *toggle)
{
  assay_option_form_set_explained (self->form, gtk_toggle_button_get_active (toggle));
  assay_option_form_set_explained (self->group_form, gtk_toggle_button_get_active (toggle));
  assay_option_form_set_explained (self->engine_form, gtk_toggle_button_get_active (toggle));
}

/* Return in an entry runs. */
static void
default_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_activate_action (widget, "win.run", NULL);
}

static void
assay_sidebar_class_init (AssaySidebarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_install_action (widget_class, "default.activate", NULL, default_cb);

  g_type_ensure (ASSAY_TYPE_OPTION_FORM);
  g_type_ensure (ASSAY_TYPE_RUN_BAR);
  g_type_ensure (ASSAY_TYPE_SOURCE_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("sidebar"));
  gtk_widget_class_bind_template_child (widget_class, AssaySidebar, sources);
  gtk_widget_class_bind_template_child (widget_class, AssaySidebar, setup);
  gtk_widget_class_bind_template_child (widget_class, AssaySidebar, heading);
  gtk_widget_class_bind_template_child (widget_class, AssaySidebar, second_card);
  gtk_widget_class_bind_template_child (widget_class, AssaySidebar, form);
  gtk_widget_class_bind_template_child (widget_class, AssaySidebar, group_form);
  gtk_widget_class_bind_template_child (widget_class, AssaySidebar, engine_form);
  gtk_widget_class_bind_template_child (widget_class, AssaySidebar, run_bar);
  gtk_widget_class_bind_template_callback (widget_class, form_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, group_form_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, engine_form_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, explain_toggled_cb);
}

static void
assay_sidebar_init (AssaySidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->analysis = assay_drop_down_new (_ ("Analysis"));
  gtk_widget_set_hexpand (self->analysis, TRUE);
  gtk_box_prepend (GTK_BOX (self->heading), self->analysis);
  g_signal_connect_swapped (self->analysis, "notify::selected", G_CALLBACK (analysis_chosen_cb),
                            self);

  self->second = assay_drop_down_new (_ ("Second Input"));
  gtk_box_append (
      GTK_BOX (self->second_card),
      assay_form_line_new (assay_paragraph_new (_ ("Second Input"), NULL), self->second));
  g_signal_connect_swapped (self->second, "notify::selected", G_CALLBACK (second_chosen_cb), self);
}

void
assay_sidebar_bind (AssaySidebar *self, AssayDocument *document)
{
  self->document = document;
  assay_source_list_bind (self->sources, document);
  assay_run_bar_bind (self->run_bar, document);
  assay_document_watch (document, self, G_CALLBACK (setup_changed_cb), G_CALLBACK (changed_cb));
}

void
assay_sidebar_focus_options (AssaySidebar *self)
{
  gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  gtk_widget_child_focus (GTK_WIDGET (self->form), GTK_DIR_TAB_FORWARD);
}
