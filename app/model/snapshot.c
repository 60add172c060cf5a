#include "snapshot.h"

#include "source-state.h"

/* A run with no mark is plain, so one that is made later belongs to every snapshot. */
typedef struct
{
  AssayKeptRun *kept;
  char *name;
  gboolean pinned, removed;
} Mark;

struct AssaySnapshot
{
  GPtrArray *states; /* AssaySourceState */
  GArray *marks;
  AssaySettings *engine_settings;
  GHashTable *overlay_styles;
};

static void
clear_mark (gpointer data)
{
  g_free (((Mark *) data)->name);
}

static AssaySourceState **
find_state (const AssaySnapshot *self, const AssaySource *source)
{
  AssaySourceState **states = (AssaySourceState **) self->states->pdata;

  for (guint i = 0; i < self->states->len; i++)
    if (states[i]->source == source)
      return &states[i];
  return NULL;
}

static const Mark *
find_mark (const AssaySnapshot *self, const AssayKeptRun *kept)
{
  for (guint i = 0; i < self->marks->len; i++)
    if (g_array_index (self->marks, Mark, i).kept == kept)
      return &g_array_index (self->marks, Mark, i);
  return NULL;
}

static gboolean
are_alike (const AssaySourceState *a, const AssaySourceState *b)
{
  g_autoptr (GString) topic = g_string_new (NULL);

  assay_change_add_source (&(AssayChange){ topic }, a, b);
  return topic->len == 0;
}

static AssaySourceState *
take_state (AssaySource *source, const AssaySnapshot *earlier)
{
  AssaySourceState **old = earlier != NULL ? find_state (earlier, source) : NULL;
  g_autoptr (AssaySourceState) state = assay_source_state_new (source, old != NULL ? *old : NULL);

  return assay_source_state_ref (old != NULL && are_alike (*old, state) ? *old : state);
}

AssaySnapshot *
assay_snapshot_new (AssayDocument *document, const AssaySnapshot *earlier)
{
  AssaySnapshot *self = g_new (AssaySnapshot, 1);

  self->states = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_source_state_unref);
  for (guint i = 0; i < document->sources->len; i++)
    g_ptr_array_add (self->states, take_state (g_ptr_array_index (document->sources, i), earlier));

  self->marks = g_array_new (FALSE, FALSE, sizeof (Mark));
  g_array_set_clear_func (self->marks, clear_mark);
  for (guint i = 0; i < document->log->all->len; i++)
    {
      AssayKeptRun *kept = g_ptr_array_index (document->log->all, i);
      const Mark mark = { kept, g_strdup (kept->run.name), kept->run.pinned, kept->removed };

      if (mark.name != NULL || mark.pinned || mark.removed)
        g_array_append_val (self->marks, mark);
    }
  self->engine_settings = assay_settings_copy (document->engine_settings);
  self->overlay_styles = assay_styles_copy (document->overlay_styles);
  return self;
}

void
assay_snapshot_free (AssaySnapshot *self)
{
  g_hash_table_unref (self->overlay_styles);
  assay_settings_free (self->engine_settings);
  g_array_unref (self->marks);
  g_ptr_array_unref (self->states);
  g_free (self);
}

static gboolean
have_same_marks (const AssaySnapshot *a, const AssaySnapshot *b)
{
  if (a->marks->len != b->marks->len)
    return FALSE;
  for (guint i = 0; i < a->marks->len; i++)
    {
      const Mark *x = &g_array_index (a->marks, Mark, i), *y = &g_array_index (b->marks, Mark, i);

      if (x->kept != y->kept || x->pinned != y->pinned || x->removed != y->removed
          || g_strcmp0 (x->name, y->name) != 0)
        return FALSE;
    }
  return TRUE;
}

