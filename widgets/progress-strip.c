#include "progress-strip.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "parts.h"

#define POLL_MS 100
#define POLLS_BEFORE_SHOWING 3

struct _AssayProgressStrip
{
  GtkBox parent_instance;

  AssayProgress *progress;
  char *title;
  guint timer, polls;
  GtkWidget *stage, *time_left, *bar, *skip_cpu;
};

G_DEFINE_FINAL_TYPE (AssayProgressStrip, assay_progress_strip, GTK_TYPE_BOX)

static guint cancel_signal;

static gboolean
poll_cb (gpointer data)
{
  AssayProgressStrip *self = data;
  const AssayProgressState state = assay_progress_get_state (self->progress);
  g_autofree char *stage = g_utf8_make_valid (*state.stage != '\0' ? state.stage : self->title, -1);
  g_autofree char *time_left = NULL;

  if (!isnan (state.seconds_left))
    /* Translators: a duration, such as "12 s". */
    time_left = g_strdup_printf (_ ("%s left"),
                                 assay_format_duration (MAX (ceil (state.seconds_left), 1)).text);

  gtk_label_set_text (GTK_LABEL (self->stage), stage);
  assay_label_show (self->time_left, time_left);
  if (state.fraction > 0)
    gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->bar), state.fraction);
  else
    gtk_progress_bar_pulse (GTK_PROGRESS_BAR (self->bar));
  gtk_widget_set_visible (self->skip_cpu, state.can_skip_cpu);
  if (++self->polls >= POLLS_BEFORE_SHOWING)
    gtk_widget_show (GTK_WIDGET (self));
  return G_SOURCE_CONTINUE;
}

static void
cancel_cb (AssayProgressStrip *self)
{
  g_signal_emit (self, cancel_signal, 0);
}

static void
skip_cpu_cb (AssayProgressStrip *self)
{
  if (self->progress != NULL)
    assay_progress_skip_cpu (self->progress);
}

static void
stop (AssayProgressStrip *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->progress, assay_progress_unref);
  g_clear_pointer (&self->title, g_free);
  self->polls = 0;
}

static void
assay_progress_strip_dispose (GObject *object)
{
  stop (ASSAY_PROGRESS_STRIP (object));
  G_OBJECT_CLASS (assay_progress_strip_parent_class)->dispose (object);
}

static void
assay_progress_strip_class_init (AssayProgressStripClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = assay_progress_strip_dispose;
  cancel_signal = g_signal_new ("cancel", ASSAY_TYPE_PROGRESS_STRIP, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("progress-strip"));
  gtk_widget_class_bind_template_child (widget_class, AssayProgressStrip, stage);
  gtk_widget_class_bind_template_child (widget_class, AssayProgressStrip, time_left);
  gtk_widget_class_bind_template_child (widget_class, AssayProgressStrip, bar);
  gtk_widget_class_bind_template_child (widget_class, AssayProgressStrip, skip_cpu);
  gtk_widget_class_bind_template_callback (widget_class, cancel_cb);
  gtk_widget_class_bind_template_callback (widget_class, skip_cpu_cb);
}

static void
assay_progress_strip_init (AssayProgressStrip *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
assay_progress_strip_follow (AssayProgressStrip *self, AssayProgress *progress, const char *title)
{
  if (progress == self->progress)
    return;
  stop (self);
  if (progress == NULL)
    {
      /* This also ends the bar's pulsing. */
      gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->bar), 0);
      gtk_widget_hide (GTK_WIDGET (self));
      return;
    }
  self->progress = assay_progress_ref (progress);
  self->title = g_strdup (title);
  self->timer = g_timeout_add (POLL_MS, poll_cb, self);
}
