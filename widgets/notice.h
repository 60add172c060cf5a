/* A bar across the window that tells of something, with buttons for what can be done about it. */
#pragma once

#include <gtk/gtk.h>

#define ASSAY_TYPE_NOTICE (assay_notice_get_type ())
G_DECLARE_FINAL_TYPE (AssayNotice, assay_notice, ASSAY, NOTICE, GtkBox)

/* Hidden at first. Its close button activates `dismiss_action`. */
AssayNotice *assay_notice_new (const char *icon, const char *dismiss_action);

/* After the others. `label` may have a mnemonic. */
GtkWidget *assay_notice_add_button (AssayNotice *self, const char *label, const char *action);

/* Plain text; NULL hides the bar. */
void assay_notice_show (AssayNotice *self, const char *text);
