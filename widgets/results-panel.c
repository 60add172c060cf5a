#include "results-panel.h"

#include <glib/gi18n-lib.h>

#include "parts.h"
#include "remarks.h"

struct _AssayResultsPanel
{
  GtkBox parent_instance;

  AssayResult *result;
  GtkWidget *stale_mark, *values;
  AssayRemarks *warnings, *notes;
};

G_DEFINE_FINAL_TYPE (AssayResultsPanel, assay_results_panel, GTK_TYPE_BOX)

static guint copied_signal;

static void
row_activated_cb (AssayResultsPanel *self, GObject *row)
{
  g_autofree char *text = assay_value_format (g_object_get_data (row, "value"), TRUE);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  g_signal_emit (self, copied_signal, 0, text);
}

static GtkWidget *
value_row_new (const AssayValue *value)
{
  g_autofree char *rounded = assay_value_format (value, FALSE);
  g_autofree char *full = assay_value_format (value, TRUE);
  g_autofree char *tooltip = g_strdup_printf ("%s = %s", value->name, full);
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *shown = assay_paragraph_new (rounded, "numeric value");
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", line, "name", value->name,
                                 "tooltip-text", tooltip, NULL);

  g_object_set (shown, "xalign", 1.0, "hexpand", FALSE, "wrap", value->kind == ASSAY_VALUE_TEXT,
                NULL);
  gtk_box_append (GTK_BOX (line), assay_paragraph_new (value->label, NULL));
  gtk_box_append (GTK_BOX (line), shown);
  g_object_set_data (G_OBJECT (row), "value", (gpointer) value);
  return row;
}

static void
show_values (AssayResultsPanel *self)
{
  guint n = 0;
  const AssayValue *values = assay_result_get_values (self->result, &n);
  const char *section = NULL;
  GtkWidget *list = NULL;

  for (guint i = 0; i < n; i++)
    {
      if (values[i].label == NULL)
        continue;
      if (list == NULL || g_strcmp0 (values[i].section, section) != 0)
        {
          section = values[i].section;
          if (values[i].section != NULL)
            gtk_box_append (GTK_BOX (self->values),
                            assay_line_new (values[i].section, "caption-heading dim-label"));
          list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
          g_signal_connect_swapped (list, "row-activated", G_CALLBACK (row_activated_cb), self);
          gtk_box_append (GTK_BOX (self->values), list);
        }
      gtk_list_box_append (GTK_LIST_BOX (list), value_row_new (&values[i]));
    }
}

/* These tables hold what the values leave out, so the values lead to them. */
static void
link_tables (AssayResultsPanel *self)
{
  guint n = 0;
  const AssayNamedTable *tables = assay_result_get_tables (self->result, &n);

  for (guint i = 0; i < n; i++)
    {
      const gboolean of_groups = g_str_equal (tables[i].name, "groups");

      if (!of_groups && !g_str_equal (tables[i].name, "annotated"))
        continue;

      g_autofree char *name = g_strconcat ("show-", tables[i].name, NULL);
      GtkWidget *button = g_object_new (
          GTK_TYPE_BUTTON, "name", name, "label",
          of_groups ? _ ("Show Each Group’s Values") : _ ("Show Input with Results"), NULL);

      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", tables[i].name);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.show-table");
      gtk_box_prepend (GTK_BOX (self->values), button);
    }
}

static void
assay_results_panel_finalize (GObject *object)
{
  g_clear_pointer (&ASSAY_RESULTS_PANEL (object)->result, assay_result_unref);
  G_OBJECT_CLASS (assay_results_panel_parent_class)->finalize (object);
}

static void
assay_results_panel_class_init (AssayResultsPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = assay_results_panel_finalize;
  copied_signal = g_signal_new ("copied", ASSAY_TYPE_RESULTS_PANEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  g_type_ensure (ASSAY_TYPE_REMARKS);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("results-panel"));
  gtk_widget_class_bind_template_child (widget_class, AssayResultsPanel, stale_mark);
  gtk_widget_class_bind_template_child (widget_class, AssayResultsPanel, warnings);
  gtk_widget_class_bind_template_child (widget_class, AssayResultsPanel, values);
  gtk_widget_class_bind_template_child (widget_class, AssayResultsPanel, notes);
}

static void
assay_results_panel_init (AssayResultsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
assay_results_panel_set_result (AssayResultsPanel *self, const AssayResult *result,
                                const AssayPlugin *plugin)
{
  const char *const *warnings = NULL, *const *notes = NULL;
  guint n_warnings = 0, n_notes = 0;

  if (result == self->result)
    return;
  assay_container_clear (self->values);
  g_clear_pointer (&self->result, assay_result_unref);
  if (result != NULL)
    {
      self->result = assay_result_ref (result);
      warnings = assay_result_get_warnings (result, &n_warnings);
      notes = assay_result_get_notes (result, &n_notes);
      show_values (self);
      link_tables (self);
    }
  assay_remarks_show (self->warnings, ASSAY_REMARK_WARNING, warnings, n_warnings, plugin);
  assay_remarks_show (self->notes, ASSAY_REMARK_NOTE, notes, n_notes, plugin);
}

void
assay_results_panel_set_stale (AssayResultsPanel *self, gboolean stale)
{
  gtk_widget_set_visible (self->stale_mark, stale);
  assay_widget_set_class (self->values, "stale", stale);
}

void
assay_results_panel_copy_all (AssayResultsPanel *self)
{
  g_return_if_fail (self->result != NULL);

  guint n = 0;
  const AssayValue *values = assay_result_get_values (self->result, &n);
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    {
      g_autofree char *text = assay_value_format (&values[i], TRUE);

      if (values[i].label != NULL)
        g_string_append_printf (lines, "%s\t%s\t%s\n", values[i].name, values[i].label, text);
    }
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), lines->str);
}
