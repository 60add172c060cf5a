/* What the user has set for a source, at one moment. Immutable and reference-counted. */
#pragma once

#include "source.h"

typedef struct
{
  AssaySource *source;
  gconstpointer input; /* Only to compare: the state holds for this reading alone. */
  guint chosen;
  GPtrArray *settings;     /* Of each offer. */
  AssaySource *second;     /* Not a reference: a snapshot has it too, or it is closed. */
  AssaySettings **shaping; /* Shared among states, since a list of rows may take megabytes. */
  AssaySettings *plot;
  GPtrArray *definitions;
  AssayRowSet *selection;
  GHashTable *styles;
} AssaySourceState;

/* Differences, as they are found. */
typedef struct
{
  GString *topic;
  gboolean abrupt; /* Something was chosen or switched, rather than typed or dragged. */
} AssayChange;

/* `earlier` may be NULL. */
AssaySourceState *assay_source_state_new (AssaySource *source, const AssaySourceState *earlier);
AssaySourceState *assay_source_state_ref (AssaySourceState *self);
void assay_source_state_unref (AssaySourceState *self);
void assay_source_state_apply (const AssaySourceState *self);

/* These add to `change`. `owner` tells apart things of the same name. */
void assay_change_add (AssayChange *change, gconstpointer owner, const char *name, gboolean abrupt);
void assay_change_add_settings (AssayChange *change, gconstpointer owner, const AssaySettings *a,
                                const AssaySettings *b, const AssayOption *options);
void assay_change_add_styles (AssayChange *change, GHashTable *a, GHashTable *b);
void assay_change_add_source (AssayChange *change, const AssaySourceState *a,
                              const AssaySourceState *b);

/* For tables of names and AssaySettings. */
GHashTable *assay_styles_copy (GHashTable *styles);
void assay_styles_assign (GHashTable *to, GHashTable *from);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssaySourceState, assay_source_state_unref)