char *
assay_snapshot_compare (const AssaySnapshot *a, const AssaySnapshot *b, gboolean *gradual)
{
  AssayChange change = { g_string_new (NULL) };

  if (a->states->len != b->states->len)
    assay_change_add (&change, NULL, "sources", TRUE);
  else
    for (guint i = 0; i < a->states->len; i++)
      assay_change_add_source (&change, a->states->pdata[i], b->states->pdata[i]);
  if (!have_same_marks (a, b))
    assay_change_add (&change, NULL, "runs", TRUE);
  assay_change_add_settings (&change, NULL, a->engine_settings, b->engine_settings,
                             assay_run_get_options ());
  if (g_strcmp0 (assay_settings_get (a->engine_settings, "device"),
                 assay_settings_get (b->engine_settings, "device"))
      != 0)
    change.abrupt = TRUE;
  assay_change_add_styles (&change, a->overlay_styles, b->overlay_styles);
  if (gradual != NULL)
    *gradual = !change.abrupt;
  return g_string_free (change.topic, change.topic->len == 0);
}

static void
apply_sources (const AssaySnapshot *self, const AssaySnapshot *present, AssayDocument *document)
{
  AssaySource *changed = NULL, *reopened = NULL;

  g_ptr_array_set_size (document->sources, 0);
  for (guint i = 0; i < self->states->len; i++)
    {
      const AssaySourceState *state = g_ptr_array_index (self->states, i);
      AssaySourceState **now = find_state (present, state->source);

      g_ptr_array_add (document->sources, assay_source_ref (state->source));
      if (now == NULL)
        reopened = state->source;
      else if (!are_alike (*now, state))
        changed = state->source;
      assay_source_state_apply (state);
      if (find_state (self, state->second) == NULL)
        state->source->second = NULL;
    }

  if (reopened != NULL || changed != NULL)
    document->current = reopened != NULL ? reopened : changed;
  else if (find_state (self, document->current) == NULL)
    document->current = document->sources->len > 0 ? document->sources->pdata[0] : NULL;
}

void
assay_snapshot_apply (const AssaySnapshot *self, const AssaySnapshot *present,
                      AssayDocument *document)
{
  apply_sources (self, present, document);
  for (guint i = 0; i < document->log->all->len; i++)
    {
      AssayKeptRun *kept = g_ptr_array_index (document->log->all, i);
      const Mark *mark = find_mark (self, kept);

      g_free (kept->run.name);
      kept->run.name = mark != NULL ? g_strdup (mark->name) : NULL;
      kept->run.pinned = mark != NULL && mark->pinned;
      kept->removed = mark != NULL && mark->removed;
    }
  assay_settings_intersect (document->engine_settings, self->engine_settings);
  assay_settings_merge (document->engine_settings, self->engine_settings);
  assay_styles_assign (document->overlay_styles, self->overlay_styles);
}

static void
spread_state (AssaySourceState *state, gboolean is_new, GPtrArray *history)
{
  for (guint i = 0; i < history->len; i++)
    {
      AssaySnapshot *snapshot = g_ptr_array_index (history, i);
      AssaySourceState **place = find_state (snapshot, state->source);

      if (place != NULL)
        {
          assay_source_state_unref (*place);
          *place = assay_source_state_ref (state);
        }
      else if (is_new)
        g_ptr_array_add (snapshot->states, assay_source_state_ref (state));
    }
}

gboolean
assay_snapshot_spread_inputs (const AssaySnapshot *self, const AssaySnapshot *before,
                              GPtrArray *history)
{
  gboolean any = FALSE;

  for (guint i = 0; i < self->states->len; i++)
    {
      AssaySourceState *state = g_ptr_array_index (self->states, i);
      AssaySourceState **old = find_state (before, state->source);

      if (old != NULL && (*old)->input == state->input)
        continue;
      spread_state (state, old == NULL, history);
      any = TRUE;
    }
  return any;
}

void
assay_snapshot_collect_sources (const AssaySnapshot *self, GHashTable *sources)
{
  for (guint i = 0; i < self->states->len; i++)
    g_hash_table_add (sources, ((AssaySourceState *) self->states->pdata[i])->source);
}

gboolean
assay_snapshot_lists_run (const AssaySnapshot *self, const AssayKeptRun *kept)
{
  const Mark *mark = find_mark (self, kept);

  return (mark == NULL || !mark->removed) && find_state (self, kept->run.source) != NULL
         && (kept->run.second == NULL || find_state (self, kept->run.second) != NULL);
}

void
assay_snapshot_forget_run (AssaySnapshot *self, const AssayKeptRun *kept)
{
  const Mark *mark = find_mark (self, kept);

  if (mark != NULL)
    g_array_remove_index (self->marks, mark - &g_array_index (self->marks, Mark, 0));
}
