/* Controls that each edit a line of a style (figure/style.h). Each is named after its option. */
#pragma once

#include <gtk/gtk.h>

#include "figure/style-parts.h"

/* What the controls edit, and whom they tell. It must outlive them. */
typedef struct
{
  AssaySettings *style;
  void (*changed) (gpointer data);
  gpointer data;
} AssayStyleTarget;

/* Everything that can be changed about one part. */
GtkWidget *assay_style_part_controls_new (const AssayStyleTarget *target,
                                          const AssayStylePart *part);
