/* JSON: an array of flat objects, one object a line, or an object of equally long arrays. Records
 * are parsed one at a time, since cJSON takes 64 bytes and more for each value. */
#include "data/formats/formats.h"

#include <cJSON.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <locale.h>
#include <string.h>

#include "base/memory.h"
#include "data/bounds.h"
#include "data/formats/json-runs.h"
#include "data/text/encoding.h"
#include "data/text/grid.h"

#define BLANKS " \t\r\n"
#define BYTES_PER_VALUE 96

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cJSON, cJSON_Delete)

typedef struct
{
  guint column;
  const cJSON *value;
} Entry;

typedef struct
{
  AssayReading *reading;
  const char *text, *end, *at;
  AssayBuffer object;      /* The one in hand, as cJSON gets it. */
  GPtrArray *keys, *names; /* As written, and trimmed. */
  GHashTable *columns;     /* From a key to its column, from 1. */
  GArray *entries;         /* Of the row in hand. */
  AssayGrid grid;
} Parser;

static void
parser_clear (Parser *self)
{
  assay_buffer_clear (&self->object);
  g_hash_table_unref (self->columns);
  g_ptr_array_unref (self->keys);
  g_ptr_array_unref (self->names);
  g_array_unref (self->entries);
  assay_grid_clear (&self->grid);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parser, parser_clear)

static gsize
count_lines (const char *start, const char *end)
{
  gsize lines = 0;

  for (; start < end; start++)
    lines += *start == '\n' || (*start == '\r' && start[1] != '\n');
  return lines;
}

/* The fault is `lines` below `where`. */
static gboolean
fail_as_invalid (const Parser *self, const char *where, gsize lines, GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("The JSON is not valid, or is cut off, on line %zu."),
                     1 + count_lines (self->text, where) + lines);
}

static gboolean
take (Parser *self, char byte)
{
  self->at += strspn (self->at, BLANKS);
  if (*self->at != byte)
    return FALSE;
  self->at++;
  return TRUE;
}

static const char *
skip_string (const char *at)
{
  for (at++; *(at += strcspn (at, "\"\\")) == '\\' && at[1] != '\0';)
    at += 2;
  return at + (*at != '\0');
}

/* Copies the object that starts here. Python's NaN and Infinity become JSON on the way. */
static gboolean
copy_object (Parser *self, GError **error)
{
  const char *copied = self->at;
  gsize values = 0;
  int depth = 0;

  self->object.size = 0;
  do
    {
      const char *at = self->at + strcspn (self->at, "\"{}[],NI");
      AssaySpan word = { at,
                         at + strnlen (at, *at == 'N' || *at == 'I' ? strlen ("Infinity") : 0) };

      if (*at == '\0')
        return fail_as_invalid (self, at, 0, error);
      depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
      values += *at == ',';
      if (depth > ASSAY_MAX_JSON_DEPTH)
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("The JSON is nested deeper than the limit of %d levels."),
                           ASSAY_MAX_JSON_DEPTH);
      self->at = *at == '"' ? skip_string (at) : at + 1;
      if (assay_span_take (&word, "NaN") || assay_span_take (&word, "Infinity"))
        {
          const char *valid = *at == 'N' ? "null" : "1e999";

          if (!assay_buffer_append (&self->object, copied, at - copied, error)
              || !assay_buffer_append (&self->object, valid, strlen (valid), error))
            return FALSE;
          self->at = copied = word.start;
        }
    }
  while (depth > 0);

  return assay_memory_check ((double) values * BYTES_PER_VALUE, _ ("the JSON"), error)
         && assay_buffer_append (&self->object, copied, self->at - copied, error);
}

static cJSON *
take_object (Parser *self, GError **error)
{
  const char *const start = self->at += strspn (self->at, BLANKS);
  const char *end = NULL;

  if (*start == '[')
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                   _ ("The JSON has arrays for rows. A table is an array of flat objects, one such "
                      "object a line, or an object of equally long arrays."));
      return NULL;
    }
  if (*start != '{')
    {
      fail_as_invalid (self, start, 0, error);
      return NULL;
    }
  if (!copy_object (self, error) || !assay_buffer_append (&self->object, "", 1, error))
    return NULL;

  /* cJSON does not tell a lack of memory from a fault in the text. */
  errno = 0;

  cJSON *object = cJSON_ParseWithLengthOpts (self->object.data, self->object.size, &end, TRUE);

  if (object == NULL && errno == ENOMEM)
    assay_fail_no_memory (error);
  else if (object == NULL)
    fail_as_invalid (self, start, count_lines (self->object.data, end), error);
  return object;
}

static gboolean
find_column (Parser *self, const char *key, guint *column, GError **error)
{
  guint found = GPOINTER_TO_UINT (g_hash_table_lookup (self->columns, key));

  if (found == 0)
    {
      g_ptr_array_add (self->keys, g_strdup (key));
      g_ptr_array_add (self->names, g_strstrip (g_strdup (key)));
      found = self->names->len;
      g_hash_table_insert (self->columns, self->keys->pdata[found - 1], GUINT_TO_POINTER (found));
    }
  *column = found - 1;
  return assay_check_columns (found, error);
}

