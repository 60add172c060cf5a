#include "engine/result-document-private.h"

#include <math.h>

#include "base/format.h"
#include "base/json.h"
#include "data/input-private.h"
#include "engine/option-private.h"
#include "engine/result-private.h"

#define SCHEMA 1

/* cJSON's own numbers lose digits, so all go in as raw text. */
static AssayText
spell_number (double number)
{
  return isfinite (number) ? assay_format_exact (number) : (AssayText){ "null" };
}

static AssayText
spell_integer (guint64 integer)
{
  AssayText out;

  /* That is exact here, and several times quicker than printf. */
  if (integer < (guint64) 1e15)
    return assay_format_exact ((double) integer);
  g_snprintf (out.text, sizeof out.text, "%" G_GUINT64_FORMAT, integer);
  return out;
}

static AssayText
spell_count (guint64 count)
{
  return count != ASSAY_COUNT_MISSING ? spell_integer (count) : spell_number (NAN);
}

static cJSON *
make_number (double number)
{
  return cJSON_CreateRaw (spell_number (number).text);
}

static cJSON *
make_count (guint64 count)
{
  return cJSON_CreateRaw (spell_count (count).text);
}

/* File names need not be UTF-8, but JSON must be. */
static cJSON *
make_text (const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  return valid != NULL ? cJSON_CreateString (valid) : cJSON_CreateNull ();
}

/* Frees `node`. */
static void
write_node (cJSON *node, FILE *stream)
{
  assay_json_print_compactly (node, stream);
  cJSON_Delete (node);
}

/* A list of one is just that item, and an empty one is null. */
static cJSON *
simplify_list (cJSON *list)
{
  if (cJSON_GetArraySize (list) > 1)
    return list;

  cJSON *item = cJSON_DetachItemFromArray (list, 0);
  cJSON_Delete (list);
  return item != NULL ? item : cJSON_CreateNull ();
}

static cJSON *
make_list_parameter (const AssayOption *option, gconstpointer field)
{
  const AssayNumbers *numbers = field;
  const AssayColumns *columns = field;

  if (option->type == ASSAY_OPTION_COLUMNS && columns->keyword != NULL)
    return make_text (columns->keyword);

  cJSON *list = cJSON_CreateArray ();
  if (option->type == ASSAY_OPTION_NUMBERS)
    for (gsize i = 0; i < numbers->n; i++)
      assay_json_add (list, NULL, make_number (numbers->items[i]));
  else
    for (gsize i = 0; i < columns->n; i++)
      assay_json_add (list, NULL, make_text (assay_column_get_name (columns->items[i])));
  return simplify_list (list);
}

static cJSON *
make_integer_parameter (const AssayOption *option, gint64 value)
{
  if (value == ASSAY_UNSET)
    return cJSON_CreateNull ();
  if (value < 0 && option->choices != NULL)
    return make_text (option->choices[ASSAY_KEYWORD (value)].name);
  return make_number ((double) value);
}

static cJSON *
make_range_parameter (const AssayRange *range)
{
  g_autofree char *text = g_strdup_printf ("%zu:%zu", range->first, range->last);

  return make_text (range->first > 0 ? text : NULL);
}

static cJSON *
make_file_parameter (const AssayOption *option, const AssayFileArgument *file)
{
  return make_text (file->keyword >= 0 ? option->choices[file->keyword].name : file->path);
}

static cJSON *
make_lines_parameter (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);
  cJSON *list = cJSON_CreateArray ();

  for (char **line = lines; *line != NULL; line++)
    assay_json_add (list, NULL, make_text (*line));
  return simplify_list (list);
}

static cJSON *
make_parameter (const AssayOption *option, gconstpointer field)
{
  switch (option->type)
    {
    case ASSAY_OPTION_FLAG:
      return cJSON_CreateBool (*(const gboolean *) field);
    case ASSAY_OPTION_INTEGER:
      return make_integer_parameter (option, *(const gint64 *) field);
    case ASSAY_OPTION_SEED:
      return cJSON_CreateRaw (spell_integer (*(const guint64 *) field).text);
    case ASSAY_OPTION_SIZE:
      return *(const guint64 *) field > 0 ? make_count (*(const guint64 *) field)
                                          : cJSON_CreateNull ();
    case ASSAY_OPTION_NUMBER:
      return make_number (*(const double *) field);
    case ASSAY_OPTION_RANGE:
      return make_range_parameter (field);
    case ASSAY_OPTION_CHOICE:
      return make_text (*(const int *) field >= 0 ? option->choices[*(const int *) field].name
                                                  : NULL);
    case ASSAY_OPTION_TEXT:
      return (option->repeatable ? make_lines_parameter : make_text) (*(const char *const *) field);
    case ASSAY_OPTION_FILE:
      return make_file_parameter (option, field);
    case ASSAY_OPTION_NUMBERS:
    case ASSAY_OPTION_COLUMNS:
      return make_list_parameter (option, field);
    }
  g_return_val_if_reached (NULL);
}

