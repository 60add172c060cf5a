#include "levels-button.h"

#include "image/samples.h"
#include "parts.h"

struct _AssayLevelsButton
{
  AdwBin parent_instance;

  AssayLevels measured;
  guint depth, full;
  gboolean chosen;  /* By the user. */
  gboolean setting; /* The adjustments are following the code, not the user. */
  GtkAdjustment *black, *white;
};

G_DEFINE_FINAL_TYPE (AssayLevelsButton, assay_levels_button, ADW_TYPE_BIN)

static guint changed_signal;

static void
show_levels (AssayLevelsButton *self, AssayLevels levels)
{
  const double most = assay_depth_full_scale (self->depth);
  const double page = self->depth == 8 ? 16 : 256;

  self->setting = TRUE;
  gtk_adjustment_configure (self->black, levels.black, 0, most - 1, 1, page, 0);
  gtk_adjustment_configure (self->white, levels.white, 1, most, 1, page, 0);
  self->setting = FALSE;
}

static void
choose (AssayLevelsButton *self, AssayLevels levels)
{
  self->chosen = TRUE;
  show_levels (self, levels);
  g_signal_emit (self, changed_signal, 0);
}

/* Each point pushes the other ahead of it. */
static void
moved_cb (AssayLevelsButton *self, GtkAdjustment *moved)
{
  AssayLevels levels = assay_levels_button_get_levels (self);

  if (self->setting)
    return;
  if (moved == self->black)
    levels.white = MAX (levels.white, levels.black + 1);
  else
    levels.black = MIN (levels.black, levels.white - 1);
  choose (self, levels);
}

static void
from_data_cb (AssayLevelsButton *self)
{
  choose (self, self->measured);
}

static void
full_range_cb (AssayLevelsButton *self)
{
  choose (self, (AssayLevels){ 0, self->full });
}

static void
assay_levels_button_class_init (AssayLevelsButtonClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  changed_signal = g_signal_new ("changed", ASSAY_TYPE_LEVELS_BUTTON, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("levels-button"));
  gtk_widget_class_bind_template_child (widget_class, AssayLevelsButton, black);
  gtk_widget_class_bind_template_child (widget_class, AssayLevelsButton, white);
  gtk_widget_class_bind_template_callback (widget_class, moved_cb);
  gtk_widget_class_bind_template_callback (widget_class, from_data_cb);
  gtk_widget_class_bind_template_callback (widget_class, full_range_cb);
}

static void
assay_levels_button_init (AssayLevelsButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  assay_levels_button_suggest (self, (AssayLevels){ 0, G_MAXUINT8 }, 8, 0);
}

void
assay_levels_button_suggest (AssayLevelsButton *self, AssayLevels measured, guint depth,
                             guint white_level)
{
  const guint most = assay_depth_full_scale (depth);

  self->chosen &= depth == self->depth;
  self->measured = measured;
  self->depth = depth;
  self->full = white_level > 0 ? MIN (white_level, most) : most;
  if (!self->chosen)
    show_levels (self, assay_levels_suggest (measured, self->full));
}

void
assay_levels_button_reset (AssayLevelsButton *self)
{
  self->chosen = FALSE;
}

AssayLevels
assay_levels_button_get_levels (AssayLevelsButton *self)
{
  return (AssayLevels){ (guint) gtk_adjustment_get_value (self->black),
                        (guint) gtk_adjustment_get_value (self->white) };
}
