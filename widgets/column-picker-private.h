/* Shared by the column picker's two files. */
#pragma once

#include "column-picker.h"

/* More than these are counted on the button, not named. */
#define ASSAY_MOST_NAMED_COLUMNS 3

struct _AssayColumnPicker
{
  AdwBin parent_instance;

  AssayTable *table;
  gboolean several, many, is_short, any_type, unset_is_all;
  gboolean implied; /* The option has no value, and `picked` is what that stands for. */
  const char *none;
  GArray *picked;  /* Column indices, as guint. */
  GArray *matches; /* Likewise, of the search. */
  guint listed;    /* How many of those have rows. */

  const AssayPlugin *plugin;  /* Which translates the keywords. */
  const AssayChoice *choices; /* Keywords that stand for columns, or NULL. */
  const AssayChoice *keyword; /* Picked instead of columns, or NULL. */

  GtkWidget *button, *summary, *search, *bulk, *list, *footnote;
  GtkAdjustment *scroll;
};

const char *assay_column_picker_get_name (AssayColumnPicker *self, guint index);
gboolean assay_column_picker_is_picked (AssayColumnPicker *self, guint index);

/* FALSE if it was so already. */
gboolean assay_column_picker_set_picked (AssayColumnPicker *self, guint index, gboolean picked);
void assay_column_picker_pick_implied (AssayColumnPicker *self);
void assay_column_picker_pick_as_typed (AssayColumnPicker *self, const char *text);

/* The choice as the option's value, and as the button shows it. */
char *assay_column_picker_dup_text (AssayColumnPicker *self);
char *assay_column_picker_summarise (AssayColumnPicker *self);
