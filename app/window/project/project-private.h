/* Shared by the files of this folder. */
#pragma once

#include "notice.h"
#include "project.h"
#include "window-private.h"

struct AssayProjectPart
{
  AssayKeeper *keeper;
  GtkWidget *save_button, *name_label;
  AssayProgressStrip *progress;

  gboolean is_saving;
  gboolean is_closing; /* Once it is saved. */
  GtkWindow *question; /* Weak. */

  AssaySettings *wanted_view; /* Of a project that is being opened, or NULL. */

  AssayNotice *trouble_notice, *draft_notice;
  GtkWidget *locate_button, *accept_button;
  gboolean troubles_are_dismissed;
  AssayDraft *draft;           /* On offer, or NULL. */
  AssayProject *draft_project; /* NULL until it has been read. */
};

/* Each adds its actions and widgets. */
void assay_window_init_saving (AssayWindow *self);
void assay_window_init_troubles (AssayWindow *self);
void assay_window_init_recovery (AssayWindow *self);
void assay_window_init_view (AssayWindow *self);

/* Tells the keeper what is on show. */
void assay_window_note_view (AssayWindow *self);

/* Turns to this once the project has opened. */
void assay_window_want_view (AssayWindow *self, const AssaySettings *view);

/* The project's name without its suffix, or NULL if it has no file. */
char *assay_window_dup_project_name (AssayWindow *self);

/* The window that `project` should go into, made ready to show it. */
AssayWindow *assay_window_make_room (AssayWindow *self, const AssayProject *project);

/* The file of the chooser that has just responded. NULL if there is none, or it is not local. */
char *assay_window_take_chosen_path (AssayWindow *self, int response);
