#include "order.h"

#include "engine/settings-private.h"

AssayOrder *
assay_order_new (const AssayPlugin *plugin, const AssayInput *first, const AssayInput *second,
                 const AssaySettings *settings)
{
  AssayOrder *self = g_new0 (AssayOrder, 1);

  self->plugin = plugin;
  self->inputs[self->n_inputs++] = assay_input_ref (first);
  if (second != NULL)
    self->inputs[self->n_inputs++] = assay_input_ref (second);
  self->settings = assay_settings_copy (settings);
  return self;
}

AssayOrder *
assay_order_copy (const AssayOrder *self)
{
  return assay_order_new (self->plugin, self->inputs[0], self->inputs[1], self->settings);
}

void
assay_order_free (AssayOrder *self)
{
  for (guint i = 0; i < self->n_inputs; i++)
    assay_input_unref (self->inputs[i]);
  assay_settings_free (self->settings);
  g_free (self);
}

gboolean
assay_order_equal (const AssayOrder *a, const AssayOrder *b)
{
  return a->plugin == b->plugin && a->inputs[0] == b->inputs[0] && a->inputs[1] == b->inputs[1]
         && assay_settings_equal (a->settings, b->settings);
}

void
assay_settings_take_over (AssaySettings *to, const AssaySettings *from, const AssayOption *options)
{
  for (const AssayOption *option = options; option->name != NULL; option++)
    if (assay_settings_get (from, option->name) != NULL)
      assay_settings_share (to, option->name, from);
}
