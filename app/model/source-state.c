#include "source-state.h"

static void
insert_style_cb (gpointer name, gpointer style, gpointer styles)
{
  g_hash_table_insert (styles, g_strdup (name), assay_settings_copy (style));
}

void
assay_styles_assign (GHashTable *to, GHashTable *from)
{
  g_hash_table_remove_all (to);
  g_hash_table_foreach (from, insert_style_cb, to);
}

GHashTable *
assay_styles_copy (GHashTable *styles)
{
  GHashTable *copy = g_hash_table_new_similar (styles);

  assay_styles_assign (copy, styles);
  return copy;
}

static gpointer
copy_definition (gconstpointer definition, gpointer data)
{
  return assay_definition_copy (definition);
}

static AssaySettings **
share_shaping (const AssaySource *source, const AssaySourceState *earlier)
{
  if (earlier != NULL && assay_settings_equal (*earlier->shaping, source->shaping))
    return g_rc_box_acquire (earlier->shaping);

  AssaySettings **shaping = g_rc_box_new (AssaySettings *);

  *shaping = assay_settings_copy (source->shaping);
  return shaping;
}

static void
clear_shaping (gpointer shaping)
{
  assay_settings_free (*(AssaySettings **) shaping);
}

AssaySourceState *
assay_source_state_new (AssaySource *source, const AssaySourceState *earlier)
{
  AssaySourceState *self = g_rc_box_new (AssaySourceState);

  *self = (AssaySourceState){
    .source = assay_source_ref (source),
    .input = source->input,
    .chosen = source->chosen != NULL ? source->chosen - source->offers : 0,
    .settings = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_settings_free),
    .second = source->second,
    .shaping = share_shaping (source, earlier),
    .plot = assay_settings_copy (source->plot),
    .definitions = g_ptr_array_copy (source->definitions, copy_definition, NULL),
    .selection = source->selection != NULL ? assay_row_set_ref (source->selection) : NULL,
    .styles = assay_styles_copy (source->styles),
  };
  for (guint i = 0; i < source->n_offers; i++)
    g_ptr_array_add (self->settings, assay_settings_copy (source->offers[i].settings));
  return self;
}

AssaySourceState *
assay_source_state_ref (AssaySourceState *self)
{
  return g_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  AssaySourceState *self = data;

  g_hash_table_unref (self->styles);
  g_clear_pointer (&self->selection, assay_row_set_unref);
  g_ptr_array_unref (self->definitions);
  assay_settings_free (self->plot);
  g_rc_box_release_full (self->shaping, clear_shaping);
  g_ptr_array_unref (self->settings);
  assay_source_unref (self->source);
}

void
assay_source_state_unref (AssaySourceState *self)
{
  g_rc_box_release_full (self, clear);
}

static void
assign (AssaySettings *to, const AssaySettings *from)
{
  assay_settings_intersect (to, from);
  assay_settings_merge (to, from);
}

void
assay_source_state_apply (const AssaySourceState *self)
{
  AssaySource *source = self->source;

  for (guint i = 0; i < source->n_offers; i++)
    assign (source->offers[i].settings, g_ptr_array_index (self->settings, i));
  if (source->chosen != NULL)
    source->chosen = &source->offers[self->chosen];
  source->second = self->second;
  assign (source->shaping, *self->shaping);
  assign (source->plot, self->plot);
  g_ptr_array_unref (source->definitions);
  source->definitions = g_ptr_array_copy (self->definitions, copy_definition, NULL);
  g_clear_pointer (&source->selection, assay_row_set_unref);
  source->selection = self->selection != NULL ? assay_row_set_ref (self->selection) : NULL;
  assay_styles_assign (source->styles, self->styles);
}

void
assay_change_add (AssayChange *change, gconstpointer owner, const char *name, gboolean abrupt)
{
  g_string_append_printf (change->topic, "%p %s\n", owner, name);
  change->abrupt |= abrupt;
}

static gboolean
is_chosen (const AssayOption *option)
{
  return option->type == ASSAY_OPTION_FLAG || option->type == ASSAY_OPTION_CHOICE
         || option->type == ASSAY_OPTION_COLUMNS || option->type == ASSAY_OPTION_FILE;
}

void
assay_change_add_settings (AssayChange *change, gconstpointer owner, const AssaySettings *a,
                           const AssaySettings *b, const AssayOption *options)
{
  const gsize before = change->topic->len;

  if (a == b || assay_settings_equal (a, b))
    return;
  for (const AssayOption *option = options; option != NULL && option->name != NULL; option++)
    if (g_strcmp0 (assay_settings_get (a, option->name), assay_settings_get (b, option->name)) != 0)
      assay_change_add (change, owner, option->name, is_chosen (option));
  if (change->topic->len == before)
    assay_change_add (change, owner, "settings", TRUE);
}

static gboolean
style_differs_cb (gpointer name, gpointer style, gpointer styles)
{
  const AssaySettings *other = g_hash_table_lookup (styles, name);

  return other == NULL || !assay_settings_equal (style, other);
}

void
assay_change_add_styles (AssayChange *change, GHashTable *a, GHashTable *b)
{
  if (g_hash_table_size (a) != g_hash_table_size (b)
      || g_hash_table_find (a, style_differs_cb, b) != NULL)
    assay_change_add (change, NULL, "styles", TRUE);
}

static void
add_definitions (AssayChange *change, gconstpointer owner, const GPtrArray *a, const GPtrArray *b)
{
  if (a->len != b->len)
    {
      assay_change_add (change, owner, "definitions", TRUE);
      return;
    }
  for (guint i = 0; i < a->len; i++)
    {
      const AssayDefinition *x = g_ptr_array_index (a, i), *y = g_ptr_array_index (b, i);

      if (!g_str_equal (x->name, y->name) || !g_str_equal (x->unit, y->unit)
          || !g_str_equal (x->expression, y->expression))
        assay_change_add (change, owner, "definition", FALSE);
    }
}

void
assay_change_add_source (AssayChange *change, const AssaySourceState *a, const AssaySourceState *b)
{
  const AssaySource *source = a->source;

  if (a == b)
    return;
  if (source != b->source || a->input != b->input)
    {
      assay_change_add (change, source, "input", TRUE);
      return;
    }
  if (a->chosen != b->chosen || a->second != b->second)
    assay_change_add (change, source, "analysis", TRUE);
  for (guint i = 0; i < source->n_offers; i++)
    assay_change_add_settings (change, &source->offers[i], g_ptr_array_index (a->settings, i),
                               g_ptr_array_index (b->settings, i),
                               source->offers[i].plugin->options);
  assay_change_add_settings (change, source, *a->shaping, *b->shaping,
                             assay_shaping_get_options (NULL));
  add_definitions (change, source, a->definitions, b->definitions);
  if (a->selection != b->selection)
    assay_change_add (change, source, "selection", b->selection == NULL);
  assay_change_add_settings (change, source, a->plot, b->plot, NULL);
  assay_change_add_styles (change, a->styles, b->styles);
}