static cJSON *
make_taken_parameter (const AssayOption *option, const char *taken)
{
  if (option->type == ASSAY_OPTION_TEXT)
    return make_text (taken);
  if (option->type == ASSAY_OPTION_FLAG)
    return cJSON_CreateBool (!g_str_equal (taken, "0"));
  if (option->type == ASSAY_OPTION_CHOICE)
    return make_text (option->choices[g_ascii_strtoull (taken, NULL, 10)].name);
  return cJSON_CreateRaw (taken);
}

static cJSON *
make_parameters (const AssayResult *self)
{
  cJSON *object = cJSON_CreateObject ();

  for (guint i = 0; i < self->arguments->len; i++)
    {
      const char *fields = assay_arguments_get (self->arguments->pdata[i]);

      for (const AssayOption *option = assay_arguments_get_options (self->arguments->pdata[i]);
           option->name != NULL; option++)
        {
          const char *taken = assay_settings_get (self->taken, option->name);

          assay_json_add (object, option->name,
                          taken != NULL ? make_taken_parameter (option, taken)
                                        : make_parameter (option, fields + option->offset));
        }
    }
  return object;
}

static cJSON *
make_inputs (const AssayResult *self)
{
  cJSON *list = cJSON_CreateArray ();

  for (guint i = 0; i < self->inputs->len; i++)
    {
      const AssayInput *input = self->inputs->pdata[i];
      cJSON *object = cJSON_CreateObject ();

      assay_json_add (object, "path", make_text (assay_input_get_path (input)));
      assay_json_add (object, "sha256", make_text (assay_input_get_sha256 (input)));
      assay_json_add (object, "rows", make_count (assay_input_get_rows (input)));
      assay_json_add (object, "rows_dropped",
                      make_count (i < ASSAY_MAX_INPUTS ? self->rows_dropped[i] : 0));
      assay_json_add (object, "rows_filtered",
                      make_count (i < ASSAY_MAX_INPUTS ? self->rows_filtered[i] : 0));
      assay_json_add (list, NULL, object);
    }
  return list;
}

static cJSON *
make_values (const AssayResult *self)
{
  cJSON *object = cJSON_CreateObject ();

  for (guint i = 0; i < self->values->len; i++)
    {
      const AssayValue *value = &g_array_index (self->values, AssayValue, i);

      assay_json_add (object, value->name,
                      value->kind == ASSAY_VALUE_TEXT    ? make_text (value->text)
                      : value->is_boolean                ? cJSON_CreateBool (value->count != 0)
                      : value->kind == ASSAY_VALUE_COUNT ? make_count (value->count)
                                                         : make_number (value->number));
    }
  return object;
}

static cJSON *
make_worker (const AssayWorkerTiming *worker, gboolean has_ranks)
{
  g_autofree char *gpu = g_strdup_printf ("gpu:%d", worker->gpu);
  cJSON *object = cJSON_CreateObject ();

  assay_json_add (object, "device", make_text (worker->gpu >= 0 ? gpu : "cpu"));
  assay_json_add (object, "threads", make_count (worker->threads));
  assay_json_add (object, "pieces", make_count (worker->pieces));
  assay_json_add (object, "share", make_number (worker->share));
  if (has_ranks)
    assay_json_add (object, "rank", make_count (worker->rank));
  return object;
}

static cJSON *
make_run (const AssayTiming *timing)
{
  static const char *const phases[] = { "upload_s", "compute_s", "download_s" };
  cJSON *object = cJSON_CreateObject ();

  assay_json_add (object, "device",
                  make_text (timing->hybrid   ? "hybrid"
                             : timing->on_gpu ? "gpu"
                                              : "cpu"));
  assay_json_add (object, "name", make_text (timing->name));
  for (int phase = 0; phase < ASSAY_N_PHASES; phase++)
    assay_json_add (object, phases[phase], make_number (timing->phase_seconds[phase]));
  assay_json_add (object, "total_s", make_number (timing->total_seconds));
  if (timing->ranks > 1)
    {
      assay_json_add (object, "ranks", make_count (timing->ranks));
      assay_json_add (object, "exchanges", make_count (timing->exchanges));
      assay_json_add (object, "bytes_exchanged", make_count (timing->bytes_exchanged));
    }

  cJSON *workers = cJSON_CreateArray ();
  assay_json_add (object, "workers", workers);
  for (guint i = 0; i < timing->n_workers; i++)
    assay_json_add (workers, NULL, make_worker (&timing->workers[i], timing->ranks > 1));
  return object;
}

