/* The frame, as the parts of the workbench see it. */
#pragma once

#include "chooser.h"
#include "pages.h"
#include "progress-strip.h"
#include "results-panel.h"
#include "sidebar.h"
#include "sources/welcome.h"
#include "window.h"

typedef struct AssayProjectPart AssayProjectPart;

struct _AssayWindow
{
  AdwApplicationWindow parent_instance;

  AssayDocument *document;
  AssayProjectPart *project;
  GtkFileChooserNative *chooser; /* While one is open. */
  AdwToast *toast;               /* While one is shown. */
  GSList *deliveries;            /* The AssayProgress of each export and copy under way. */
  gboolean is_setup_new;         /* From "setup-changed" to the "changed" that follows it. */

  AdwHeaderBar *header;
  AdwToastOverlay *toasts;
  GtkStack *title_stack, *content;
  AdwWindowTitle *title;
  AdwViewSwitcher *view_switcher;
  AdwSplitButton *open_button;
  GtkMenuButton *examples_button, *export_button;
  GtkBox *notices;        /* For bars that offer something, under the banner of errors. */
  GtkBox *results_column; /* The runs, over the results. */
  GtkWidget *workbench_buttons, *results_toggle, *results_side;
  GtkWidget *banner, *banner_text, *banner_button;
  AssayProgressStrip *loading;
  AssayWelcome *welcome;
  AssaySidebar *sidebar;
  AssayPages *pages;
  AssayResultsPanel *results;
};

/* Shows plain text in place of the last toast; NULL only removes that. */
void assay_window_toast (AssayWindow *self, const char *text);

/* Call before writing a file: the failure of an earlier attempt must not stand beside the success
 * of this one. */
void assay_window_dismiss_failure (AssayWindow *self);

/* For a callback that may come after the window is gone. Ending gives the window, or NULL. */
gpointer assay_window_begin_errand (AssayWindow *self);
AssayWindow *assay_window_end_errand (gpointer errand);

void assay_window_init_actions (AssayWindow *self);
void assay_window_update_actions (AssayWindow *self);

void assay_window_enable (AssayWindow *self, const char *name, gboolean enabled);

/* The window's one file chooser, not yet shown. `response` gets the window and the response, and
 * takes `chooser` from it. */
GtkFileChooser *assay_window_make_chooser (AssayWindow *self, const char *title,
                                           GtkFileChooserAction action, const char *accept,
                                           GCallback response);

/* Each part, in the folder of its name, adds its actions and widgets, and watches the document. */
void assay_window_init_sources (AssayWindow *self);
void assay_window_init_selection (AssayWindow *self);
void assay_window_init_runs (AssayWindow *self);
void assay_window_init_export (AssayWindow *self);
void assay_window_init_project (AssayWindow *self);
void assay_window_init_devices (AssayWindow *self);

void assay_window_show_skipped_plugins (AssayWindow *self);

/* Ends the keeping of the work. */
void assay_window_clear_project (AssayWindow *self);
