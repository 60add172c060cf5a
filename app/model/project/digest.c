/* What a project keeps of a result: its values, notes, warnings and timings. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/result-private.h"
#include "format.h"

static const char *const phase_keys[ASSAY_N_PHASES] = {
  [ASSAY_PHASE_UPLOAD] = "upload_s",
  [ASSAY_PHASE_COMPUTE] = "compute_s",
  [ASSAY_PHASE_DOWNLOAD] = "download_s",
};

static cJSON *
encode_value (const AssayValue *value)
{
  cJSON *node = cJSON_CreateObject ();

  assay_json_add_text (node, "name", value->name);
  if (value->kind == ASSAY_VALUE_NUMBER)
    assay_json_add_number (node, "number", value->number);
  else if (value->kind == ASSAY_VALUE_COUNT)
    assay_json_add_count (node, "count", value->count);
  assay_json_add_text (node, "text", value->text);
  if (value->is_boolean)
    assay_json_add (node, "boolean", cJSON_CreateTrue ());
  assay_json_add_text (node, "label", value->label);
  assay_json_add_text (node, "section", value->section);
  return node;
}

static void
decode_value (AssayJson *json, const cJSON *node, AssayResult *digest)
{
  const char *name = assay_json_get_text (json, node, "name");
  const char *label = assay_json_get_text (json, node, "label");
  const gboolean is_count = cJSON_GetObjectItemCaseSensitive (node, "count") != NULL;

  assay_json_require (json, node, "name");
  assay_result_begin_section (digest, assay_json_get_text (json, node, "section"));
  if (cJSON_GetObjectItemCaseSensitive (node, "number") != NULL)
    {
      assay_result_add_number (digest, name, label, assay_json_get_number (json, node, "number"));
      return;
    }

  /* A count may have a text too. */
  assay_result_add_text (digest, name, label, assay_json_get_text (json, node, "text"));

  AssayValue *value = &g_array_index (digest->values, AssayValue, digest->values->len - 1);

  value->kind = is_count ? ASSAY_VALUE_COUNT : ASSAY_VALUE_TEXT;
  value->count = assay_json_get_count (json, node, "count", G_MAXUINT64);
  value->is_boolean = is_count && assay_json_get_flag (json, node, "boolean");
}

static cJSON *
encode_timing (const AssayTiming *timing)
{
  cJSON *node = cJSON_CreateObject (), *workers = cJSON_CreateArray ();

  assay_json_add_text (node, "device", timing->hybrid ? "hybrid" : timing->on_gpu ? "gpu" : "cpu");
  assay_json_add_text (node, "name", timing->name);
  assay_json_add_count (node, "threads", timing->threads);
  for (guint phase = 0; phase < ASSAY_N_PHASES; phase++)
    assay_json_add_number (node, phase_keys[phase], timing->phase_seconds[phase]);
  assay_json_add_number (node, "total_s", timing->total_seconds);
  assay_json_add_number (node, "size", timing->size);
  assay_json_add_text (node, "size_unit", timing->size_unit);
  for (guint i = 0; i < timing->n_workers; i++)
    {
      cJSON *worker = cJSON_CreateObject ();

      if (timing->workers[i].gpu >= 0)
        assay_json_add_count (worker, "gpu", timing->workers[i].gpu);
      assay_json_add_count (worker, "threads", timing->workers[i].threads);
      assay_json_add_count (worker, "pieces", timing->workers[i].pieces);
      assay_json_add_count (worker, "rank", timing->workers[i].rank);
      assay_json_add_number (worker, "share", timing->workers[i].share);
      assay_json_add (workers, NULL, worker);
    }
  assay_json_add_count (node, "ranks", timing->ranks);
  assay_json_add (node, "workers", workers);
  return node;
}

static void
read_name (AssayJson *json, const cJSON *node, const char *key, char *place, gsize size)
{
  const char *text = assay_json_get_text (json, node, key);
  const char *end = place;

  /* A long one must not be cut in the middle of a character. */
  g_strlcpy (place, text != NULL ? text : "", size);
  g_utf8_validate (place, -1, &end);
  place[end - place] = '\0';
}

static double
get_amount (AssayJson *json, const cJSON *node, const char *key)
{
  const double amount = assay_json_get_number (json, node, key);

  if (!(amount >= 0 && amount <= G_MAXDOUBLE))
    assay_json_refuse (json, node, key);
  return amount;
}

