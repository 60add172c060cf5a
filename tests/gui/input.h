/* Real keys and clicks, which xdotool sends through the X server. Each function returns once the
 * window has handled them. With no window manager, every window lies at the screen's corner. */
#pragma once

#include "figure/projection.h"
#include "harness.h"

/* Layouts and the pointer's motions wait for a frame. */
void gui_wait_for_frame (gpointer widget);

/* Gives a window the keyboard, as a window manager would. */
void gui_focus_window (gpointer window);

/* Presses keys, which have xdotool's names and are parted by spaces: "ctrl+o Return". */
void gui_send_keys (const char *keys);
void gui_send_text (const char *text);

/* Holds "ctrl", "shift" or "ctrl+shift" down in place of what was held; NULL lets go. */
void gui_hold_keys (const char *keys);

/* Presses a key until the keyboard is in the widget `name`. */
void gui_send_key_until (gpointer window, const char *key, const char *name);

gboolean gui_holds_focus (gpointer widget);

/* In the middle of a widget, or at places in its own coordinates. */
void gui_click (gpointer widget);
void gui_click_at (gpointer widget, AssayPoint place);
void gui_drag (gpointer widget, AssayPoint from, AssayPoint to);

/* Writes a picture of the window as NAME.png, if ASSAY_TEST_PICTURES names a folder for it. */
void gui_photograph (gpointer window, const char *name);
