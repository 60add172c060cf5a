#include "source.h"

#include <math.h>

#include "engine/registry.h"

static int
rate_offer (const AssayOffer *offer)
{
  return offer->suits ? 1 + !!offer->plugin->specific : 0;
}

static int
compare_offers (gconstpointer a, gconstpointer b, gpointer data)
{
  return rate_offer (b) - rate_offer (a);
}

gboolean
assay_source_is_image (const AssaySource *self)
{
  return assay_input_get_stack (self->input) != NULL;
}

gboolean
assay_source_is_for (const AssaySource *self, const AssayPlugin *plugin)
{
  return assay_source_is_image (self) == (plugin->takes_images != FALSE);
}

AssaySource *
assay_source_new (const AssayInput *input, const char *title)
{
  AssaySource *self = g_new0 (AssaySource, 1);
  guint n = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  self->input = assay_input_ref (input);
  self->has_file = title == NULL;
  self->title =
      title != NULL ? g_strdup (title) : g_filename_display_basename (assay_input_get_path (input));
  self->seconds = INFINITY;
  self->offers = g_new0 (AssayOffer, n);
  for (guint i = 0; i < n; i++)
    {
      if (!assay_source_is_for (self, plugins[i]))
        continue;

      AssaySettings *guesses = assay_settings_new ();
      const gboolean suits = assay_plugin_suggest (plugins[i], input, guesses);

      self->offers[self->n_offers++] = (AssayOffer){ plugins[i], suits, guesses };
    }
  g_qsort_with_data (self->offers, (int) self->n_offers, sizeof (AssayOffer), compare_offers, NULL);
  self->chosen = self->n_offers > 0 ? self->offers : NULL;
  return self;
}

void
assay_source_free (AssaySource *self)
{
  for (guint i = 0; i < self->n_offers; i++)
    assay_settings_free (self->offers[i].settings);
  g_clear_pointer (&self->result, assay_result_unref);
  g_clear_pointer (&self->result_order, assay_order_free);
  assay_input_unref (self->input);
  g_free (self->offers);
  g_free (self->title);
  g_free (self);
}

void
assay_source_renew (AssaySource *self, AssaySource *fresh)
{
  const AssaySource old = *self;

  /* Parts are swapped, so that freeing `fresh` frees the old ones. */
  self->input = fresh->input;
  fresh->input = old.input;
  if (assay_source_is_image (self) != assay_source_is_image (fresh))
    {
      g_clear_pointer (&self->result, assay_result_unref);
      g_clear_pointer (&self->result_order, assay_order_free);
    }
  if (self->result != NULL)
    return;
  self->n_offers = fresh->n_offers;
  fresh->n_offers = old.n_offers;
  self->offers = fresh->offers;
  self->chosen = fresh->chosen;
  fresh->offers = old.offers;
  fresh->chosen = old.chosen;
}

void
assay_source_choose (AssaySource *self, const AssayPlugin *plugin)
{
  for (guint i = 0; i < self->n_offers; i++)
    if (self->offers[i].plugin == plugin)
      self->chosen = &self->offers[i];
}

void
assay_source_set_up (AssaySource *self, const AssayPlugin *plugin, const AssaySettings *settings)
{
  assay_source_choose (self, plugin);
  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    {
      const char *text = assay_settings_get (settings, option->name);

      if (text != NULL || !option->required)
        assay_settings_set (self->chosen->settings, option->name, text);
    }
}

const AssaySource *
assay_source_get_second (const AssaySource *self)
{
  return self->chosen != NULL && !assay_source_is_image (self)
                 && self->chosen->plugin->max_inputs > 1
             ? self->second
             : NULL;
}

AssayOrder *
assay_source_make_order (const AssaySource *self, const AssaySettings *engine)
{
  const AssayPlugin *plugin = self->chosen->plugin;
  const AssaySource *second = assay_source_get_second (self);
  AssayOrder *order =
      assay_order_new (plugin, self->input, second != NULL ? second->input : NULL, engine);

  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    if (assay_option_applies (option, plugin->options, self->chosen->settings))
      assay_settings_set (order->settings, option->name,
                          assay_settings_get (self->chosen->settings, option->name));
  return order;
}
