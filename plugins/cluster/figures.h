/* The figures of a study whose tables are made. Each adds nothing where it does not apply. */
#pragma once

#include "study.h"

gboolean figure_add_scatter (const Study *self, GError **error);
void figure_add_choice (const Study *self);
void figure_add_silhouettes (const Study *self);
void figure_add_profiles (const Study *self);
gboolean figure_add_tree (const Study *self, GError **error);

/* The columns of a small layer, built a row at a time. */
#define SHEET_WIDTH 5

typedef struct
{
  GArray *rows;
  GPtrArray *columns;
} Sheet;

void sheet_clear (Sheet *self);
void sheet_add (Sheet *self, const double row[SHEET_WIDTH]);

/* A column of the rows so far, which lives as long as the sheet. */
const AssayColumn *sheet_get (Sheet *self, guint index, const char *name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sheet, sheet_clear)
