/* An order: all that decides a result. It is a request that owns its parts. */
#pragma once

#include "engine/run.h"

#define ASSAY_ORDER_MAX_INPUTS 2

typedef struct
{
  const AssayPlugin *plugin;
  AssayInput *inputs[ASSAY_ORDER_MAX_INPUTS];
  guint n_inputs;
  AssaySettings *settings; /* The options of the plugin, of shaping and of the engine. */
} AssayOrder;

/* `second` may be NULL. */
AssayOrder *assay_order_new (const AssayPlugin *plugin, const AssayInput *first,
                             const AssayInput *second, const AssaySettings *settings);
AssayOrder *assay_order_copy (const AssayOrder *self);
void assay_order_free (AssayOrder *self);

gboolean assay_order_equal (const AssayOrder *a, const AssayOrder *b);

/* Sets in `to` what `from` has for these options. */
void assay_settings_take_over (AssaySettings *to, const AssaySettings *from,
                               const AssayOption *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayOrder, assay_order_free)
