/* A list of warnings or of notes, with labels in place of the flags they name. It is hidden while
 * empty and scrolls when long, so it never pushes its neighbours out of sight. */
#pragma once

#include <adwaita.h>

#include "data/input.h"
#include "engine/plugin.h"

#define ASSAY_TYPE_REMARKS (assay_remarks_get_type ())
G_DECLARE_FINAL_TYPE (AssayRemarks, assay_remarks, ASSAY, REMARKS, AdwBin)

typedef enum
{
  ASSAY_REMARK_WARNING,
  ASSAY_REMARK_NOTE,
} AssayRemarkKind;

/* `plugin` may be NULL. */
void assay_remarks_show (AssayRemarks *self, AssayRemarkKind kind, const char *const *messages,
                         guint n, const AssayPlugin *plugin);
void assay_remarks_show_input_warnings (AssayRemarks *self, const AssayInput *input);

/* The box of a message, to put buttons at its end. NULL if it is not among those listed. */
GtkWidget *assay_remarks_get_line (AssayRemarks *self, guint index);
