/* The document is walked by hand and only its strings go through cJSON, whose nodes would take ten
 * times the memory of a long table, and which cannot be cancelled. */
#include "data/earlier-private.h"

#include <cJSON.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "data/bounds.h"
#include "data/buffer.h"

#define BLANKS " \t\r\n"
#define SCHEMA 1

struct AssayEarlier
{
  AssaySettings *top, *parameters, *values;
  GHashTable *tables;
};

typedef struct
{
  const char *text, *at;
  int depth;
  AssayJob *job;
} Parser;

/* Takes one value. `key` is NULL in an array. */
typedef gboolean (*ItemFunc) (Parser *parser, const char *key, gpointer data, GError **error);

/* A column on its way in. */
typedef struct
{
  AssayBuffer numbers;
  GPtrArray *texts; /* Empty until a text is met. */
} Cells;

static gboolean
fail_as_damaged (const Parser *self, GError **error)
{
  gsize line = 1;

  for (const char *at = self->text; at < self->at; at++)
    line += *at == '\n';
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("The result is damaged or cut off on line %zu. Run its analysis again."),
                     line);
}

static char
peek (Parser *self)
{
  self->at += strspn (self->at, BLANKS);
  return *self->at;
}

static gboolean
take (Parser *self, char byte)
{
  if (peek (self) != byte)
    return FALSE;
  self->at++;
  return TRUE;
}

static gboolean
take_word (Parser *self, const char *word)
{
  if (peek (self) != *word || strncmp (self->at, word, strlen (word)) != 0)
    return FALSE;
  self->at += strlen (word);
  return TRUE;
}

static gboolean
take_number (Parser *self, double *number)
{
  char *end;

  if (peek (self) != '-' && !g_ascii_isdigit (*self->at))
    return FALSE;
  *number = g_ascii_strtod (self->at, &end);
  if (end == self->at || !isfinite (*number))
    return FALSE;
  self->at = end;
  return TRUE;
}

static char *
take_string (Parser *self)
{
  if (peek (self) != '"')
    return NULL;

  const char *end = self->at + 1;

  while (*(end += strcspn (end, "\"\\")) == '\\' && end[1] != '\0')
    end += 2;

  cJSON *node = *end == '"' ? cJSON_ParseWithLength (self->at, end + 1 - self->at) : NULL;
  char *text = node != NULL ? g_utf8_make_valid (node->valuestring, -1) : NULL;

  cJSON_Delete (node);
  if (text != NULL)
    self->at = end + 1;
  return text;
}

/* `brackets` is "{}" or "[]". */
static gboolean
take_items (Parser *self, const char *brackets, ItemFunc func, gpointer data, GError **error)
{
  if (!take (self, brackets[0]) || self->depth++ > ASSAY_MAX_JSON_DEPTH)
    return fail_as_damaged (self, error);

  for (gboolean more = peek (self) != brackets[1]; more; more = take (self, ','))
    {
      g_autofree char *key = NULL;

      if (*brackets == '{' && ((key = take_string (self)) == NULL || !take (self, ':')))
        return fail_as_damaged (self, error);
      if (!assay_job_check (self->job, error) || !func (self, key, data, error))
        return FALSE;
    }
  self->depth--;
  return take (self, brackets[1]) || fail_as_damaged (self, error);
}

/* Keeps a single value in the settings `data`, if there are any, and passes over the rest. */
static gboolean
take_setting (Parser *self, const char *key, gpointer data, GError **error)
{
  if (peek (self) == '{' || peek (self) == '[')
    return take_items (self, *self->at == '{' ? "{}" : "[]", take_setting, NULL, error);
  if (take_word (self, "null"))
    return TRUE;

  const char *const start = self->at;
  g_autofree char *text = take_string (self);
  double number;

  if (text == NULL
      && (take_number (self, &number) || take_word (self, "true") || take_word (self, "false")))
    text = g_strndup (start, self->at - start);
  if (text == NULL)
    return fail_as_damaged (self, error);
  if (data != NULL)
    assay_settings_set (data, key, text);
  return TRUE;
}

