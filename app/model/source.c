#include "source.h"

#include <math.h>

#include "engine/registry.h"
#include "engine/settings-private.h"

static int
compare_offers (gconstpointer a, gconstpointer b, gpointer data)
{
  return ((const AssayOffer *) b)->suits - ((const AssayOffer *) a)->suits;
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
assay_source_new (const AssayInput *input, const AssayOrigin *origin)
{
  AssaySource *self = g_atomic_rc_box_new0 (AssaySource);
  guint n = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  self->input = assay_input_ref (input);
  self->origin = assay_origin_ref (origin);
  self->title = g_strdup (origin->title);
  self->seconds = INFINITY;
  self->offers = g_new0 (AssayOffer, n);
  for (guint i = 0; i < n; i++)
    {
      if (!assay_source_is_for (self, plugins[i]))
        continue;

      AssaySettings *guesses = assay_settings_new ();
      const int suits = assay_plugin_rate (plugins[i], input, guesses);

      self->offers[self->n_offers++] =
          (AssayOffer){ plugins[i], suits, assay_settings_copy (guesses), guesses };
    }
  g_qsort_with_data (self->offers, (int) self->n_offers, sizeof (AssayOffer), compare_offers, NULL);
  self->chosen = self->n_offers > 0 ? self->offers : NULL;
  self->plot = assay_settings_new ();
  self->styles =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) assay_settings_free);
  self->shaping = assay_settings_new ();
  self->definitions = assay_definitions_parse (NULL);
  if (!assay_source_is_image (self))
    {
      g_autoptr (AssayOrder) order = assay_source_make_preview_order (self);

      self->preview = assay_preview_new (order, NULL, NULL);
    }
  return self;
}

AssaySource *
assay_source_ref (const AssaySource *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear_source (gpointer data)
{
  AssaySource *self = data;

  g_clear_pointer (&self->selection, assay_row_set_unref);
  assay_settings_free (self->plot);
  g_hash_table_unref (self->styles);
  for (guint i = 0; i < self->n_offers; i++)
    {
      assay_settings_free (self->offers[i].settings);
      assay_settings_free (self->offers[i].guesses);
    }
  g_clear_pointer (&self->result, assay_result_unref);
  g_clear_pointer (&self->result_order, assay_order_free);
  g_clear_pointer (&self->preview, assay_preview_unref);
  g_ptr_array_unref (self->definitions);
  assay_settings_free (self->shaping);
  assay_input_unref (self->input);
  assay_origin_unref (self->origin);
  g_free (self->offers);
  g_free (self->title);
}

void
assay_source_unref (AssaySource *self)
{
  g_atomic_rc_box_release_full (self, clear_source);
}

static AssayOffer *
find_offer (const AssaySource *self, const AssayPlugin *plugin)
{
  for (guint i = 0; i < self->n_offers; i++)
    if (self->offers[i].plugin == plugin)
      return &self->offers[i];
  return NULL;
}

/* Gives the offers of `to` what the user has settled on in those of `from`. */
static void
carry_offers_over (AssaySource *to, const AssaySource *from, gboolean all)
{
  for (const AssayOffer *old = from->offers; old < from->offers + from->n_offers; old++)
    {
      AssayOffer *offer = find_offer (to, old->plugin);
      const gboolean is_chosen = old == from->chosen;
      const gboolean is_settled = (is_chosen && (all || from->result != NULL))
                                  || !assay_settings_equal (old->settings, old->guesses);

      if (offer != NULL && is_settled)
        {
          assay_settings_free (offer->settings);
          offer->settings = assay_settings_copy (old->settings);
        }
      if (offer != NULL && is_chosen && (is_settled || old != from->offers))
        to->chosen = offer;
    }
}

#define SWAP(field)                                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    self->field = fresh->field;                                                                    \
    fresh->field = old.field;                                                                      \
  }                                                                                                \
  G_STMT_END

void
assay_source_renew (AssaySource *self, AssaySource *fresh)
{
  const AssaySource old = *self;

  carry_offers_over (fresh, self,
                     assay_settings_equal (self->origin->reading, fresh->origin->reading));

  /* Parts are swapped, so that freeing `fresh` frees the old ones. */
  SWAP (input);
  SWAP (origin);
  SWAP (title);
  SWAP (preview);
  SWAP (offers);
  SWAP (n_offers);
  SWAP (chosen);
  if (assay_table_get_rows (assay_input_get_table (self->input))
      != assay_table_get_rows (assay_input_get_table (fresh->input)))
    g_clear_pointer (&self->selection, assay_row_set_unref);
  if (assay_source_is_image (self) != assay_source_is_image (fresh))
    {
      g_clear_pointer (&self->result, assay_result_unref);
      g_clear_pointer (&self->result_order, assay_order_free);
    }
}

void
assay_source_choose (AssaySource *self, const AssayPlugin *plugin)
{
  AssayOffer *offer = find_offer (self, plugin);

  if (offer != NULL)
    self->chosen = offer;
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

  assay_settings_free (self->shaping);
  self->shaping = assay_settings_new ();
  assay_settings_take_over (self->shaping, settings, assay_shaping_get_options (plugin));
  assay_settings_set (self->shaping, "define", NULL);
  g_ptr_array_unref (self->definitions);
  self->definitions = assay_definitions_parse (assay_settings_get (settings, "define"));
}

const AssaySource *
assay_source_get_second (const AssaySource *self)
{
  return self->chosen != NULL && !assay_source_is_image (self)
                 && self->chosen->plugin->max_inputs > 1
             ? self->second
             : NULL;
}

static void
take_what_applies (AssaySettings *to, const AssaySettings *from, const AssayOption *options)
{
  for (const AssayOption *option = options; option->name != NULL; option++)
    if (assay_option_applies (option, options, from))
      assay_settings_share (to, option->name, from);
}

static AssayOrder *
make_shaped_order (const AssaySource *self, const AssaySettings *engine)
{
  const AssayPlugin *plugin = self->chosen != NULL ? self->chosen->plugin : NULL;
  const AssaySource *second = assay_source_get_second (self);
  AssayOrder *order =
      assay_order_new (plugin, self->input, second != NULL ? second->input : NULL, engine);
  g_autoptr (AssaySettings) shaping = assay_settings_copy (self->shaping);
  g_autofree char *define = assay_definitions_format (self->definitions);

  assay_settings_set (shaping, "define", define);
  take_what_applies (order->settings, shaping, assay_shaping_get_options (plugin));
  return order;
}

AssayOrder *
assay_source_make_preview_order (const AssaySource *self)
{
  return make_shaped_order (self, NULL);
}

gboolean
assay_source_is_previewed (const AssaySource *self)
{
  if (self->preview == NULL)
    return TRUE;

  g_autoptr (AssayOrder) order = assay_source_make_preview_order (self);

  return assay_orders_shape_alike (order, self->preview->order);
}

const AssayTable *
assay_source_get_columns (const AssaySource *self, guint input)
{
  const AssaySource *owner = input == 0 ? self : assay_source_get_second (self);

  if (owner == NULL || self->preview == NULL)
    return NULL;
  return self->preview->columns_order->inputs[input] == owner->input
             ? self->preview->columns[input]
             : assay_input_get_table (owner->input);
}

AssayOrder *
assay_source_make_order (const AssaySource *self, const AssaySettings *engine)
{
  AssayOrder *order = make_shaped_order (self, engine);

  take_what_applies (order->settings, self->chosen->settings, self->chosen->plugin->options);
  return order;
}
