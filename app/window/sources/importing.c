/* When the import preview is shown: on request, and when the reader is in doubt. */
#include <glib/gi18n-lib.h>

#include "import-window.h"
#include "model/sources.h"
#include "opening.h"
#include "window-private.h"

/* Set on the main window while a preview is open. */
#define OPEN_KEY "import-window"

/* That which has just failed to open, or else the current table. */
static const AssayOrigin *
find_subject (AssayDocument *document)
{
  const AssayProblem *problem = assay_document_get_problem (document);
  const AssaySource *source = assay_document_get_current (document);

  if (problem != NULL && problem->origin != NULL)
    return problem->origin;
  if (source == NULL || assay_source_is_image (source))
    return NULL;
  return source->origin->kind == ASSAY_ORIGIN_FILE || source->origin->kind == ASSAY_ORIGIN_PASTE
             ? source->origin
             : NULL;
}

static void changed_cb (AssayWindow *self);

static void
closed_cb (AssayWindow *self)
{
  g_object_set_data (G_OBJECT (self), OPEN_KEY, NULL);

  /* It also goes when the main window does. */
  if (gtk_widget_get_visible (GTK_WIDGET (self)))
    changed_cb (self);
}

static void
present (AssayWindow *self, const AssayOrigin *origin)
{
  GtkWindow *preview = assay_import_window_new (GTK_WINDOW (self), self->document, origin);

  g_object_set_data (G_OBJECT (self), OPEN_KEY, preview);
  g_signal_connect_object (preview, "unrealize", G_CALLBACK (closed_cb), self, G_CONNECT_SWAPPED);
  gtk_window_present (preview);
}

static void
reading_options_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayDocument *document = ASSAY_WINDOW (window)->document;
  GtkWindow *open = g_object_get_data (window, OPEN_KEY);

  if (open != NULL)
    gtk_window_present (open);
  else if (assay_origin_can_glance (find_subject (document)))
    present (window, find_subject (document));
  else
    assay_document_report (document, _ ("This data cannot be read again: its file is gone, or it "
                                        "came through a pipe."));
}

static void
changed_cb (AssayWindow *self)
{
  assay_window_enable (self, "reading-options", find_subject (self->document) != NULL);
  if (g_object_get_data (G_OBJECT (self), OPEN_KEY) != NULL)
    return;

  g_autoptr (AssayOrigin) doubted = assay_document_take_doubt (self->document);

  if (doubted != NULL)
    present (self, doubted);
}

void
assay_window_init_importing (AssayWindow *self)
{
  static const GActionEntry actions[] = { { "reading-options", reading_options_cb } };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  assay_document_watch (self->document, self, NULL, G_CALLBACK (changed_cb));
  changed_cb (self);
}
