/* The life of origins and recipes. */
#include "recipe.h"

#include <glib/gi18n-lib.h>

#include "engine/registry.h"

static char *
make_title (const AssayOrigin *self)
{
  const AssayPlugin *plugin = NULL;
  const AssayExample *example = self->kind == ASSAY_ORIGIN_EXAMPLE
                                    ? assay_registry_find_example (self->name, &plugin, NULL)
                                    : NULL;

  if (example != NULL)
    return g_strdup (assay_plugin_translate (plugin, example->title));
  if (self->kind == ASSAY_ORIGIN_PASTE)
    return g_strdup (_ ("Pasted Table"));
  return g_filename_display_basename (self->name);
}

AssayOrigin *
assay_origin_new (const AssayOrigin *fields)
{
  AssayOrigin *self = g_atomic_rc_box_new0 (AssayOrigin);
  AssaySettings *reading = assay_settings_new ();

  assay_settings_take_over (reading, fields->reading, assay_input_get_options ());
  self->kind = fields->kind;
  self->title = fields->title != NULL ? g_strdup (fields->title) : make_title (fields);
  self->name = fields->kind == ASSAY_ORIGIN_FILE ? g_canonicalize_filename (fields->name, NULL)
                                                 : g_strdup (fields->name);
  self->reading = reading;
  self->text = fields->text != NULL ? g_bytes_ref (fields->text) : NULL;
  self->recipe = fields->recipe != NULL ? assay_recipe_ref (fields->recipe) : NULL;
  return self;
}

AssayOrigin *
assay_origin_new_reading (const AssayOrigin *self, const AssaySettings *reading)
{
  AssayOrigin fields = *self;

  fields.reading = reading;
  return assay_origin_new (&fields);
}

AssayOrigin *
assay_origin_ref (const AssayOrigin *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear_origin (gpointer data)
{
  AssayOrigin *self = data;

  g_free ((char *) self->title);
  g_free ((char *) self->name);
  assay_settings_free ((AssaySettings *) self->reading);
  g_clear_pointer (&self->text, g_bytes_unref);
  if (self->recipe != NULL)
    assay_recipe_unref ((AssayRecipe *) self->recipe);
}

void
assay_origin_unref (AssayOrigin *self)
{
  g_atomic_rc_box_release_full (self, clear_origin);
}

static gboolean
recipes_equal (const AssayRecipe *a, const AssayRecipe *b)
{
  gboolean equal = a->plugin == b->plugin && a->n_inputs == b->n_inputs
                   && assay_settings_equal (a->settings, b->settings);

  for (guint i = 0; equal && i < a->n_inputs; i++)
    equal = assay_origin_equal (a->inputs[i], b->inputs[i]);
  return equal;
}

gboolean
assay_origin_has_same_content (const AssayOrigin *a, const AssayOrigin *b)
{
  if (a->kind != b->kind)
    return FALSE;
  if (a->kind == ASSAY_ORIGIN_PASTE)
    return a->text == b->text || g_bytes_equal (a->text, b->text);
  return g_str_equal (a->name, b->name)
         && (a->kind != ASSAY_ORIGIN_RESULT || recipes_equal (a->recipe, b->recipe));
}

gboolean
assay_origin_equal (const AssayOrigin *a, const AssayOrigin *b)
{
  return a == b
         || (assay_settings_equal (a->reading, b->reading) && assay_origin_has_same_content (a, b));
}

AssayRecipe *
assay_recipe_new (const AssayRecipe *fields)
{
  AssayRecipe *self = g_atomic_rc_box_new0 (AssayRecipe);

  self->plugin = fields->plugin;
  self->n_inputs = fields->n_inputs;
  for (guint i = 0; i < fields->n_inputs; i++)
    self->inputs[i] = assay_origin_ref (fields->inputs[i]);
  self->settings = assay_settings_copy (fields->settings);
  return self;
}

AssayRecipe *
assay_recipe_ref (const AssayRecipe *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear_recipe (gpointer data)
{
  AssayRecipe *self = data;

  for (guint i = 0; i < self->n_inputs; i++)
    assay_origin_unref ((AssayOrigin *) self->inputs[i]);
  assay_settings_free ((AssaySettings *) self->settings);
}

void
assay_recipe_unref (AssayRecipe *self)
{
  g_atomic_rc_box_release_full (self, clear_recipe);
}
