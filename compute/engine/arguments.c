/* From the text of settings to the fields of a struct. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "engine/option-private.h"

struct AssayArguments
{
  const AssayOption *options;
  gpointer fields;
  GPtrArray *owned, *tables; /* What the fields point to. */
};

/* Room for a field of any type. */
typedef union
{
  gint64 integer;
  double number;
  AssayNumbers numbers;
  AssayColumns columns;
  AssayRange range;
  AssayFileArgument file;
} AnyField;

/* One value on its way into its field. */
typedef struct
{
  const AssayOption *option;
  const char *text;
  const AssayTable *table;
  GPtrArray *owned;
} Parse;

static gboolean
refuse (const Parse *parse, const char *kind, GError **error)
{
  g_autofree char *values = assay_option_describe_values (parse->option);
  g_autofree char *wanted = kind && values ? g_strjoin (" ", kind, values, NULL)
                                           : g_strdup (kind != NULL ? kind : values);

  return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--%s must be %s, not “%s”."),
                     parse->option->name, wanted, parse->text);
}

static gboolean
read_number (const char *text, double *number)
{
  char *end;

  *number = g_ascii_strtod (text, &end);
  return end != text && end[strspn (end, " ")] == '\0' && isfinite (*number);
}

/* 1e6 is as good as 1000000. */
static gboolean
read_whole (const char *text, double *number)
{
  return read_number (text, number) && *number == trunc (*number) && fabs (*number) < 0x1p53;
}

static gboolean
parse_flag (const Parse *parse, gboolean *field, GError **error)
{
  *field = g_str_equal (parse->text, "true");
  return *field || g_str_equal (parse->text, "false") || refuse (parse, _ ("true or false"), error);
}

static gboolean
parse_integer (const Parse *parse, gint64 *field, GError **error)
{
  const int keyword = assay_choices_find (parse->option->choices, parse->text);
  double number;

  if (keyword >= 0)
    *field = ASSAY_KEYWORD (keyword);
  else if (read_whole (parse->text, &number) && assay_option_in_bounds (parse->option, number))
    *field = (gint64) number;
  else
    return refuse (parse, _ ("a whole number"), error);
  return TRUE;
}

static gboolean
parse_size (const Parse *parse, guint64 *field, GError **error)
{
  static const char prefixes[] = "KMGT";
  char *end;
  double bytes = g_ascii_strtod (parse->text, &end);
  const char *unit = end + strspn (end, " ");
  const char *prefix = *unit != '\0' ? strchr (prefixes, g_ascii_toupper (*unit)) : NULL;

  if (prefix != NULL)
    {
      bytes = ldexp (bytes, 10 * (int) (prefix - prefixes + 1));
      unit += unit[1] == 'i' ? 2 : 1;
    }
  if (!(bytes >= 1 && bytes < 0x1p63) || (*unit != '\0' && g_ascii_strcasecmp (unit, "B") != 0))
    return refuse (parse, _ ("a size such as 512M or 2G"), error);
  *field = (guint64) bytes;
  return TRUE;
}

static gboolean
check_length (const Parse *parse, gsize n, GError **error)
{
  const gsize most = parse->option->max_items;

  return most == 0 || n <= most
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        _ ("--%s lists %zu items, but takes at most %zu."), parse->option->name, n,
                        most);
}

static gboolean
parse_numbers (const Parse *parse, AssayNumbers *field, GError **error)
{
  g_auto (GStrv) words = g_strsplit (parse->text, ",", -1);
  const gsize n = g_strv_length (words);
  double *items = g_new (double, n);
  gboolean valid = n > 0;

  g_ptr_array_add (parse->owned, items);
  for (gsize i = 0; i < n && valid; i++)
    valid = read_number (words[i], &items[i]) && assay_option_in_bounds (parse->option, items[i]);
  *field = (AssayNumbers){ items, n };
  return valid ? check_length (parse, n, error)
               : refuse (parse, _ ("one or more numbers, each"), error);
}

static gboolean
parse_range (const Parse *parse, AssayRange *field, GError **error)
{
  g_auto (GStrv) ends = g_strsplit (parse->text, ":", -1);
  double first, last;

  if (g_strv_length (ends) != 2 || !read_whole (ends[0], &first) || !read_whole (ends[1], &last)
      || first < 1 || last < first)
    return refuse (parse, _ ("a first and a last row, counted from 1, such as 101:900"), error);
  *field = (AssayRange){ (gsize) first, (gsize) last };
  return TRUE;
}

