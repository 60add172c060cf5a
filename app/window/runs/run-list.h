/* The document's runs, the newest on top. */
#pragma once

#include <adwaita.h>

#include "model/runs.h"

#define ASSAY_TYPE_RUN_LIST (assay_run_list_get_type ())
G_DECLARE_FINAL_TYPE (AssayRunList, assay_run_list, ASSAY, RUN_LIST, GtkBox)

AssayRunList *assay_run_list_new (AssayDocument *document);

/* The run whose row has the keyboard, or else the current one, or NULL. */
const AssayRun *assay_run_list_get_target (AssayRunList *self);

/* Gives the keyboard to the current run, or else to the newest. */
void assay_run_list_focus (AssayRunList *self);
void assay_run_list_rename (AssayRunList *self, guint number);
