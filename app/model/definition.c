#include "definition.h"

#include <string.h>

#include "data/names.h"
#include "shaping/shaping.h"

static AssayDefinition *
definition_new (const char *name, const char *unit, const char *expression)
{
  AssayDefinition *self = g_new (AssayDefinition, 1);

  /* A pasted line break would start another definition. */
  *self = (AssayDefinition){ g_strdelimit (g_utf8_make_valid (name, -1), "\n", ' '),
                             g_strdelimit (g_utf8_make_valid (unit, -1), "\n", ' '),
                             g_strdelimit (g_utf8_make_valid (expression, -1), "\n", ' ') };
  return self;
}

AssayDefinition *
assay_definition_copy (const AssayDefinition *self)
{
  return definition_new (self->name, self->unit, self->expression);
}

void
assay_definition_free (AssayDefinition *self)
{
  g_free (self->name);
  g_free (self->unit);
  g_free (self->expression);
  g_free (self);
}

gboolean
assay_definition_is_named (const AssayDefinition *self)
{
  return self->name[strspn (self->name, " \t")] != '\0' && strchr (self->name, '`') == NULL;
}

GPtrArray *
assay_definitions_parse (const char *text)
{
  GPtrArray *definitions = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_definition_free);
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      g_autofree char *name = NULL, *unit = NULL;
      char *expression = *line + assay_shaping_split_definition (*line, &name, &unit);

      g_ptr_array_add (definitions,
                       definition_new (name != NULL ? name : "", unit != NULL ? unit : "",
                                       g_strchug (expression)));
    }
  return definitions;
}

static gboolean
has_line (const AssayDefinition *self)
{
  return self->expression[strspn (self->expression, " \t")] != '\0';
}

static char *
format_head (const AssayDefinition *self)
{
  const char *quote = strpbrk (self->name, "[]=<>!") != NULL ? "`" : "";

  return *self->unit != '\0' ? g_strconcat (quote, self->name, quote, "[", self->unit, "] = ", NULL)
                             : g_strconcat (quote, self->name, quote, " = ", NULL);
}

char *
assay_definitions_format (const GPtrArray *definitions)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < definitions->len; i++)
    {
      const AssayDefinition *definition = definitions->pdata[i];
      g_autofree char *head = format_head (definition);

      if (has_line (definition))
        g_string_append_printf (text, "%s%s%s", text->len > 0 ? "\n" : "", head,
                                definition->expression);
    }
  return g_string_free (text, text->len == 0);
}

guint
assay_definitions_locate (const GPtrArray *definitions, guint line, gsize *place)
{
  for (guint i = 0; i < definitions->len; i++)
    if (has_line (definitions->pdata[i]) && line-- == 0)
      {
        g_autofree char *head = format_head (definitions->pdata[i]);

        *place -= MIN (*place, (gsize) g_utf8_strlen (head, -1));
        return i;
      }
  return definitions->len;
}

static gboolean
has_name (gconstpointer definition, gconstpointer name)
{
  return assay_names_match (((const AssayDefinition *) definition)->name, name);
}

AssayDefinition *
assay_definitions_make_next (const GPtrArray *definitions, const AssayTable *table)
{
  for (guint n = 1;; n++)
    {
      g_autofree char *name = g_strdup_printf ("new%u", n);

      if (assay_table_find (table, name, NULL) == NULL
          && !g_ptr_array_find_with_equal_func ((GPtrArray *) definitions, name, has_name, NULL))
        return definition_new (name, "", "");
    }
}