static void
decode_timing (AssayJson *json, const cJSON *node, AssayResult *digest)
{
  const char *device = assay_json_get_text (json, node, "device");
  AssayTiming timing = { .threads = assay_json_get_count (json, node, "threads", G_MAXINT) };

  assay_json_require (json, node, "device");
  assay_json_require (json, node, "total_s");
  timing.on_gpu = g_strcmp0 (device, "cpu") != 0;
  timing.hybrid = g_strcmp0 (device, "hybrid") == 0;
  timing.ranks = assay_json_get_count (json, node, "ranks", G_MAXINT);
  read_name (json, node, "name", timing.name, sizeof timing.name);
  for (guint phase = 0; phase < ASSAY_N_PHASES; phase++)
    timing.phase_seconds[phase] = get_amount (json, node, phase_keys[phase]);
  timing.total_seconds = get_amount (json, node, "total_s");
  timing.size = get_amount (json, node, "size");
  read_name (json, node, "size_unit", timing.size_unit, sizeof timing.size_unit);
  ASSAY_JSON_FOREACH (json, item, assay_json_get_array (json, node, "workers"))
    if (timing.n_workers < G_N_ELEMENTS (timing.workers))
      timing.workers[timing.n_workers++] = (AssayWorkerTiming){
        .gpu = cJSON_GetObjectItemCaseSensitive (item, "gpu") != NULL
                   ? (int) assay_json_get_count (json, item, "gpu", G_MAXINT)
                   : -1,
        .threads = assay_json_get_count (json, item, "threads", G_MAXINT),
        .pieces = assay_json_get_count (json, item, "pieces", G_MAXUINT64),
        .rank = assay_json_get_count (json, item, "rank", G_MAXINT),
        .share = get_amount (json, item, "share"),
      };
  g_array_append_val (digest->timings, timing);
}

static void
add_texts (cJSON *parent, const char *key, const GPtrArray *texts)
{
  cJSON *list = cJSON_CreateArray ();

  for (guint i = 0; i < texts->len; i++)
    assay_json_add_text (list, NULL, texts->pdata[i]);
  assay_json_add_unless_empty (parent, key, list);
}

static void
read_texts (AssayJson *json, const cJSON *parent, const char *key, GPtrArray *texts)
{
  ASSAY_JSON_FOREACH (json, item, assay_json_get_array (json, parent, key))
    g_ptr_array_add (texts, g_strdup (assay_json_get_text (json, item, NULL)));
}

static cJSON *
encode_choices (const AssaySettings *choices)
{
  g_auto (GStrv) names = assay_settings_dup_names (choices);
  cJSON *node = cJSON_CreateObject ();

  for (char **name = names; *name != NULL; name++)
    assay_json_add_text (node, *name, assay_settings_get (choices, *name));
  return node;
}

void
assay_digest_encode (const AssayResult *digest, cJSON *run)
{
  cJSON *values = cJSON_CreateArray (), *timings = cJSON_CreateArray ();

  for (guint i = 0; i < digest->values->len; i++)
    assay_json_add (values, NULL, encode_value (&g_array_index (digest->values, AssayValue, i)));
  for (guint i = 0; i < digest->timings->len; i++)
    assay_json_add (timings, NULL,
                    encode_timing (&g_array_index (digest->timings, AssayTiming, i)));
  assay_json_add_unless_empty (run, "choices", encode_choices (digest->taken));
  assay_json_add (run, "values", values);
  add_texts (run, "notes", digest->notes);
  add_texts (run, "warnings", digest->warnings);
  assay_json_add (run, "timings", timings);
  if (digest->agreement != ASSAY_NOT_COMPARED)
    assay_json_add (run, "devices_agree",
                    cJSON_CreateBool (digest->agreement == ASSAY_DEVICES_AGREE));
}

AssayResult *
assay_digest_decode (AssayJson *json, const cJSON *run)
{
  const cJSON *timings = assay_json_get_array (json, run, "timings");
  AssayResult *digest = assay_result_new ();

  /* A timing is far larger than its text. */
  if (timings != NULL)
    assay_memory_check (2.0 * sizeof (AssayTiming) * cJSON_GetArraySize (timings),
                        _ ("this project"), &json->error);
  ASSAY_JSON_FOREACH (json, item, assay_json_get_object (json, run, "choices"))
    assay_settings_set (digest->taken, item->string, assay_json_get_text (json, item, NULL));
  ASSAY_JSON_FOREACH (json, item, assay_json_get_array (json, run, "values"))
    decode_value (json, item, digest);
  read_texts (json, run, "notes", digest->notes);
  read_texts (json, run, "warnings", digest->warnings);
  ASSAY_JSON_FOREACH (json, item, timings)
    decode_timing (json, item, digest);

  /* Whatever shows a run counts on its having been timed. */
  if (digest->timings->len == 0)
    assay_json_refuse (json, run, "timings");
  if (cJSON_GetObjectItemCaseSensitive (run, "devices_agree") != NULL)
    digest->agreement = assay_json_get_flag (json, run, "devices_agree") ? ASSAY_DEVICES_AGREE
                                                                         : ASSAY_DEVICES_DIFFER;
  return digest;
}
