#include "data/input-fields.h"

static void
suggestion_clear (gpointer data)
{
  g_free (((AssaySuggestion *) data)->value);
}

AssayInput *
assay_input_new (const char *path, const AssaySettings *settings, AssayTable *table)
{
  AssayInput *self = g_atomic_rc_box_new0 (AssayInput);

  self->path = g_strdup (path);
  self->table = table;
  self->rows = assay_table_get_rows (table);
  self->warnings = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->suggestions = g_array_new (FALSE, FALSE, sizeof (AssaySuggestion));
  g_array_set_clear_func (self->suggestions, suggestion_clear);
  self->settings = assay_settings_new ();
  for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
    assay_settings_set (self->settings, option->name, assay_settings_get (settings, option->name));
  return self;
}

void
assay_input_set_stack (AssayInput *self, AssayStack *stack)
{
  self->stack = stack;
  for (guint i = 0; stack != NULL && i < assay_stack_get_n_pages (stack); i++)
    self->rows += assay_image_get_shape (assay_stack_get_page (stack, i))->height;
}

AssayInput *
assay_input_new_for_table (const char *name, const AssayTable *table)
{
  return assay_input_new (name, NULL, assay_table_ref (table));
}

AssayInput *
assay_input_new_for_stack (const char *name, const AssayStack *stack)
{
  AssayInput *self = assay_input_new (name, NULL, assay_table_new ());

  assay_input_set_stack (self, assay_stack_ref (stack));
  return self;
}

AssayInput *
assay_input_new_record (const char *path, const AssayInput *read)
{
  AssayInput *self = assay_input_new (path, NULL, assay_table_new ());

  if (read == NULL)
    return self;
  self->rows = read->rows;
  self->format = read->format;
  self->sha256 = g_strdup (assay_input_get_sha256 (read));
  self->load_seconds = read->load_seconds;
  for (guint i = 0; i < read->warnings->len; i++)
    g_ptr_array_add (self->warnings, g_strdup (read->warnings->pdata[i]));
  return self;
}

AssayInput *
assay_input_new_for_bytes (const char *path, GBytes *content)
{
  AssayInput *self = assay_input_new_record (path, NULL);

  self->sha256 = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, content);
  return self;
}

AssayInput *
assay_input_new_for_earlier (const char *path, AssayEarlier *earlier)
{
  AssayInput *self = assay_input_new_record (path, NULL);

  self->earlier = earlier;
  return self;
}

void
assay_input_set_stand_in (AssayInput *self)
{
  self->is_stand_in = TRUE;
}

gboolean
assay_input_is_stand_in (const AssayInput *self)
{
  return self->is_stand_in;
}

AssayInput *
assay_input_ref (const AssayInput *self)
{
  return g_atomic_rc_box_acquire ((AssayInput *) self);
}

static void
input_clear (gpointer data)
{
  AssayInput *self = data;

  g_free (self->path);
  assay_settings_free (self->settings);
  assay_table_unref (self->table);
  g_clear_pointer (&self->stack, assay_stack_unref);
  g_free (self->sha256);
  g_ptr_array_unref (self->warnings);
  g_array_unref (self->suggestions);
  g_clear_pointer (&self->kept, assay_file_unref);
  g_clear_pointer (&self->digest, assay_digest_free);
  g_clear_pointer (&self->earlier, assay_earlier_free);
}

void
assay_input_unref (AssayInput *self)
{
  g_atomic_rc_box_release_full (self, input_clear);
}

const char *
assay_input_get_path (const AssayInput *self)
{
  return self->path;
}

const AssayTable *
assay_input_get_table (const AssayInput *self)
{
  return self->table;
}

const AssayStack *
assay_input_get_stack (const AssayInput *self)
{
  return self->stack;
}

gsize
assay_input_get_rows (const AssayInput *self)
{
  return self->rows;
}

gsize
assay_input_get_first_row (const AssayInput *self)
{
  return self->first_row;
}

const AssaySettings *
assay_input_get_settings (const AssayInput *self)
{
  return self->settings;
}

gboolean
assay_input_is_current (const AssayInput *self)
{
  const struct stat *then = &self->status;
  struct stat now;

  return S_ISREG (then->st_mode) && stat (self->path, &now) == 0 && now.st_dev == then->st_dev
         && now.st_ino == then->st_ino && now.st_size == then->st_size
         && now.st_mtim.tv_sec == then->st_mtim.tv_sec
         && now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

const char *
assay_input_get_sha256 (const AssayInput *self)
{
  return self->digest != NULL ? assay_digest_wait (self->digest) : self->sha256;
}

double
assay_input_get_load_seconds (const AssayInput *self)
{
  return self->load_seconds;
}

const char *const *
assay_input_get_warnings (const AssayInput *self)
{
  return (const char *const *) self->warnings->pdata;
}

const AssaySuggestion *
assay_input_get_suggestions (const AssayInput *self, guint *n)
{
  *n = self->suggestions->len;
  return (const AssaySuggestion *) self->suggestions->data;
}

gboolean
assay_input_is_in_doubt (const AssayInput *self)
{
  return self->in_doubt;
}

const char *
assay_input_get_format (const AssayInput *self)
{
  return self->format;
}

const AssayTextFacts *
assay_input_get_text_facts (const AssayInput *self)
{
  return &self->text;
}

const AssayEarlier *
assay_input_get_earlier (const AssayInput *self)
{
  return self->earlier;
}
