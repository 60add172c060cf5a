#include "import-form.h"

#include <glib/gi18n-lib.h>

#include "option-row.h"
#include "option-words.h"
#include "parts.h"

static const AssayChoice delimiters[] = {
  { ",", N_ ("Comma") },        { ";", N_ ("Semicolon") },       { "tab", N_ ("Tabulator") },
  { "|", N_ ("Vertical Bar") }, { "whitespace", N_ ("Blanks") }, { NULL },
};

static const AssayChoice encodings[] = {
  { "UTF-8", N_ ("Unicode (UTF-8)") },
  { "windows-1252", N_ ("Western (Windows-1252)") },
  { "macintosh", N_ ("Western (Mac Roman)") },
  { "CP850", N_ ("Western (DOS)") },
  { "windows-1250", N_ ("Central European (Windows-1250)") },
  { "windows-1251", N_ ("Cyrillic (Windows-1251)") },
  { "GB18030", N_ ("Chinese (GB18030)") },
  { "CP932", N_ ("Japanese (Shift JIS)") },
  { NULL },
};

typedef struct
{
  AssayImportForm *form;
  AssayOption option; /* The reader's, with usual values to choose from. */
  GtkWidget *box, *guess;
  AssayOptionRow *row;
} Slot;

struct _AssayImportForm
{
  GtkBox parent_instance;

  AssaySettings *settings;
  GPtrArray *slots;
};

G_DEFINE_FINAL_TYPE (AssayImportForm, assay_import_form, GTK_TYPE_BOX)

static guint changed_signal;

static void
edited_cb (Slot *slot, const char *text)
{
  const gboolean is_default =
      text == NULL || *text == '\0' || g_strcmp0 (text, slot->option.initial) == 0;

  assay_settings_set (slot->form->settings, slot->option.name, is_default ? NULL : text);
  g_signal_emit (slot->form, changed_signal, 0);
}

static void
make_row (Slot *slot, const char *text)
{
  if (slot->row != NULL)
    gtk_box_remove (GTK_BOX (slot->box), GTK_WIDGET (slot->row));
  slot->row =
      assay_option_row_new (&slot->option, NULL, NULL, text != NULL ? text : slot->option.initial);
  g_signal_connect_swapped (slot->row, "edited", G_CALLBACK (edited_cb), slot);
  gtk_box_prepend (GTK_BOX (slot->box), GTK_WIDGET (slot->row));
}

static Slot *
find_slot (AssayImportForm *self, const char *option)
{
  Slot **slot = (Slot **) self->slots->pdata;

  while (!g_str_equal ((*slot)->option.name, option))
    slot++;
  return *slot;
}

static char *
describe_header (const AssayTextFacts *facts)
{
  if (facts->header_line == 0)
    return g_strdup_printf (_ ("No names, and data from line %zu"), facts->first_data_line);
  return g_strdup_printf (_ ("Names on line %zu, data from line %zu"), facts->header_line,
                          facts->first_data_line);
}

/* NULL if the reader does not tell. */
static char *
describe_guess (const AssayOption *option, const AssayTextFacts *facts)
{
  AssayText value = { "" };

  if (g_str_equal (option->name, "header") && facts->first_data_line > 0)
    return describe_header (facts);
  if (g_str_equal (option->name, "delimiter"))
    value = assay_delimiter_name (facts->delimiter);
  else if (g_str_equal (option->name, "decimal"))
    value.text[0] = facts->decimal;

  const char *text = g_str_equal (option->name, "encoding") ? facts->encoding : value.text;
  const char *label = assay_option_find_choice_label (option, NULL, text);

  /* Translators: what the reader guessed, such as "Semicolon". */
  return *text != '\0' ? g_strdup_printf (_ ("Detected: %s"), label != NULL ? label : text) : NULL;
}

static void
show_slot (Slot *slot, const AssayGlance *glance, const char *failure)
{
  const char *name = slot->option.name;
  const gboolean is_set = assay_settings_get (slot->form->settings, name) != NULL;
  const AssayOption *blamed =
      failure != NULL ? assay_message_find_option (failure, assay_input_get_options ()) : NULL;
  g_autofree char *guess =
      glance->input != NULL && (!is_set || g_str_equal (name, "header"))
          ? describe_guess (&slot->option, assay_input_get_text_facts (glance->input))
          : NULL;

  /* One that has no effect stays while it is set, so that it can be unset. */
  if (glance->options != NULL)
    gtk_widget_set_visible (slot->box, is_set || g_strv_contains (glance->options, name));
  assay_label_show (slot->guess, guess);
  assay_option_row_set_problem (slot->row,
                                blamed != NULL && g_str_equal (blamed->name, name) ? "" : NULL);
}

static void
assay_import_form_finalize (GObject *object)
{
  AssayImportForm *self = ASSAY_IMPORT_FORM (object);

  g_clear_pointer (&self->settings, assay_settings_free);
  g_ptr_array_unref (self->slots);
  G_OBJECT_CLASS (assay_import_form_parent_class)->finalize (object);
}

static void
assay_import_form_class_init (AssayImportFormClass *class)
{
  G_OBJECT_CLASS (class)->finalize = assay_import_form_finalize;
  changed_signal = g_signal_new ("changed", ASSAY_TYPE_IMPORT_FORM, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
assay_import_form_init (AssayImportForm *self)
{
  self->slots = g_ptr_array_new_with_free_func (g_free);
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "valign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
}

void
assay_import_form_fill (AssayImportForm *self, const AssaySettings *settings)
{
  self->settings = assay_settings_copy (settings);
  for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
    {
      Slot *slot = g_new (Slot, 1);

      *slot = (Slot){ self, *option, gtk_box_new (GTK_ORIENTATION_VERTICAL, 0),
                      assay_paragraph_new ("", "caption accent guess") };
      if (g_str_equal (option->name, "delimiter"))
        slot->option.choices = delimiters;
      if (g_str_equal (option->name, "encoding"))
        slot->option.choices = encodings;
      gtk_widget_add_css_class (slot->box, "form-slot");
      gtk_widget_hide (slot->guess);
      gtk_box_append (GTK_BOX (slot->box), slot->guess);
      make_row (slot, assay_settings_get (settings, option->name));
      gtk_box_append (GTK_BOX (self), slot->box);
      g_ptr_array_add (self->slots, slot);
    }
}

const AssaySettings *
assay_import_form_get_settings (AssayImportForm *self)
{
  return self->settings;
}

void
assay_import_form_set (AssayImportForm *self, const char *option, const char *text)
{
  Slot *slot = find_slot (self, option);

  make_row (slot, text);
  edited_cb (slot, text);
}

void
assay_import_form_focus (AssayImportForm *self, const char *option)
{
  GtkWidget *box = find_slot (self, option)->box;

  gtk_widget_show (box);
  gtk_widget_child_focus (box, GTK_DIR_TAB_FORWARD);
}

void
assay_import_form_show (AssayImportForm *self, const AssayGlance *glance, const char *failure)
{
  for (guint i = 0; i < self->slots->len; i++)
    show_slot (self->slots->pdata[i], glance, failure);
}
