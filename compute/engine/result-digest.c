#include "engine/result-digest.h"

#include "engine/result-private.h"

static const char *
copy_text (AssayResult *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->texts, text) : NULL;
}

static gpointer
copy_remark (gconstpointer text, gpointer data)
{
  return g_strdup (text);
}

AssayResult *
assay_result_new_digest (const AssayResult *result)
{
  AssayResult *self = assay_result_new ();

  for (guint i = 0; i < result->values->len; i++)
    {
      AssayValue value = g_array_index (result->values, AssayValue, i);

      value.name = copy_text (self, value.name);
      value.label = copy_text (self, value.label);
      value.section = copy_text (self, value.section);
      value.text = copy_text (self, value.text);
      g_array_append_val (self->values, value);
    }
  g_ptr_array_extend (self->notes, result->notes, copy_remark, NULL);
  g_ptr_array_extend (self->warnings, result->warnings, copy_remark, NULL);
  g_array_append_vals (self->timings, result->timings->data, result->timings->len);
  self->agreement = result->agreement;
  return self;
}

const AssayValue *
assay_result_find_changed_value (const AssayResult *old, const AssayResult *fresh)
{
  for (guint i = 0; i < old->values->len; i++)
    {
      const AssayValue *value = &g_array_index (old->values, AssayValue, i);
      const AssayValue *now = assay_result_find_value (fresh, value->name);

      if (now != NULL && !assay_values_agree (value, now))
        return value;
    }
  return NULL;
}