static gboolean
parse_columns (const Parse *parse, AssayColumns *field, GError **error)
{
  if (*parse->text == '\0')
    return refuse (parse, _ ("the name or position of a column"), error);

  const int keyword = assay_choices_find (parse->option->choices, parse->text);
  if (keyword >= 0)
    field->keyword = parse->option->choices[keyword].name;
  if (keyword >= 0 || parse->table == NULL)
    return TRUE;

  /* A header may itself hold a comma: a name is the longest run of words that the table has. */
  g_auto (GStrv) words = g_strsplit (parse->text, ",", -1);
  const AssayColumn **items = g_new (const AssayColumn *, g_strv_length (words));
  gsize n = 0;

  g_ptr_array_add (parse->owned, items);
  for (gsize first = 0, next; words[first] != NULL; first = next, n++)
    {
      g_autoptr (GString) name = g_string_new (words[first]);

      items[n] = NULL;
      next = first + 1;
      for (gsize last = first + 1; words[last] != NULL && last < first + 8; last++)
        {
          g_string_append_printf (name, ",%s", words[last]);
          const AssayColumn *longer = assay_table_find (parse->table, name->str, NULL);
          if (longer != NULL)
            {
              items[n] = longer;
              next = last + 1;
            }
        }
      if (items[n] == NULL)
        items[n] = assay_table_find (parse->table, words[first], error);
      if (items[n] == NULL
          || (!parse->option->any_type && !assay_column_check_numeric (items[n], error)))
        {
          g_prefix_error (error, "--%s: ", parse->option->name);
          return FALSE;
        }
    }
  *field = (AssayColumns){ items, n, g_strdup (parse->text) };
  g_ptr_array_add (parse->owned, (gpointer) field->text);
  return check_length (parse, n, error);
}

static gboolean
parse_file (const Parse *parse, AssayFileArgument *field, GError **error)
{
  if (*parse->text == '\0')
    return refuse (parse, parse->option->choices ? NULL : _ ("the name of a file"), error);

  field->keyword = assay_choices_find (parse->option->choices, parse->text);
  if (field->keyword < 0)
    {
      char *path = g_strdup (parse->text);

      g_ptr_array_add (parse->owned, path);
      field->path = path;
    }
  return TRUE;
}

static gboolean
parse_value (const Parse *parse, gpointer field, GError **error)
{
  switch (parse->option->type)
    {
    case ASSAY_OPTION_FLAG:
      return parse_flag (parse, field, error);
    case ASSAY_OPTION_INTEGER:
      return parse_integer (parse, field, error);
    case ASSAY_OPTION_SEED:
      return g_ascii_string_to_unsigned (parse->text, 10, 0, G_MAXUINT64, field, NULL)
             || refuse (parse, _ ("a whole number, not negative and below 2^64"), error);
    case ASSAY_OPTION_SIZE:
      return parse_size (parse, field, error);
    case ASSAY_OPTION_NUMBER:
      return (read_number (parse->text, field)
              && assay_option_in_bounds (parse->option, *(double *) field))
             || refuse (parse, _ ("a number"), error);
    case ASSAY_OPTION_NUMBERS:
      return parse_numbers (parse, field, error);
    case ASSAY_OPTION_RANGE:
      return parse_range (parse, field, error);
    case ASSAY_OPTION_CHOICE:
      *(int *) field = assay_choices_find (parse->option->choices, parse->text);
      return *(int *) field >= 0 || refuse (parse, NULL, error);
    case ASSAY_OPTION_TEXT:
      *(char **) field = g_strdup (parse->text);
      g_ptr_array_add (parse->owned, *(char **) field);
      return TRUE;
    case ASSAY_OPTION_COLUMNS:
      return parse_columns (parse, field, error);
    case ASSAY_OPTION_FILE:
      return parse_file (parse, field, error);
    }
  g_return_val_if_reached (FALSE);
}

