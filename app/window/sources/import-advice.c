#include "import-advice.h"

#include <glib/gi18n-lib.h>

#include "data/input-private.h"
#include "option-words.h"
#include "parts.h"
#include "remarks.h"

#define MOST_BUTTONS 3
#define BUTTON_CHARS 32

struct _AssayImportAdvice
{
  GtkBox parent_instance;

  AssayRemarks *failure, *warnings;
  GHashTable *offered; /* The labels of the buttons, while they are being made. */
};

G_DEFINE_FINAL_TYPE (AssayImportAdvice, assay_import_advice, GTK_TYPE_BOX)

static guint taken_signal;

static void
clicked_cb (AssayImportAdvice *self, GObject *button)
{
  g_signal_emit (self, taken_signal, 0, g_object_get_data (button, "option"),
                 g_object_get_data (button, "value"));
}

static void
add_button (AssayImportAdvice *self, GtkWidget *line, const AssayOption *option, const char *value)
{
  const char *title = assay_option_translate (NULL, option->label);
  const char *choice = value != NULL ? assay_option_find_choice_label (option, NULL, value) : NULL;
  g_autofree char *words =
      value != NULL ? g_strdup_printf (_ ("%s: %s"), title, choice != NULL ? choice : value)
                    /* Translators: the label of an option, on a button that goes to it. */
                    : g_strdup_printf (_ ("%s…"), title);
  g_autofree char *valid = g_utf8_make_valid (words, -1);

  /* Several warnings may have the same cure. */
  if (!g_hash_table_add (self->offered, g_strdup (valid)))
    return;

  GtkWidget *label = assay_line_new (valid, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", label, "name", valid, "valign",
                                    GTK_ALIGN_CENTER, NULL);

  if (g_utf8_strlen (valid, -1) <= BUTTON_CHARS)
    gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_NONE);
  else
    gtk_label_set_max_width_chars (GTK_LABEL (label), BUTTON_CHARS);
  assay_widget_set_accessible_name (button, valid);
  g_object_set_data (G_OBJECT (button), "option", (gpointer) option->name);
  g_object_set_data_full (G_OBJECT (button), "value", g_strdup (value), g_free);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (clicked_cb), self);
  gtk_box_append (GTK_BOX (line), button);
}

/* For a message that only names an option. */
static void
offer_option (AssayImportAdvice *self, GtkWidget *line, const char *message,
              const AssaySettings *settings)
{
  const AssayOption *options = assay_input_get_options ();
  const AssayOption *option = assay_message_find_option (message, options);

  if (option == NULL)
    return;
  if (option->choices == NULL)
    add_button (self, line, option, NULL);

  const int chosen =
      assay_choices_find (option->choices, assay_option_get_text (option, options, settings));

  for (int i = 0; option->choices != NULL && option->choices[i].name != NULL; i++)
    if (i != chosen)
      add_button (self, line, option, option->choices[i].name);
}

static void
offer_suggestions (AssayImportAdvice *self, GtkWidget *line, const AssayInput *input, guint index,
                   const AssaySettings *settings)
{
  guint n = 0, offered = 0;
  const AssaySuggestion *suggestions = assay_input_get_suggestions (input, &n);

  for (guint i = 0; i < n && offered < MOST_BUTTONS; i++)
    if (suggestions[i].warning == index)
      {
        add_button (self, line,
                    assay_options_find (assay_input_get_options (), suggestions[i].option),
                    suggestions[i].value);
        offered++;
      }
  if (offered == 0)
    offer_option (self, line, assay_input_get_warnings (input)[index], settings);
}

static void
assay_import_advice_class_init (AssayImportAdviceClass *class)
{
  taken_signal = g_signal_new ("taken", ASSAY_TYPE_IMPORT_ADVICE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
}

static void
assay_import_advice_init (AssayImportAdvice *self)
{
  self->failure = g_object_new (ASSAY_TYPE_REMARKS, "name", "failure", NULL);
  self->warnings = g_object_new (ASSAY_TYPE_REMARKS, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->failure), "failure");
  gtk_widget_add_css_class (GTK_WIDGET (self), "advice");
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "visible", FALSE,
                NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->failure));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->warnings));
}

void
assay_import_advice_show (AssayImportAdvice *self, const AssayInput *input, const char *failure,
                          const AssaySettings *settings)
{
  const char *const *warnings = input != NULL ? assay_input_get_warnings (input) : NULL;
  const guint n = warnings != NULL ? g_strv_length ((char **) warnings) : 0;
  g_autoptr (GHashTable) offered = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GtkWidget *line;

  self->offered = offered;
  assay_remarks_show (self->failure, ASSAY_REMARK_WARNING, &failure, failure != NULL, NULL);
  if (failure != NULL)
    offer_option (self, assay_remarks_get_line (self->failure, 0), failure, settings);
  assay_remarks_show (self->warnings, ASSAY_REMARK_WARNING, warnings, n, NULL);
  for (guint i = 0; i < n && (line = assay_remarks_get_line (self->warnings, i)) != NULL; i++)
    offer_suggestions (self, line, input, i, settings);
  self->offered = NULL;
  gtk_widget_set_visible (GTK_WIDGET (self), failure != NULL || n > 0);
}
