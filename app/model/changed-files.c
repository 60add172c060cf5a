/* Whether the files of a recipe are still those that it was computed from. */
#include "data/input-private.h"
#include "run-log.h"
#include "sources.h"

/* The reading that its run had or, if that is not known, the one that is open. May be NULL. */
static const AssayInput *
find_input (AssayDocument *self, const AssayRecipe *recipe, guint index)
{
  const AssaySource *source = assay_document_find_content (self, recipe->inputs[index]);

  for (guint i = 0; i < self->log->all->len; i++)
    {
      const AssayKeptRun *kept = g_ptr_array_index (self->log->all, i);

      if (kept->run.recipe == recipe && kept->order != NULL)
        return kept->order->inputs[index];
    }
  return source != NULL ? source->input : NULL;
}

static gboolean
has_changed (AssayDocument *self, const AssayRecipe *recipe, guint index)
{
  const AssayInput *input = find_input (self, recipe, index);

  if (input != NULL && assay_input_get_format (input) != NULL)
    return !assay_input_is_current (input);
  return !g_file_test (recipe->inputs[index]->name, G_FILE_TEST_EXISTS);
}

const AssayOrigin *
assay_document_find_changed_file (AssayDocument *self, const AssayRecipe *recipe)
{
  const AssayOrigin *changed = NULL;

  for (guint i = 0; i < recipe->n_inputs && changed == NULL; i++)
    {
      const AssayOrigin *origin = recipe->inputs[i];

      if (origin->kind == ASSAY_ORIGIN_RESULT)
        changed = assay_document_find_changed_file (self, origin->recipe);
      else if (origin->kind == ASSAY_ORIGIN_FILE && has_changed (self, recipe, i))
        changed = origin;
    }
  return changed;
}