static cJSON *
make_timing (const AssayResult *self)
{
  cJSON *object = cJSON_CreateObject ();
  double load_seconds = 0;

  for (guint i = 0; i < self->inputs->len; i++)
    load_seconds += assay_input_get_load_seconds (self->inputs->pdata[i]);
  assay_json_add (object, "load_s", make_number (load_seconds));

  cJSON *runs = cJSON_CreateArray ();
  assay_json_add (object, "runs", runs);
  for (guint i = 0; i < self->timings->len; i++)
    assay_json_add (runs, NULL, make_run (&g_array_index (self->timings, AssayTiming, i)));

  if (self->agreement != ASSAY_NOT_COMPARED)
    assay_json_add (object, "agree", cJSON_CreateBool (self->agreement == ASSAY_DEVICES_AGREE));
  return object;
}

cJSON *
assay_result_make_circumstances (const AssayResult *self)
{
  cJSON *object = cJSON_CreateObject ();

  assay_json_add (object, "parameters", make_parameters (self));
  assay_json_add (object, "inputs", make_inputs (self));
  assay_json_add (object, "timing", make_timing (self));
  return object;
}

static cJSON *
make_texts (const GPtrArray *texts)
{
  cJSON *list = cJSON_CreateArray ();

  for (guint i = 0; i < texts->len; i++)
    assay_json_add (list, NULL, make_text (texts->pdata[i]));
  return list;
}

/* Columns are streamed, since a node for each cell would take 64 bytes. */
static void
write_column (const AssayColumn *column, FILE *stream)
{
  const AssayColumnType type = assay_column_get_type (column);

  write_node (make_text (assay_column_get_name (column)), stream);
  fputs (": [", stream);
  for (gsize row = 0; row < assay_column_get_rows (column); row++)
    {
      if (row > 0)
        fputc_unlocked (',', stream);
      if (type == ASSAY_COLUMN_TEXT)
        write_node (make_text (assay_column_get_text (column, row)), stream);
      else if (type == ASSAY_COLUMN_COUNT)
        fputs_unlocked (spell_count (assay_column_get_count (column, row)).text, stream);
      else
        fputs_unlocked (spell_number (assay_column_get_number (column, row)).text, stream);
    }
  fputc (']', stream);
}

static void
write_member (const char *name, cJSON *node, FILE *stream)
{
  fprintf (stream, ",\n  \"%s\": ", name);
  write_node (node, stream);
}

static void
write_tables (const AssayResult *self, FILE *stream)
{
  g_autoptr (GPtrArray) left_out = g_ptr_array_new ();

  fputs (",\n  \"tables\": {", stream);
  for (guint i = 0; i < self->tables->len; i++)
    {
      const AssayNamedTable *named = &g_array_index (self->tables, AssayNamedTable, i);

      if (assay_named_table_is_elsewhere (named)
          || (named->per_row && assay_table_get_rows (named->table) > ASSAY_DOCUMENT_MOST_ROWS))
        {
          g_ptr_array_add (left_out, (gpointer) named->name);
          continue;
        }
      fputs (i > left_out->len ? ",\n    " : "\n    ", stream);
      write_node (make_text (named->name), stream);
      fputs (": {", stream);
      for (guint c = 0; c < assay_table_get_n_columns (named->table); c++)
        {
          fputs (c > 0 ? ",\n      " : "\n      ", stream);
          write_column (assay_table_get_column (named->table, c), stream);
        }
      fputs ("\n    }", stream);
    }
  fputs ("\n  }", stream);
  if (left_out->len > 0)
    write_member ("tables_left_out", make_texts (left_out), stream);
}

void
assay_result_write_json (const AssayResult *self, FILE *stream)
{
  fprintf (stream, "{\n  \"schema\": %d", SCHEMA);
  write_member ("analysis", make_text (self->analysis), stream);
  write_member ("parameters", make_parameters (self), stream);
  write_member ("inputs", make_inputs (self), stream);
  write_member ("values", make_values (self), stream);
  write_tables (self, stream);
  write_member ("timing", make_timing (self), stream);
  write_member ("notes", make_texts (self->notes), stream);
  write_member ("warnings", make_texts (self->warnings), stream);
  fputs ("\n}\n", stream);
}