static gboolean
add_cell (Parser *self, guint column, const cJSON *value, GError **error)
{
  if (cJSON_IsNumber (value))
    return assay_grid_add_number (&self->grid, column, value->valuedouble, error);
  if (cJSON_IsBool (value))
    return assay_grid_add_number (&self->grid, column, cJSON_IsTrue (value), error);
  if (cJSON_IsString (value))
    return assay_grid_add_string (&self->grid, column, value->valuestring, error);
  return cJSON_IsNull (value)
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("The JSON under “%s” is nested. A table is an array of flat objects, "
                           "one such object a line, or an object of equally long arrays. In "
                           "pandas, that is orient=\"records\"."),
                        (const char *) self->names->pdata[column]);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return (int) ((const Entry *) a)->column - (int) ((const Entry *) b)->column;
}

/* Makes an entry of each member, in the order of the columns. */
static gboolean
list_members (Parser *self, const cJSON *object, GError **error)
{
  g_array_set_size (self->entries, 0);
  for (Entry entry = { .value = object->child }; entry.value != NULL;
       entry.value = entry.value->next)
    {
      if (!find_column (self, entry.value->string, &entry.column, error))
        return FALSE;
      g_array_append_val (self->entries, entry);
    }
  g_array_sort (self->entries, compare_entries);

  const Entry *entries = (const Entry *) self->entries->data;

  for (guint i = 1; i < self->entries->len; i++)
    if (entries[i].column == entries[i - 1].column)
      return assay_fail (error, ASSAY_ERROR_INPUT,
                         _ ("The key “%s” stands twice in the object that ends on line %zu."),
                         entries[i].value->string, 1 + count_lines (self->text, self->at));
  return TRUE;
}

static gboolean
add_row (Parser *self, GError **error)
{
  const Entry *entries = (const Entry *) self->entries->data;

  for (guint i = 0; i < self->entries->len; i++)
    if (!add_cell (self, entries[i].column, entries[i].value, error))
      return FALSE;
  return assay_grid_end_row (&self->grid, TRUE, error)
         && assay_job_check (self->reading->job, error);
}

static gboolean
holds_only_arrays (const cJSON *object)
{
  for (const cJSON *member = object->child; member != NULL; member = member->next)
    if (!cJSON_IsArray (member))
      return FALSE;
  return object->child != NULL;
}

/* cJSON's own count is an int. */
static gsize
count_items (const cJSON *array)
{
  gsize n = 0;

  for (const cJSON *item = array->child; item != NULL; item = item->next)
    n++;
  return n;
}

/* The entries are arrays, and are walked side by side. */
static gboolean
add_arrays (Parser *self, GError **error)
{
  Entry *entries = (Entry *) self->entries->data;
  const gsize rows = count_items (entries[0].value);

  for (guint i = 0; i < self->entries->len; i++)
    {
      if (count_items (entries[i].value) != rows)
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("The arrays must be equally long, but “%s” has %zu items and “%s” "
                              "has %zu."),
                           (const char *) self->names->pdata[0], rows, entries[i].value->string,
                           count_items (entries[i].value));
      entries[i].value = entries[i].value->child;
    }
  for (gsize row = 0; row < rows; row++)
    {
      if (!add_row (self, error))
        return FALSE;
      for (guint i = 0; i < self->entries->len; i++)
        entries[i].value = entries[i].value->next;
    }
  return TRUE;
}

static gboolean
parse (Parser *self, GError **error)
{
  const gboolean in_array = take (self, '[');
  g_autoptr (AssayJsonRuns) runs = NULL;
  gboolean more = TRUE;

  for (gsize record = 0; more; record++)
    {
      const char *const start = self->at;
      g_autoptr (cJSON) object = take_object (self, error);

      if (object == NULL || !list_members (self, object, error))
        return FALSE;
      assay_job_advance (self->reading->job, (double) (self->at - start) / 2);
      more = in_array ? take (self, ',') : self->at[strspn (self->at, BLANKS)] != '\0';
      if (!in_array && record == 0 && !more && holds_only_arrays (object))
        return add_arrays (self, error);
      if (record == 0)
        runs = assay_json_runs_new ((AssaySpan){ self->text, self->end }, self->at, in_array,
                                    self->keys, self->reading->job, error);
      if (runs == NULL || !add_row (self, error)
          || (more && !assay_json_runs_take (runs, &self->at, &self->grid, error)))
        return FALSE;
    }
  if ((in_array && !take (self, ']')) || self->at[strspn (self->at, BLANKS)] != '\0')
    return fail_as_invalid (self, self->at + strspn (self->at, BLANKS), 0, error);
  return TRUE;
}

gboolean
assay_read_json (AssayReading *reading, GError **error)
{
  g_autoptr (GBytes) bytes = assay_decode_text (reading, error);

  if (bytes == NULL)
    return FALSE;
  if (g_bytes_get_size (bytes) == 0)
    return assay_fail_no_data (error);

  g_auto (Parser) self = {
    .reading = reading,
    .text = g_bytes_get_data (bytes, NULL),
    .end = (const char *) g_bytes_get_data (bytes, NULL) + g_bytes_get_size (bytes),
    .at = g_bytes_get_data (bytes, NULL),
    .keys = g_ptr_array_new_with_free_func (g_free),
    .names = g_ptr_array_new_with_free_func (g_free),
    .columns = g_hash_table_new (g_str_hash, g_str_equal),
    .entries = g_array_new (FALSE, FALSE, sizeof (Entry)),
  };

  /* cJSON reads numbers by the thread's locale. */
  const locale_t plain = newlocale (LC_NUMERIC_MASK, "C", duplocale (uselocale (NULL)));
  const locale_t before = uselocale (plain);
  const gboolean parsed = parse (&self, error);

  uselocale (before);
  freelocale (plain);
  return parsed && assay_grid_read_records (&self.grid, reading, self.names, error);
}
