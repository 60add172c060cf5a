/* Patches from a column of labels: the distinct labels of all files, numbered in rising order. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/format.h"
#include "study.h"

/* A set, in rising order. */
typedef struct
{
  guint n;
  double items[CORRELATION_MAX_PATCHES];
} Labels;

typedef struct
{
  Catalogue *catalogue;
  Labels *found; /* For each thread; the first then takes in the others. */
} Labelling;

/* The place where `label` stands, or belongs. */
static guint
find_place (const Labels *self, double label)
{
  guint place = 0, n = self->n;

  for (; n > 1; n -= n / 2)
    place += self->items[place + n / 2 - 1] < label ? n / 2 : 0;
  return place + (n == 1 && self->items[place] < label);
}

static gboolean
add_label (Labels *self, double label, GError **error)
{
  const guint place = find_place (self, label);

  if (place < self->n && self->items[place] == label)
    return TRUE;
  if (label != trunc (label))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--patch-column must hold whole numbers in every file, not %s."),
                       assay_format_exact (label).text);
  if (self->n == CORRELATION_MAX_PATCHES)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--patch-column may have at most %s distinct labels, and has more."),
                       assay_format_count (CORRELATION_MAX_PATCHES).text);

  memmove (self->items + place + 1, self->items + place, (self->n - place) * sizeof (double));
  self->items[place] = label;
  self->n++;
  return TRUE;
}

static gboolean
collect_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Labelling *self = data;
  const double *labels = catalogue_peek (self->catalogue, ROLE_PATCH);

  for (gsize i = block * BLOCK_ROWS; i < get_block_end (block, self->catalogue->n); i++)
    if (!add_label (&self->found[thread], labels[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
number_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Labelling *self = data;
  const double *labels = catalogue_peek (self->catalogue, ROLE_PATCH);

  for (gsize i = block * BLOCK_ROWS; i < get_block_end (block, self->catalogue->n); i++)
    self->catalogue->patches[i] = find_place (self->found, labels[i]);
  return TRUE;
}

static gboolean
pass_over_all (const Study *study, AssayEachFunc func, Labels *found, GError **error)
{
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    if (study->catalogues[slot] != NULL
        && !assay_job_for_each (study->job, count_blocks (study->catalogues[slot]->n), 0, func,
                                &(Labelling){ study->catalogues[slot], found }, error))
      return FALSE;
  return TRUE;
}

gboolean
patches_number_labels (Study *study, GError **error)
{
  const guint threads = assay_job_get_threads (study->job);
  g_autofree Labels *found = g_new0 (Labels, threads);

  if (!pass_over_all (study, collect_block, found, error))
    return FALSE;
  for (guint thread = 1; thread < threads; thread++)
    for (guint k = 0; k < found[thread].n; k++)
      if (!add_label (found, found[thread].items[k], error))
        return FALSE;
  if (found->n < 2)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--patch-column has the same label in every row, and a jackknife needs "
                          "at least 2 patches."));

  study->n_patches = found->n;
  study->patch_labels = g_memdup2 (found->items, found->n * sizeof (double));
  return pass_over_all (study, number_block, found, error);
}
