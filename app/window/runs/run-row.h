/* A run's line in the list. Its keys and its menu act on that run, through the window's actions. */
#pragma once

#include <adwaita.h>

#include "model/runs.h"

#define ASSAY_TYPE_RUN_ROW (assay_run_row_get_type ())
G_DECLARE_FINAL_TYPE (AssayRunRow, assay_run_row, ASSAY, RUN_ROW, GtkListBoxRow)

AssayRunRow *assay_run_row_new (guint number);
guint assay_run_row_get_number (AssayRunRow *self);

/* `subtitle` may be empty. */
void assay_run_row_show (AssayRunRow *self, const AssayRun *run, const char *title,
                         const char *subtitle);

/* Asks for a name. Signal: "named" (text), unless the user gives up. */
void assay_run_row_rename (AssayRunRow *self);
