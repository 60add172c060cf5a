/* Opening, choosing and closing sources. */
#include "sources.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "common/command.h"
#include "data/image/folder.h"
#include "data/input-private.h"
#include "document-private.h"
#include "engine/registry.h"

const AssaySource *
assay_document_find_content (AssayDocument *self, const AssayOrigin *origin)
{
  for (guint i = 0; i < self->sources->len; i++)
    {
      AssaySource *source = g_ptr_array_index (self->sources, i);

      if (assay_origin_has_same_content (source->origin, origin))
        return source;
    }
  return NULL;
}

static AssaySource *
find_by_path (AssayDocument *self, const char *path)
{
  if (path == NULL)
    return NULL;

  g_autoptr (AssayOrigin) origin =
      assay_origin_new (&(AssayOrigin){ ASSAY_ORIGIN_FILE, .name = path });

  return (AssaySource *) assay_document_find_content (self, origin);
}

AssaySource *
assay_document_find_source (AssayDocument *self, const AssayInput *input)
{
  for (guint i = 0; i < self->sources->len; i++)
    {
      AssaySource *source = g_ptr_array_index (self->sources, i);

      if (source->input == input)
        return source;
    }
  return NULL;
}

static void
refuse_kind (AssayDocument *self, const AssaySource *source, const AssayPlugin *plugin)
{
  g_autofree char *message =
      g_strdup_printf (plugin->takes_images ? _ ("%s takes images, and “%s” is a table.")
                                            : _ ("%s takes tables, and “%s” is an image."),
                       assay_plugin_translate (plugin, plugin->title), source->title);

  assay_document_setup_changed (self);
  assay_document_report (self, message);
}

static void
start_run (AssayDocument *self, AssaySource *source, AssaySource *second, const AssayPlugin *plugin,
           const AssaySettings *settings)
{
  self->current = source;
  source->second = second;
  assay_source_set_up (source, plugin, settings);
  assay_settings_take_over (self->engine_settings, settings, assay_run_get_options ());
  assay_document_setup_changed (self);
  assay_document_run (self);
}

void
assay_document_clear_launch (AssayDocument *self)
{
  g_clear_pointer (&self->launch.first, g_free);
  g_clear_pointer (&self->launch.second, g_free);
  g_clear_pointer (&self->launch.settings, assay_settings_free);
  self->launch.plugin = NULL;
}

/* A file that failed may yet be read with other options, so this is tried after every load. */
static gboolean
try_launch (AssayDocument *self)
{
  const AssayLaunch *launch = &self->launch;

  if (launch->plugin == NULL)
    return FALSE;

  AssaySource *first = find_by_path (self, launch->first);
  AssaySource *second = find_by_path (self, launch->second);

  if (first == NULL || (second == NULL && launch->second != NULL))
    return FALSE;
  if (!assay_source_is_for (first, launch->plugin))
    refuse_kind (self, first, launch->plugin);
  else if (second != NULL && !assay_source_is_for (second, launch->plugin))
    refuse_kind (self, second, launch->plugin);
  else
    start_run (self, first, second, launch->plugin, launch->settings);
  assay_document_clear_launch (self);
  return TRUE;
}

/* By a sample of the cells, since this is the main thread. */
static gboolean
have_same_rows (const AssaySource *a, const AssaySource *b, const AssayRowSet *rows)
{
  enum
  {
    MOST_ROWS = 100,
    MOST_COLUMNS = 32
  };
  const AssayTable *old = assay_input_get_table (a->input), *new = assay_input_get_table (b->input);
  gsize row = 0;

  for (guint n = 0; n < MOST_ROWS && (row = assay_row_set_next (rows, row)) != 0; n++)
    {
      if (row > assay_table_get_rows (old) || row > assay_table_get_rows (new))
        return FALSE;
      for (guint c = 0; c < MIN (assay_table_get_n_columns (old), MOST_COLUMNS); c++)
        {
          const AssayColumn *before = assay_table_get_column (old, c);
          const AssayColumn *after = assay_table_find (new, assay_column_get_name (before), NULL);
          g_autofree char *was = assay_column_format_cell (before, row - 1);
          g_autofree char *is = after != NULL ? assay_column_format_cell (after, row - 1) : NULL;

          if (is != NULL && !g_str_equal (was, is))
            return FALSE;
        }
    }
  return TRUE;
}

/* Makes `fresh` the current source, or renews the one that has its content. */
static void
adopt (AssayDocument *self, AssaySource *fresh)
{
  self->current = (AssaySource *) assay_document_find_content (self, fresh->origin);
  if (self->current == NULL)
    {
      assay_document_add_source (self, fresh);
      return;
    }

  if (assay_document_is_running (self, self->current))
    assay_runner_cancel (self->runner);

  AssaySource *old = self->current;

  if (!have_same_rows (old, fresh, old->selection))
    g_clear_pointer (&old->selection, assay_row_set_unref);
  if (old->preview != NULL && !have_same_rows (old, fresh, old->preview->excluded))
    {
      assay_document_clear_problem (self);
      self->problem = (AssayProblem){
        g_strdup (_ ("The excluded rows now hold other values. They are excluded by their numbers "
                     "in the file, so check that they are still the ones you mean.")),
        .is_note = TRUE
      };
    }
  assay_source_renew (old, fresh);
  assay_source_unref (fresh);
}

