#include "shaping-words.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/format.h"
#include "option-words.h"
#include "shaping/times.h"

/* In a summary. */
#define LONGEST_LIST 30

/* The engine takes these columns as text, since it finds them in each input by itself. */
static AssayOption
make_pickable (const char *name, gsize max_items)
{
  AssayOption option = *assay_options_find (assay_shaping_get_options (NULL), name);

  option.type = ASSAY_OPTION_COLUMNS;
  option.any_type = TRUE;
  option.max_items = max_items;
  return option;
}

const AssayOption *
assay_shaping_get_form_options (const AssayPlugin *plugin)
{
  static AssayOption options[3];
  const AssayOption *own = assay_shaping_get_options (plugin);

  options[0] = make_pickable ("group", 1);
  options[1] = *assay_options_find (assay_shaping_get_options (NULL), "with-input");
  if (own->name == NULL)
    return own;
  return options + (assay_options_find (own, "group") == NULL);
}

const AssayOption *
assay_shaping_get_time_option (void)
{
  static AssayOption option;

  option = make_pickable ("time", SHAPING_MAX_TIME_PARTS);
  return &option;
}

static gboolean
names_option (const char *message, const char *name)
{
  return assay_message_find_option (message, (const AssayOption[]){ { name }, { NULL } }) != NULL;
}

static AssayComplaint
read_fault (const AssaySource *source)
{
  const AssayPreview *preview = source->preview;
  const AssayFault *fault = &preview->fault;
  const char *message = preview->message;
  AssayComplaint complaint = { .place = -1 };
  gsize place = fault->place;

  if (g_str_equal (fault->option, "define"))
    {
      complaint.index = assay_definitions_locate (source->definitions, fault->line, &place);
      if (complaint.index < source->definitions->len
          && !assay_definition_is_named (source->definitions->pdata[complaint.index]))
        message = _ ("The column needs a name, with no backquote in it.");
    }

  /* The mark takes the place of the quotation. */
  if (fault->complaint > 0)
    {
      message += strlen (message) - fault->complaint;
      complaint.place = (gssize) place;
    }
  complaint.message = assay_message_reword (message, NULL);
  return complaint;
}

AssayComplaint
assay_shaping_find_complaint (AssayDocument *document, const char *step)
{
  const AssaySource *source = assay_document_get_current (document);
  const AssayProblem *problem = assay_document_get_problem (document);
  const AssayPreview *preview = source->preview;
  const gboolean is_time = g_str_equal (step, "time");

  /* Until the preview lands, any fault is that of earlier text. */
  if (preview->message != NULL && !assay_source_is_previewed (source))
    return (AssayComplaint){ .place = -1 };
  if (preview->message != NULL)
    return g_strcmp0 (preview->fault.option, step) == 0 ? read_fault (source)
                                                        : (AssayComplaint){ .place = -1 };

  /* A run may ask for a time that is not made yet, but only a step in use can be at fault. */
  const gboolean in_use = is_time || assay_settings_get (preview->order->settings, step) != NULL;

  if (problem == NULL || !problem->of_run || !in_use
      || !(names_option (problem->message, step)
           || (is_time && names_option (problem->message, "time-format"))))
    return (AssayComplaint){ .place = -1 };
  return (AssayComplaint){ assay_message_reword (problem->message, source->chosen->plugin), -1 };
}

char *
assay_shaping_describe_count (const AssaySource *source)
{
  const gsize all = assay_table_get_rows (source->preview->columns[0]);
  const gsize kept = assay_table_get_rows (source->preview->kept);
  const AssaySettings *settings = source->preview->order->settings;

  if (kept == 0 && all > 0)
    return g_strdup (_ ("No rows are left"));
  if (kept == all
      && (assay_settings_get (settings, "where") == NULL || source->preview->message != NULL))
    return g_strdup_printf (g_dngettext (NULL, "%s row", "%s rows", all),
                            assay_format_count (all).text);
  /* Translators: how many rows a cut keeps, and how many there are. */
  return g_strdup_printf (g_dngettext (NULL, "%s of %s row", "%s of %s rows", all),
                          assay_format_count (kept).text, assay_format_count (all).text);
}

char *
assay_shaping_abridge_excluded (const AssaySource *source, gsize longest)
{
  const char *list = assay_settings_get (source->shaping, "exclude-rows");
  const gsize count = assay_row_set_count (source->preview->excluded);

  if (list == NULL || memchr (list, '\0', longest + 1) != NULL)
    return NULL;
  if (source->preview->message != NULL || !assay_source_is_previewed (source))
    return g_strdup ("…");
  return g_strdup_printf (g_dngettext (NULL, "%s row", "%s rows", count),
                          assay_format_count (count).text);
}

char *
assay_shaping_summarise (const AssaySource *source)
{
  static const char *const names[] = { "exclude-rows", "group", "define", "time" };
  g_autoptr (AssayOrder) order = assay_source_make_preview_order (source);
  g_autoptr (GString) words = g_string_new (NULL);
  g_autofree char *excluded = assay_shaping_abridge_excluded (source, LONGEST_LIST);
  const char *group = assay_settings_get (order->settings, "group");
  const AssayColumn *key =
      group != NULL ? assay_table_find (assay_input_get_table (source->input), group, NULL) : NULL;

  if (key != NULL)
    assay_settings_set (order->settings, "group", assay_column_get_name (key));
  if (excluded != NULL)
    assay_settings_set (order->settings, "exclude-rows", excluded);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      const AssayOption *option = assay_options_find (assay_shaping_get_options (NULL), names[i]);
      const char *text = assay_settings_get (order->settings, names[i]);

      if (text == NULL)
        continue;
      g_string_append (words, words->len > 0 ? "  ·  " : "");
      /* Translators: the label of an option, and its value. */
      g_string_append_printf (words, _ ("%s: %s"), assay_option_translate (NULL, option->label),
                              text);
    }
  g_string_replace (words, "\n", "; ", 0);
  return words->len > 0 ? g_utf8_make_valid (words->str, -1) : NULL;
}
