/* The ways to start loading a source. */
#include "sources.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "document-private.h"
#include "engine/registry.h"

static void
start_loading (AssayDocument *self, AssayLoad load)
{
  load.engine = self->engine_settings;
  assay_document_clear_problem (self);
  assay_opener_add (self->opener, &load);
  assay_document_changed (self);
}

void
assay_document_open_origin (AssayDocument *self, const AssayOrigin *origin)
{
  start_loading (self, (AssayLoad){ origin, .is_trusted = TRUE });
}

/* What is open already is read as it was before. */
static void
open_content (AssayDocument *self, const AssayOrigin *fields, const AssayResult *result)
{
  g_autoptr (AssayOrigin) origin = assay_origin_new (fields);
  const AssaySource *open = assay_document_find_content (self, origin);

  if (open != NULL && fields->reading == NULL)
    start_loading (self, (AssayLoad){ open->origin, result, .is_trusted = TRUE });
  else
    start_loading (self, (AssayLoad){ origin, result,
                                      .is_trusted = self->launch.plugin != NULL
                                                    || origin->kind == ASSAY_ORIGIN_RESULT });
}

void
assay_document_open (AssayDocument *self, const char *path, const AssaySettings *reading)
{
  open_content (self, &(AssayOrigin){ ASSAY_ORIGIN_FILE, .name = path, .reading = reading }, NULL);
}

void
assay_document_open_example (AssayDocument *self, const char *name)
{
  g_autoptr (GError) error = NULL;
  const AssayPlugin *plugin;

  if (assay_registry_find_example (name, &plugin, &error) != NULL)
    open_content (self, &(AssayOrigin){ ASSAY_ORIGIN_EXAMPLE, .name = name }, NULL);
  else
    assay_document_report (self, error->message);
}

static gboolean
has_title (AssayDocument *self, const char *title)
{
  for (guint i = 0; i < self->sources->len; i++)
    if (g_str_equal (((const AssaySource *) self->sources->pdata[i])->title, title))
      return TRUE;
  return FALSE;
}

void
assay_document_paste (AssayDocument *self, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autofree char *title = g_strdup (_ ("Pasted Table"));

  for (guint n = 2; has_title (self, title); n++)
    {
      g_free (title);
      title = g_strdup_printf (_ ("Pasted Table %u"), n);
    }
  open_content (self, &(AssayOrigin){ ASSAY_ORIGIN_PASTE, title, .text = bytes }, NULL);
}

void
assay_document_open_result (AssayDocument *self, const AssayRun *run, const char *name,
                            const char *title)
{
  /* Translators: the title of a table or an image, and the name or the number of its run. */
  g_autofree char *words = run->name != NULL
                               ? g_strdup_printf (_ ("%s of “%s”"), title, run->name)
                               : g_strdup_printf (_ ("%s of Run %u"), title, run->number);

  open_content (self, &(AssayOrigin){ ASSAY_ORIGIN_RESULT, words, name, .recipe = run->recipe },
                run->result);
}

AssayRecipe *
assay_document_dup_recipe (AssayDocument *self)
{
  const AssayRun *run = assay_document_get_current_run (self);

  if (run != NULL)
    return assay_recipe_ref (run->recipe);
  if (!assay_document_can_run (self))
    return NULL;

  const AssaySource *second = assay_source_get_second (self->current);
  g_autoptr (AssayOrder) order = assay_source_make_order (self->current, self->engine_settings);

  return assay_recipe_new (&(AssayRecipe){
      order->plugin,
      { self->current->origin, second != NULL ? second->origin : NULL },
      order->n_inputs,
      order->settings,
  });
}
