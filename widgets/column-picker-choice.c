/* Which columns are picked, and how that is typed and summed up. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/format.h"
#include "column-picker-private.h"
#include "option-words.h"

const char *
assay_column_picker_get_name (AssayColumnPicker *self, guint index)
{
  return assay_column_get_name (assay_table_get_column (self->table, index));
}

static const AssayChoice *
find_keyword (AssayColumnPicker *self, const char *text)
{
  const int index = assay_choices_find (self->choices, text);

  return index >= 0 ? &self->choices[index] : NULL;
}

/* By name, unless the name would not read back as this column. */
static void
append_as_typed (AssayColumnPicker *self, guint index, GString *text)
{
  const char *name = assay_column_picker_get_name (self, index);

  if (*name != '\0' && strchr (name, ',') == NULL && find_keyword (self, name) == NULL
      && assay_table_find (self->table, name, NULL) == assay_table_get_column (self->table, index))
    g_string_append (text, name);
  else
    g_string_append_printf (text, "%u", index + 1);
}

char *
assay_column_picker_summarise (AssayColumnPicker *self)
{
  const guint n = self->picked->len;

  if (self->keyword != NULL)
    return g_strdup (assay_option_translate (self->plugin, self->keyword->label));
  if (n == 0 || self->implied)
    return g_strdup (self->none != NULL ? self->none : _ ("Choose…"));
  if (n > ASSAY_MOST_NAMED_COLUMNS && !self->is_short)
    /* Translators: how many columns are picked, and how many there are. */
    return g_strdup_printf (_ ("%s of %s"), assay_format_count (n).text,
                            assay_format_count (assay_table_get_n_columns (self->table)).text);

  GString *names = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    g_string_append_printf (
        names, "%s%s", i > 0 ? ", " : "",
        assay_column_picker_get_name (self, g_array_index (self->picked, guint, i)));
  return g_string_free (names, FALSE);
}

/* The place of a column among those picked, or their number if it is not. */
static guint
find_picked (AssayColumnPicker *self, guint index)
{
  guint place = 0;

  while (place < self->picked->len && g_array_index (self->picked, guint, place) != index)
    place++;
  return place;
}

gboolean
assay_column_picker_is_picked (AssayColumnPicker *self, guint index)
{
  return find_picked (self, index) < self->picked->len;
}

gboolean
assay_column_picker_set_picked (AssayColumnPicker *self, guint index, gboolean picked)
{
  if (picked == assay_column_picker_is_picked (self, index))
    return FALSE;
  self->keyword = NULL;
  if (picked)
    g_array_append_val (self->picked, index);
  else
    g_array_remove_index (self->picked, find_picked (self, index));
  return TRUE;
}

/* So that leaving one column out is one click. */
void
assay_column_picker_pick_implied (AssayColumnPicker *self)
{
  self->implied = TRUE;
  for (guint i = 0; i < assay_table_get_n_columns (self->table); i++)
    {
      const AssayColumnType type = assay_column_get_type (assay_table_get_column (self->table, i));

      if (type == ASSAY_COLUMN_NUMBER || type == ASSAY_COLUMN_COUNT)
        g_array_append_val (self->picked, i);
    }
}

/* By the engine's parser, so that what is ticked is what a run takes. */
void
assay_column_picker_pick_as_typed (AssayColumnPicker *self, const char *text)
{
  const AssayOption options[] = {
    { "columns", .type = ASSAY_OPTION_COLUMNS, .initial = text, .any_type = TRUE },
    { NULL },
  };

  self->keyword = find_keyword (self, text);
  if (self->keyword != NULL)
    return;

  g_autoptr (AssayArguments) arguments = assay_arguments_new (
      options, sizeof (AssayColumns), NULL, (const AssayTable *[]){ self->table }, 1, NULL);

  if (arguments == NULL)
    return;

  const AssayColumns *columns = assay_arguments_get (arguments);

  for (gsize k = 0; k < columns->n; k++)
    for (guint i = 0; i < assay_table_get_n_columns (self->table); i++)
      if (assay_table_get_column (self->table, i) == columns->items[k])
        {
          assay_column_picker_set_picked (self, i, TRUE);
          break;
        }
}

char *
assay_column_picker_dup_text (AssayColumnPicker *self)
{
  GString *text = g_string_new (self->keyword != NULL ? self->keyword->name : NULL);

  for (guint i = 0; i < self->picked->len; i++)
    {
      if (i > 0)
        g_string_append_c (text, ',');
      append_as_typed (self, g_array_index (self->picked, guint, i), text);
    }
  return g_string_free (text, FALSE);
}
