/* Settings: option names and their values as typed. The command line and the window's form both
 * make these, so both go through one parser. A flag that is on has the value "true". */
#pragma once

#include <glib.h>

typedef struct AssaySettings AssaySettings;

AssaySettings *assay_settings_new (void);
AssaySettings *assay_settings_copy (const AssaySettings *self);
void assay_settings_free (AssaySettings *self);

/* A NULL value unsets the option, so that its default applies. */
void assay_settings_set (AssaySettings *self, const char *name, const char *value);

/* Sets everything that `other` has. */
void assay_settings_merge (AssaySettings *self, const AssaySettings *other);

/* Unsets everything that `other` does not have too. */
void assay_settings_intersect (AssaySettings *self, const AssaySettings *other);

/* NULL if unset, or if `self` is NULL. */
const char *assay_settings_get (const AssaySettings *self, const char *name);

/* The options that are set, in the order of their names. */
GStrv assay_settings_dup_names (const AssaySettings *self);

gboolean assay_settings_equal (const AssaySettings *a, const AssaySettings *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssaySettings, assay_settings_free)