/* For a required column that was not named. */
static gboolean
take_or_ask_for_column (const Parse *parse, AssayColumns *field, GError **error)
{
  const AssayColumn **found = g_new (const AssayColumn *, 1);
  g_autoptr (GString) names = g_string_new (NULL);
  guint n = 0;

  g_ptr_array_add (parse->owned, found);
  for (guint i = 0; i < assay_table_get_n_columns (parse->table); i++)
    {
      const AssayColumn *column = assay_table_get_column (parse->table, i);

      if (parse->option->or_only_column
              ? assay_column_get_type (column) != ASSAY_COLUMN_NUMBER
              : !parse->option->any_type && !assay_column_check_numeric (column, NULL))
        continue;
      *found = column;
      if (n++ < 20)
        g_string_append_printf (names, n > 1 ? ", %s" : "%s", assay_column_get_name (column));
    }
  if (n == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--%s needs a column of numbers, and this file has none. "
                          "Check that it is a table."),
                       parse->option->name);
  if (n > 1 || !parse->option->or_only_column)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("Choose a column with --%s: %s%s."),
                       parse->option->name, names->str, n > 20 ? ", …" : "");
  *field = (AssayColumns){ found, 1 };
  return TRUE;
}

/* The field is all zeros so far. */
static gboolean
leave_unset (const Parse *parse, gpointer field, GError **error)
{
  const AssayOption *option = parse->option;

  if (option->required && option->type == ASSAY_OPTION_COLUMNS)
    return parse->table == NULL || take_or_ask_for_column (parse, field, error);
  if (option->required)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--%s is required."), option->name);

  if (option->type == ASSAY_OPTION_INTEGER)
    *(gint64 *) field = ASSAY_UNSET;
  else if (option->type == ASSAY_OPTION_NUMBER)
    *(double *) field = NAN;
  else if (option->type == ASSAY_OPTION_CHOICE)
    *(int *) field = -1;
  else if (option->type == ASSAY_OPTION_FILE)
    ((AssayFileArgument *) field)->keyword = -1;
  return TRUE;
}

gboolean
assay_option_check (const AssayOption *option, const char *text, const AssayTable *table,
                    GError **error)
{
  g_autoptr (GPtrArray) owned = g_ptr_array_new_with_free_func (g_free);
  const Parse parse = { option, text, table, owned };
  AnyField field = { 0 };

  return text != NULL ? parse_value (&parse, &field, error) : leave_unset (&parse, &field, error);
}

AssayArguments *
assay_arguments_new (const AssayOption *options, gsize struct_size, const AssaySettings *settings,
                     const AssayTable *const *tables, guint n_tables, GError **error)
{
  g_autoptr (AssayArguments) self = g_new (AssayArguments, 1);

  *self =
      (AssayArguments){ options, g_malloc0 (struct_size), g_ptr_array_new_with_free_func (g_free),
                        g_ptr_array_new_with_free_func ((GDestroyNotify) assay_table_unref) };
  for (guint i = 0; i < n_tables; i++)
    g_ptr_array_add (self->tables, assay_table_ref (tables[i]));

  for (const AssayOption *option = options; option->name != NULL; option++)
    {
      const Parse parse = { option, assay_option_get_text (option, options, settings),
                            n_tables > 0 ? tables[MIN (option->input, n_tables - 1)] : NULL,
                            self->owned };
      const AssayOption *rival = assay_option_find_rival (option, options, settings);
      gpointer field = assay_arguments_get_field (self, option);

      if (parse.text != NULL && rival != NULL)
        {
          g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE,
                       _ ("--%s and --%s exclude each other. Give only one of them."), option->name,
                       rival->name);
          return NULL;
        }
      if (parse.text != NULL ? !parse_value (&parse, field, error)
                             : !leave_unset (&parse, field, error))
        return NULL;
    }
  return g_steal_pointer (&self);
}

void
assay_arguments_free (AssayArguments *self)
{
  g_ptr_array_unref (self->owned);
  g_ptr_array_unref (self->tables);
  g_free (self->fields);
  g_free (self);
}

gconstpointer
assay_arguments_get (const AssayArguments *self)
{
  return self->fields;
}

gpointer
assay_arguments_get_field (AssayArguments *self, const AssayOption *option)
{
  return (char *) self->fields + option->offset;
}

const AssayOption *
assay_arguments_get_options (const AssayArguments *self)
{
  return self->options;
}
