/* Shared by window.c, window-actions.c and window-files.c. */
#pragma once

#include "pages.h"
#include "progress-strip.h"
#include "results-panel.h"
#include "sidebar.h"
#include "welcome.h"
#include "window.h"

struct _AssayWindow
{
  AdwApplicationWindow parent_instance;

  AssayDocument *document;
  GtkFileChooserNative *chooser; /* While one is open. */
  AdwToast *toast;               /* While one is shown. */

  AdwToastOverlay *toasts;
  GtkStack *title_stack, *content;
  AdwWindowTitle *title;
  AdwViewSwitcher *view_switcher;
  GtkMenuButton *examples_button;
  GtkWidget *workbench_buttons, *results_toggle, *results_side;
  GtkWidget *banner, *banner_text, *banner_button;
  AssayProgressStrip *loading;
  AssayWelcome *welcome;
  AssaySidebar *sidebar;
  AssayPages *pages;
  AssayResultsPanel *results;
};

/* Shows plain text in place of the last toast; NULL only removes that. With `work` it stays, and
 * offers to cancel. */
void assay_window_toast (AssayWindow *self, const char *text, GCancellable *work);

void assay_window_init_actions (AssayWindow *self);
void assay_window_update_actions (AssayWindow *self);

/* The actions that open and export files, and dropping files on the window. */
void assay_window_init_files (AssayWindow *self);
