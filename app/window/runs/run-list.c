#include "run-list.h"

#include "model/run-words.h"
#include "parts.h"
#include "run-row.h"

/* A row takes far more memory than its run, so older runs get theirs as they are scrolled to. */
#define ROWS_AT_ONCE 50

struct _AssayRunList
{
  GtkBox parent_instance;

  AssayDocument *document;
  guint64 revision; /* Of the document, when the rows were filled. */
  guint n_rows, most_rows;
  guint current; /* The number of the run that is marked, or 0. */

  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (AssayRunList, assay_run_list, GTK_TYPE_BOX)

static AssayRunRow *
get_row (AssayRunList *self, guint index)
{
  return ASSAY_RUN_ROW (gtk_list_box_get_row_at_index (self->list, (int) index));
}

static AssayRunRow *
find_row (AssayRunList *self, guint number)
{
  AssayRunRow *row = NULL;

  for (guint i = 0; (row = get_row (self, i)) != NULL; i++)
    if (assay_run_row_get_number (row) == number)
      break;
  return row;
}

static AssayRunRow *
get_focused_row (AssayRunList *self)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  return focus != NULL ? ASSAY_RUN_ROW (gtk_widget_get_ancestor (focus, ASSAY_TYPE_RUN_ROW)) : NULL;
}

static const AssayRun *
get_run (AssayRunList *self, AssayRunRow *row)
{
  return assay_document_find_run (self->document, assay_run_row_get_number (row));
}

static void
row_activated_cb (AssayRunList *self, AssayRunRow *row)
{
  assay_document_restore_run (self->document, get_run (self, row));
}

static void
named_cb (AssayRunList *self, const char *name, AssayRunRow *row)
{
  assay_document_name_run (self->document, get_run (self, row), name);
}

/* The keyboard moves on to a neighbour. */
static void
remove_row (AssayRunList *self, guint index)
{
  AssayRunRow *row = get_row (self, index);
  AssayRunRow *next = get_row (self, index + 1);

  if (next == NULL && index > 0)
    next = get_row (self, index - 1);
  if (row == get_focused_row (self) && next != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (next));
  gtk_list_box_remove (self->list, GTK_WIDGET (row));
}

/* Rows that are still right stay, and so does the keyboard's place among them. */
static void
fill (AssayRunList *self)
{
  guint n = 0;
  const AssayRun *const *runs = assay_document_get_runs (self->document, &n);
  const guint rows = MIN (n, self->most_rows);
  g_auto (GStrv) titles = assay_runs_make_titles (runs, n);
  g_auto (GStrv) subtitles = assay_runs_make_subtitles (runs, n, titles);

  for (guint i = self->n_rows; i-- > 0;)
    if (get_run (self, get_row (self, i)) == NULL)
      remove_row (self, i);
  for (guint i = 0; i < rows; i++)
    {
      const guint k = n - 1 - i;
      AssayRunRow *row = get_row (self, i);

      if (row == NULL || assay_run_row_get_number (row) != runs[k]->number)
        {
          row = assay_run_row_new (runs[k]->number);
          g_signal_connect_swapped (row, "named", G_CALLBACK (named_cb), self);
          gtk_list_box_insert (self->list, GTK_WIDGET (row), (int) i);
        }
      assay_run_row_show (row, runs[k], titles[k], subtitles[k]);
    }

  while (get_row (self, rows) != NULL)
    remove_row (self, rows);
  self->n_rows = rows;
}

/* Gives a run its row, however old it is. */
static void
reach (AssayRunList *self, guint number)
{
  guint n = 0;
  const AssayRun *const *runs = assay_document_get_runs (self->document, &n);

  for (guint i = self->most_rows; i < n; i++)
    if (runs[n - 1 - i]->number == number)
      {
        self->most_rows = i + ROWS_AT_ONCE;
        fill (self);
        return;
      }
}

static void
edge_reached_cb (AssayRunList *self, GtkPositionType edge)
{
  if (edge != GTK_POS_BOTTOM || self->n_rows < self->most_rows)
    return;
  self->most_rows += ROWS_AT_ONCE;
  fill (self);
}

static void
mark_current (AssayRunList *self)
{
  const AssayRun *run = assay_document_get_current_run (self->document);
  const guint number = run != NULL ? run->number : 0;

  reach (self, number);
  for (guint i = 0; i < self->n_rows; i++)
    {
      GtkWidget *row = GTK_WIDGET (get_row (self, i));
      const gboolean is_current = assay_run_row_get_number (ASSAY_RUN_ROW (row)) == number;

      assay_widget_set_class (row, "current", is_current);
      gtk_accessible_update_state (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_STATE_SELECTED, is_current,
                                   -1);
      if (is_current && number != self->current)
        assay_widget_scroll_into_view (row);
    }
  self->current = number;
}

/* A project's runs come with no new revision, but with a new setup. */
static void
setup_changed_cb (AssayRunList *self)
{
  self->revision = assay_document_get_revision (self->document);
  fill (self);
  gtk_widget_set_visible (GTK_WIDGET (self), self->n_rows > 0);
}

static void
changed_cb (AssayRunList *self)
{
  if (self->revision != assay_document_get_revision (self->document))
    setup_changed_cb (self);
  mark_current (self);
}

static void
assay_run_list_class_init (AssayRunListClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_css_name (widget_class, "runlist");
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("run-list"));
  gtk_widget_class_bind_template_child (widget_class, AssayRunList, list);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, edge_reached_cb);
}

static void
assay_run_list_init (AssayRunList *self)
{
  self->most_rows = ROWS_AT_ONCE;
  gtk_widget_init_template (GTK_WIDGET (self));
}

AssayRunList *
assay_run_list_new (AssayDocument *document)
{
  AssayRunList *self = g_object_new (ASSAY_TYPE_RUN_LIST, "visible", FALSE, NULL);

  self->document = document;
  assay_document_watch (document, self, G_CALLBACK (setup_changed_cb), G_CALLBACK (changed_cb));
  return self;
}

const AssayRun *
assay_run_list_get_target (AssayRunList *self)
{
  AssayRunRow *row = get_focused_row (self);

  return row != NULL ? get_run (self, row) : assay_document_get_current_run (self->document);
}

void
assay_run_list_focus (AssayRunList *self)
{
  AssayRunRow *row = find_row (self, self->current);

  gtk_widget_grab_focus (GTK_WIDGET (row != NULL ? row : get_row (self, 0)));
  gtk_window_set_focus_visible (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), TRUE);
}

void
assay_run_list_rename (AssayRunList *self, guint number)
{
  reach (self, number);
  assay_run_row_rename (find_row (self, number));
}
