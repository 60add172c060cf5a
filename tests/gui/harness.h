/* Drives real widgets. Tests wait for conditions, never for a length of time. */
#pragma once

#include "window.h"

/* Starts GLib's tests and the application. This build's assay and assay-cli come first on PATH. */
void gui_test_init (int *argc, char ***argv);

/* Runs the main loop until `condition` holds; fails if it never does. */
#define WAIT_UNTIL(condition)                                                                      \
  for (const gint64 began = g_get_monotonic_time (); !(condition);)                                \
  gui_iterate (began, G_STRLOC ": " #condition)
void gui_iterate (gint64 began, const char *awaited);

/* The first descendant with this name, ID, type name or action. It must exist. */
gpointer gui_find (gpointer root, const char *name);

/* Whether a visible label under `root` contains `text`. */
gboolean gui_shows (gpointer root, const char *text);
GtkLabel *gui_find_label (gpointer root, const char *text);

/* Waits until a button with just this text is on the screen. */
GtkWidget *gui_find_button (gpointer root, const char *text);

/* Replaces the text in an option's entry. */
void gui_type (gpointer root, const char *option, const char *text);

/* Clicks a name in the column picker under the widget `name`. */
void gui_pick (gpointer root, const char *name, const char *column);

gboolean gui_is_marked (gpointer root, const char *option);

char *gui_read_clipboard (void);

/* Presses a key that has a shortcut on `widget`. */
void gui_press (gpointer widget, const char *accelerator);

/* The event controller of this type on `widget`. It must exist. */
gpointer gui_find_controller (gpointer widget, GType type);

/* A window, and a folder for its files. */
typedef struct
{
  AssayWindow *window; /* Weak. */
  AssayDocument *document;
  char *folder;
} Fixture;

typedef void (*GuiTest) (Fixture *fixture);
void gui_add_test (const char *path, GuiTest test);

/* `action` is detailed, as in "device::cpu", and must be enabled. */
void gui_activate (Fixture *fixture, const char *action);
gboolean gui_is_enabled (Fixture *fixture, const char *action);

/* These return the path, in the fixture's folder. A series has the one column "level". */
char *gui_write_file (Fixture *fixture, const char *name, const char *content);
char *gui_write_series (Fixture *fixture, const char *name, guint rows);

/* Does what this command line would; `words` are parted by spaces, and `path` follows the first. */
void gui_launch (Fixture *fixture, const char *words, const char *path);

/* Opens a file with this content by the chooser, and waits for it. */
void gui_open (Fixture *fixture, const char *name, const char *content);

/* Waits until nothing is loading, being previewed or running. */
void gui_settle (Fixture *fixture);

/* Opens a short series, and runs a recurrence analysis of it to its end. */
void gui_run_short_series (Fixture *fixture);

/* Starts a run that takes far longer than any test, after a short one on the same source. */
void gui_start_endless_run (Fixture *fixture);

/* Of the current result, rounded as it is shown. */
void gui_assert_value (Fixture *fixture, const char *name, const char *expected);

/* Answers the open file chooser. */
void gui_choose_file (const char *path);

/* From now on GTK's own file chooser is shown, and takes only real keys and clicks. */
void gui_use_real_chooser (void);

/* Exports into the fixture's folder, waits until that is done or refused, and returns the path. */
char *gui_export (Fixture *fixture, const char *action, const char *name);

/* Drops a file on the drop target of `widget`. */
void gui_drop_file (gpointer widget, const char *path);

/* The one window that is in front of the main one. The first gives NULL if there is none. */
GtkWindow *gui_find_dialog (Fixture *fixture);
GtkWindow *gui_get_dialog (Fixture *fixture);