static gboolean
names_reading_option (const char *message)
{
  for (const char *at = message; (at = strstr (at, "--")) != NULL; at += 2)
    for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
      if (g_str_has_prefix (at + 2, option->name))
        return TRUE;
  return FALSE;
}

static void
report_failure (AssayDocument *self, const AssayOrigin *origin, const GError *error)
{
  assay_document_clear_problem (self);
  self->problem.message = g_strdup (error->message);
  if (assay_origin_can_glance (origin)
      && (origin->kind != ASSAY_ORIGIN_FILE || !assay_path_names_image (origin->name)))
    {
      self->problem.origin = assay_origin_ref (origin);
      if (names_reading_option (error->message))
        g_queue_push_tail (&self->doubts, assay_origin_ref (origin));
    }
  assay_document_changed (self);
}

/* What is pasted was picked by hand, often without its header, so any warning counts. */
static gboolean
is_in_doubt (const AssaySource *source)
{
  return assay_origin_can_glance (source->origin)
         && (source->origin->kind == ASSAY_ORIGIN_PASTE
                 ? assay_input_get_warnings (source->input)[0] != NULL
                 : assay_input_is_in_doubt (source->input));
}

static void
run_example (AssayDocument *self, const char *name)
{
  const AssayPlugin *plugin;
  const AssayExample *example = assay_registry_find_example (name, &plugin, NULL);
  g_autoptr (AssaySettings) settings = assay_example_make_settings (example);

  start_run (self, self->current, NULL, plugin, settings);
}

void
assay_document_loaded_cb (gpointer data, const AssayLoad *load, AssaySource *source,
                          const GError *error)
{
  AssayDocument *self = data;

  if (source == NULL)
    {
      report_failure (self, load->origin, error);
      return;
    }

  if (!load->is_trusted && is_in_doubt (source))
    g_queue_push_tail (&self->doubts, assay_origin_ref (source->origin));
  adopt (self, source);
  if (load->origin->kind == ASSAY_ORIGIN_EXAMPLE)
    run_example (self, load->origin->name);
  else if (!try_launch (self))
    {
      assay_document_repeat_if_quick (self);
      assay_document_setup_changed (self);
    }
}

void
assay_document_add_source (AssayDocument *self, AssaySource *source)
{
  g_ptr_array_add (self->sources, source);
  if (self->current == NULL)
    self->current = source;
}

AssayOrigin *
assay_document_take_doubt (AssayDocument *self)
{
  return g_queue_pop_head (&self->doubts);
}

void
assay_document_launch (AssayDocument *self, const AssayPlugin *plugin, const GPtrArray *paths,
                       const AssaySettings *settings)
{
  assay_document_clear_launch (self);
  assay_settings_take_over (self->engine_settings, settings, assay_run_get_options ());
  if (plugin != NULL && paths->len > 0)
    self->launch = (AssayLaunch){ plugin, g_strdup (paths->pdata[0]),
                                  paths->len > 1 ? g_strdup (paths->pdata[1]) : NULL,
                                  assay_settings_copy (settings) };
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (AssaySettings) reading = assay_command_dup_file_settings (settings, i, NULL);

      assay_document_open (self, paths->pdata[i], reading);
    }
}

AssayProgress *
assay_document_get_load_progress (AssayDocument *self)
{
  return assay_opener_get_progress (self->opener);
}

void
assay_document_cancel_loading (AssayDocument *self)
{
  assay_opener_cancel (self->opener);
  assay_document_clear_launch (self);
  assay_document_changed (self);
}

const AssaySource *const *
assay_document_get_sources (AssayDocument *self, guint *n)
{
  *n = self->sources->len;
  return (const AssaySource *const *) self->sources->pdata;
}

const AssaySource *
assay_document_get_current (AssayDocument *self)
{
  return self->current;
}

void
assay_document_select (AssayDocument *self, const AssaySource *source)
{
  if (source == self->current)
    return;
  self->current = (AssaySource *) source;
  assay_document_clear_problem (self);
  assay_document_setup_changed (self);
}

void
assay_document_close (AssayDocument *self, const AssaySource *source)
{
  guint index = 0;

  if (!g_ptr_array_find (self->sources, source, &index))
    g_return_if_reached ();

  /* It lives until the widgets have let go of it. */
  g_autoptr (AssaySource) closed = g_ptr_array_steal_index (self->sources, index);
  const guint left = self->sources->len;

  if (assay_document_is_running (self, closed))
    assay_runner_cancel (self->runner);
  for (guint i = 0; i < left; i++)
    {
      AssaySource *other = g_ptr_array_index (self->sources, i);

      if (other->second == closed)
        other->second = NULL;
    }
  if (self->current == closed)
    self->current = left > 0 ? g_ptr_array_index (self->sources, MIN (index, left - 1)) : NULL;
  assay_document_clear_problem (self);
  assay_document_setup_changed (self);
}