static gboolean
take_cell (Parser *self, const char *key, gpointer data, GError **error)
{
  Cells *cells = data;
  char *text = take_string (self);
  double number = NAN;

  if (text != NULL)
    {
      g_ptr_array_set_size (cells->texts, (int) (cells->numbers.size / sizeof number));
      g_ptr_array_add (cells->texts, text);
    }
  else if (!take_number (self, &number) && !take_word (self, "null"))
    return fail_as_damaged (self, error);
  return assay_buffer_append (&cells->numbers, &number, sizeof number, error);
}

static gboolean
take_column (Parser *self, const char *key, gpointer data, GError **error)
{
  AssayTable *table = data;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  Cells cells = { .texts = texts };
  const gboolean taken = take_items (self, "[]", take_cell, &cells, error);
  const gsize rows = cells.numbers.size / sizeof (double);
  g_autofree double *numbers = (double *) cells.numbers.data;

  if (!taken)
    return FALSE;
  if (assay_table_get_n_columns (table) > 0 && rows != assay_table_get_rows (table))
    return fail_as_damaged (self, error);

  if (texts->len > 0)
    {
      g_ptr_array_set_size (texts, (int) rows);
      assay_table_add (table, assay_column_new_texts (key, (const char **) texts->pdata, rows));
    }
  else
    assay_table_add (table, assay_column_new_numbers (key, NULL, g_steal_pointer (&numbers), rows));
  return TRUE;
}

static gboolean
take_table (Parser *self, const char *key, gpointer data, GError **error)
{
  AssayTable *table = assay_table_new ();

  g_hash_table_insert (data, g_strdup (key), table);
  return take_items (self, "{}", take_column, table, error);
}

static gboolean
take_section (Parser *self, const char *key, gpointer data, GError **error)
{
  AssayEarlier *earlier = data;

  if (g_str_equal (key, "parameters"))
    return take_items (self, "{}", take_setting, earlier->parameters, error);
  if (g_str_equal (key, "values"))
    return take_items (self, "{}", take_setting, earlier->values, error);
  if (g_str_equal (key, "tables"))
    return take_items (self, "{}", take_table, earlier->tables, error);
  return take_setting (self, key, earlier->top, error);
}

static gboolean
fail_as_foreign (GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("This is not a result of Assay. Name the result.json of an earlier run."));
}

static gboolean
parse (Parser *self, AssayEarlier *earlier, gsize size, GError **error)
{
  take_word (self, "\xEF\xBB\xBF");
  if (peek (self) != '{')
    return fail_as_foreign (error);
  if (!take_items (self, "{}", take_section, earlier, error))
    return FALSE;

  const char *schema = assay_settings_get (earlier->top, "schema");

  if (schema == NULL || assay_earlier_get_analysis (earlier) == NULL)
    return fail_as_foreign (error);
  if (g_ascii_strtod (schema, NULL) != SCHEMA)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("This result has schema %s, and this version of Assay reads schema %d."),
                       schema, SCHEMA);
  return (peek (self) == '\0' && self->at == self->text + size) || fail_as_damaged (self, error);
}

static AssayEarlier *
earlier_new (void)
{
  AssayEarlier *self = g_new (AssayEarlier, 1);

  *self = (AssayEarlier){
    assay_settings_new (),
    assay_settings_new (),
    assay_settings_new (),
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) assay_table_unref),
  };
  return self;
}

AssayEarlier *
assay_earlier_read (const AssayFile *file, AssayJob *job, GError **error)
{
  g_autoptr (GBytes) bytes = assay_file_read_all (file, job, error);
  if (bytes == NULL)
    return NULL;

  const gsize size = g_bytes_get_size (bytes);
  const char *text = size > 0 ? g_bytes_get_data (bytes, NULL) : "";
  Parser parser = { text, text, .job = job };
  g_autoptr (AssayEarlier) self = earlier_new ();

  if (!parse (&parser, self, size, error) || !assay_file_check_unchanged (file, error))
    return NULL;
  return g_steal_pointer (&self);
}

