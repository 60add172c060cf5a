/* Shared by the form's two files. */
#pragma once

#include "option-form.h"
#include "option-row.h"

/* A place in the form: for one option, or for a `one_of` group with its chooser. */
typedef struct
{
  AssayOptionForm *form;
  GPtrArray *members;        /* Its options; NULL stands for a group's choice of none. */
  const AssayOption *option; /* The chosen one. */
  AssayOptionRow *row;       /* Of the chosen one. */
  GtkWidget *box;
} AssayFormSlot;

struct _AssayOptionForm
{
  GtkBox parent_instance;

  const AssayOption *options;
  const AssayPlugin *plugin;
  AssaySettings *settings;
  GPtrArray *tables;
  GPtrArray *slots;
  AssayResult *result;
  char *error;
  gboolean explained;

  GtkWidget *basic, *fold, *fold_title, *fold_count, *folded;
};

const char *assay_option_form_get_text (AssayOptionForm *self, const AssayOption *option);
const AssayTable *assay_option_form_get_table (AssayOptionForm *self, const AssayOption *option);

/* Brings everything but the controls' own values in line with the settings. */
void assay_option_form_refresh (AssayOptionForm *self);
void assay_option_form_add_slot (AssayOptionForm *self, const AssayOption *option,
                                 GtkWidget *parent);
