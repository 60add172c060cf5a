#include "engine/settings-private.h"

/* Copies share their values, since a list of rows may be megabytes long. */
struct AssaySettings
{
  GHashTable *values;
};

AssaySettings *
assay_settings_new (void)
{
  AssaySettings *self = g_new (AssaySettings, 1);

  self->values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                        (GDestroyNotify) g_ref_string_release);
  return self;
}

AssaySettings *
assay_settings_copy (const AssaySettings *self)
{
  AssaySettings *copy = assay_settings_new ();

  assay_settings_merge (copy, self);
  return copy;
}

void
assay_settings_free (AssaySettings *self)
{
  g_hash_table_unref (self->values);
  g_free (self);
}

static void
put (AssaySettings *self, const char *name, GRefString *value)
{
  if (value != NULL)
    g_hash_table_replace (self->values, g_strdup (name), value);
  else
    g_hash_table_remove (self->values, name);
}

void
assay_settings_set (AssaySettings *self, const char *name, const char *value)
{
  put (self, name, value != NULL ? g_ref_string_new (value) : NULL);
}

void
assay_settings_share (AssaySettings *self, const char *name, const AssaySettings *other)
{
  char *value = (char *) assay_settings_get (other, name);

  put (self, name, value != NULL ? g_ref_string_acquire (value) : NULL);
}

static void
set_cb (gpointer name, gpointer value, gpointer self)
{
  put (self, name, g_ref_string_acquire (value));
}

static gboolean
differs_cb (gpointer name, gpointer value, gpointer other)
{
  const char *others = assay_settings_get (other, name);

  return value != others && g_strcmp0 (value, others) != 0;
}

void
assay_settings_intersect (AssaySettings *self, const AssaySettings *other)
{
  g_hash_table_foreach_remove (self->values, differs_cb, (gpointer) other);
}

void
assay_settings_merge (AssaySettings *self, const AssaySettings *other)
{
  if (other != NULL && other != self)
    g_hash_table_foreach (other->values, set_cb, self);
}

const char *
assay_settings_get (const AssaySettings *self, const char *name)
{
  return self != NULL ? g_hash_table_lookup (self->values, name) : NULL;
}

static void
list_cb (gpointer name, gpointer value, gpointer list)
{
  g_ptr_array_add (list, name);
  g_ptr_array_add (list, value);
}

const char **
assay_settings_list (const AssaySettings *self)
{
  GPtrArray *list = g_ptr_array_new ();

  if (self != NULL)
    g_hash_table_foreach (self->values, list_cb, list);
  g_ptr_array_add (list, NULL);
  return (const char **) g_ptr_array_free (list, FALSE);
}

gboolean
assay_settings_equal (const AssaySettings *a, const AssaySettings *b)
{
  return g_hash_table_size (a->values) == g_hash_table_size (b->values)
         && g_hash_table_find (a->values, differs_cb, (gpointer) b) == NULL;
}

GStrv
assay_settings_dup_names (const AssaySettings *self)
{
  g_autoptr (GList) names =
      g_list_sort (g_hash_table_get_keys (self->values), (GCompareFunc) g_strcmp0);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (const GList *name = names; name != NULL; name = name->next)
    g_strv_builder_add (builder, name->data);
  return g_strv_builder_end (builder);
}