AssayEarlier *
assay_earlier_new (const char *analysis, const AssaySettings *parameters,
                   const AssaySettings *values)
{
  AssayEarlier *self = earlier_new ();

  assay_settings_set (self->top, "analysis", analysis);
  assay_settings_merge (self->parameters, parameters);
  assay_settings_merge (self->values, values);
  return self;
}

void
assay_earlier_add_table (AssayEarlier *self, const char *name, const AssayTable *table)
{
  g_hash_table_insert (self->tables, g_strdup (name), assay_table_ref (table));
}

static AssayColumn *
pick_cells (const AssayColumn *column, const GArray *rows)
{
  /* It gave way to the column of the groups. */
  const char *given = assay_column_get_name (column);
  const char *name = g_str_equal (given, "group_2") ? "group" : given;
  g_autofree const char **texts = g_new (const char *, rows->len);
  g_autofree double *numbers = g_new (double, rows->len);

  for (guint i = 0; i < rows->len; i++)
    {
      texts[i] = assay_column_get_text (column, g_array_index (rows, gsize, i));
      numbers[i] = assay_column_get_number (column, g_array_index (rows, gsize, i));
    }
  return assay_column_get_type (column) == ASSAY_COLUMN_TEXT
             ? assay_column_new_texts (name, texts, rows->len)
             : assay_column_new_numbers (name, NULL, g_steal_pointer (&numbers), rows->len);
}

/* The first column tells the group. NULL if it has no rows here. */
static AssayTable *
pick_group (const AssayTable *table, const char *group)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (gsize));

  for (gsize row = 0; row < assay_table_get_rows (table); row++)
    if (g_strcmp0 (assay_column_get_text (assay_table_get_column (table, 0), row), group) == 0)
      g_array_append_val (rows, row);

  AssayTable *part = rows->len > 0 ? assay_table_new () : NULL;
  for (guint c = 1; part != NULL && c < assay_table_get_n_columns (table); c++)
    assay_table_add (part, pick_cells (assay_table_get_column (table, c), rows));
  return part;
}

AssayEarlier *
assay_earlier_dup_group (const AssayEarlier *self, const char *group)
{
  g_autoptr (AssayEarlier) part = earlier_new ();
  GHashTableIter iter;
  gpointer name, table;

  assay_settings_merge (part->top, self->top);
  assay_settings_merge (part->parameters, self->parameters);
  assay_settings_set (part->parameters, "group", NULL);
  g_hash_table_iter_init (&iter, self->tables);
  while (g_hash_table_iter_next (&iter, &name, &table))
    {
      AssayTable *own = g_str_equal (name, "annotated") ? NULL : pick_group (table, group);

      if (own != NULL)
        g_hash_table_insert (part->tables, g_strdup (name), own);
    }

  /* A group that was refused is in no table but this. */
  const AssayTable *values = assay_earlier_find_table (part, "groups");
  if (values == NULL || g_hash_table_size (part->tables) == 1)
    return NULL;
  for (guint c = 0; c < assay_table_get_n_columns (values); c++)
    {
      const AssayColumn *column = assay_table_get_column (values, c);
      g_autofree char *cell = assay_column_format_cell (column, 0);

      assay_settings_set (part->values, assay_column_get_name (column), cell);
    }
  return g_steal_pointer (&part);
}

void
assay_earlier_free (AssayEarlier *self)
{
  assay_settings_free (self->top);
  assay_settings_free (self->parameters);
  assay_settings_free (self->values);
  g_hash_table_unref (self->tables);
  g_free (self);
}

const char *
assay_earlier_get_analysis (const AssayEarlier *self)
{
  return assay_settings_get (self->top, "analysis");
}

const char *
assay_earlier_get_parameter (const AssayEarlier *self, const char *name)
{
  return assay_settings_get (self->parameters, name);
}

double
assay_earlier_get_number (const AssayEarlier *self, const char *name)
{
  const char *text = assay_settings_get (self->values, name);
  Parser parser = { text, text };
  double number;

  return text != NULL && take_number (&parser, &number) && *parser.at == '\0' ? number : NAN;
}

const AssayTable *
assay_earlier_find_table (const AssayEarlier *self, const char *name)
{
  return g_hash_table_lookup (self->tables, name);
}
