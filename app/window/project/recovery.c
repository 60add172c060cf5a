/* Offers back the work that a crash left behind, one draft after another. */
#include <glib/gi18n-lib.h>

#include "model/project/file.h"
#include "project-private.h"

static void
show_offer (AssayWindow *self, const char *text)
{
  assay_notice_show (self->project->draft_notice, text);
  assay_window_enable (self, "recover", self->project->draft_project != NULL);
  assay_window_enable (self, "discard-draft", text != NULL);
}

static char *
describe (const AssayDraft *draft, const AssayProject *project)
{
  const AssayStoredSource *first = project->sources->len > 0 ? project->sources->pdata[0] : NULL;
  g_autoptr (GDateTime) time = assay_draft_dup_time (draft);

  /* Translators: a date and a time, as g_date_time_format() takes them. */
  g_autofree char *when = g_date_time_format (time, _ ("%B %-d, %H:%M"));
  g_autofree char *name = project->draft_of != NULL
                              ? g_filename_display_basename (project->draft_of)
                              : g_strdup (first != NULL ? first->origin->title : _ ("Untitled"));

  return g_strdup_printf (_ ("Assay ended before your work on “%s” was saved. It can be recovered "
                             "as it was on %s."),
                          name, when);
}

static void
read_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  AssayWindow *self = assay_window_end_errand (data);
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayProject) project = assay_project_load_finish (result, &error);

  if (self == NULL)
    return;

  g_autofree char *text =
      project != NULL ? describe (self->project->draft, project)
                      : g_strdup_printf (_ ("Unsaved work was found, but cannot be recovered. %s"),
                                         error->message);

  self->project->draft_project = g_steal_pointer (&project);
  show_offer (self, text);
}

static void
withdraw_offer (AssayWindow *self)
{
  g_clear_pointer (&self->project->draft, assay_draft_free);
  g_clear_pointer (&self->project->draft_project, assay_project_free);
  show_offer (self, NULL);
}

static void
offer_next (AssayWindow *self)
{
  AssayProjectPart *part = self->project;

  withdraw_offer (self);
  part->draft = assay_draft_claim ();
  if (part->draft != NULL)
    assay_project_load_async (assay_draft_get_path (part->draft), read_cb,
                              assay_window_begin_errand (self));
}

static void
recover_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayProjectPart *part = ASSAY_WINDOW (window)->project;
  AssayProject *project = g_steal_pointer (&part->draft_project);
  AssayDraft *draft = g_steal_pointer (&part->draft);

  assay_keeper_recover (assay_window_get_keeper (assay_window_make_room (window, project)), project,
                        draft);
  offer_next (window);
}

static void
discard_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_draft_discard (g_steal_pointer (&ASSAY_WINDOW (window)->project->draft));
  offer_next (window);
}

/* The draft stays, and is offered again at the next start. */
static void
put_off_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  if (gtk_widget_get_visible (GTK_WIDGET (ASSAY_WINDOW (window)->project->draft_notice)))
    withdraw_offer (window);
}

static void
draft_failed_cb (AssayWindow *self, const char *cause)
{
  g_autofree char *message =
      g_strdup_printf (_ ("Unsaved work would not survive a crash, so save it often. %s"), cause);

  assay_document_report (self->document, message);
}

void
assay_window_init_recovery (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "recover", recover_cb },
    { "discard-draft", discard_cb },
    { "put-off-draft", put_off_cb },
  };
  AssayNotice *notice = assay_notice_new ("document-revert-symbolic", "win.put-off-draft");

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  self->project->draft_notice = notice;
  assay_notice_add_button (notice, _ ("Dis_card"), "win.discard-draft");
  gtk_widget_add_css_class (assay_notice_add_button (notice, _ ("Reco_ver"), "win.recover"),
                            "suggested-action");
  gtk_box_append (self->notices, GTK_WIDGET (notice));
  g_signal_connect_swapped (self->project->keeper, "draft-failed", G_CALLBACK (draft_failed_cb),
                            self);
  offer_next (self);
}
