/* A form made wholly from a table of options. It keeps its own copy of the settings.
 *
 * Signal: "changed" (), when the user has changed them. */
#pragma once

#include <gtk/gtk.h>

#include "engine/plugin.h"

#define ASSAY_TYPE_OPTION_FORM (assay_option_form_get_type ())
G_DECLARE_FINAL_TYPE (AssayOptionForm, assay_option_form, ASSAY, OPTION_FORM, GtkBox)

typedef struct
{
  const AssayOption *options;
  const AssayPlugin *plugin;     /* Whose options they are; NULL for Assay's own. */
  const AssaySettings *settings; /* May be NULL. */
  const AssayTable *const *tables;
  guint n_tables;

  const char *omit;       /* An option that has its control elsewhere, or NULL. */
  const char *fold_title; /* Over the advanced options; with NULL nothing is folded. */
  gboolean fold_all;
} AssayFormContent;

void assay_option_form_fill (AssayOptionForm *self, const AssayFormContent *content);
const AssaySettings *assay_option_form_get_settings (AssayOptionForm *self);

/* Marks the control of the first option that an error names, and brings it into view. NULL removes
 * the mark. Values that are bad by themselves are marked without this. */
void assay_option_form_set_error (AssayOptionForm *self, const char *message);

/* An option that is chosen from a group, and has no value yet, starts from the value of the same
 * name in this result: the threshold that a rate came to, say. May be NULL. */
void assay_option_form_set_result (AssayOptionForm *self, const AssayResult *result);

/* Whether each option's help stands under it. */
void assay_option_form_set_explained (AssayOptionForm *self, gboolean explained);
