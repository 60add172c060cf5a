/* Steps that several tests take. Files are named from the fixture's folder. */
#pragma once

#include "figure-view.h"
#include "figure/scene.h"
#include "harness.h"
#include "model/runs.h"

char *gui_make_path (Fixture *fixture, const char *name);
void gui_rename_file (Fixture *fixture, const char *name, const char *new_name);
const char *gui_get_title (Fixture *fixture);

/* Makes another window the fixture's. */
void gui_follow_window (Fixture *fixture, AssayWindow *window);

/* As when the program is ended and started again. */
void gui_start_again (Fixture *fixture);

void gui_save_as (Fixture *fixture, const char *name);
void gui_wait_for_project (Fixture *fixture);

/* Whether there is a draft, and its JSON has this text. */
gboolean gui_has_draft_of (const char *text);

/* The import preview, once it has read the file. */
GtkWindow *gui_wait_for_preview (Fixture *fixture);

/* Waits until a new run has landed, and asserts that it is the one on show. */
const AssayRun *gui_wait_for_run (Fixture *fixture, guint number);

/* Waits until the view has drawn all of the figure of this name. */
const AssayScene *gui_wait_for_scene (AssayFigureView *view, const char *name);

void gui_assert_rows (const AssayRowSet *rows, const char *expected);
double gui_get_cell (const AssayTable *table, const char *column, gsize row);
