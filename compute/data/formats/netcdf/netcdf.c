/* netCDF, classic and 4: the chosen variables become columns, each a slab. */
#include "data/formats/formats.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <netcdf.h>
#include <string.h>

#include "base/memory.h"
#include "data/binary/schema.h"
#include "data/bounds.h"
#include "data/formats/netcdf/conventions.h"
#include "data/names.h"

#define STRINGS_PER_READ 65536

/* Prime, and well above the chunks that a cache holds, as HDF5 advises. */
#define CACHE_SLOTS 100003

typedef struct
{
  AssayDataset *dataset;
  const AssayVariable *variable;
  AssayShareReader *share;
  const AssayFile *file;
  gsize row_size;
} Source;

static char *
list_variables (const AssayDataset *dataset)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  guint n;
  const AssayVariable *variables = assay_dataset_get_variables (dataset, &n);

  for (guint i = 0; i < n; i++)
    g_ptr_array_add (names, variables[i].name);
  return assay_names_join (names);
}

/* Letter case counts only where it tells two variables apart. */
static const AssayVariable *
find_variable (const AssayDataset *dataset, const char *name)
{
  const AssayVariable *found = NULL;
  guint n;
  const AssayVariable *variables = assay_dataset_get_variables (dataset, &n);

  for (guint i = 0; i < n; i++)
    if (g_str_equal (variables[i].name, name)
        || (found == NULL && assay_names_match (variables[i].name, name)))
      found = &variables[i];
  return found;
}

/* A variable whose rows are not those of the first, or NULL. */
static const AssayVariable *
find_odd_one (const GPtrArray *chosen)
{
  for (guint i = 1; i < chosen->len; i++)
    {
      const AssayVariable *first = chosen->pdata[0], *other = chosen->pdata[i];

      if (other->row_axis != first->row_axis || other->rows != first->rows)
        return other;
    }
  return NULL;
}

static gboolean
choose_listed (const AssayDataset *dataset, const char *list, GPtrArray *chosen, GError **error)
{
  g_auto (GStrv) names = g_strsplit (list, ",", -1);
  g_autofree char *present = list_variables (dataset);

  for (char **name = names; *name != NULL; name++)
    {
      const AssayVariable *variable = find_variable (dataset, g_strstrip (*name));

      if (variable == NULL)
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("There is no variable “%s” with rows to read. For --variable there "
                              "are %s."),
                           *name, present);
      g_ptr_array_add (chosen, (gpointer) variable);
    }

  const AssayVariable *odd = find_odd_one (chosen);

  return odd == NULL
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("“%s” and “%s” do not share their first dimension, which gives the "
                           "rows. Set --variable to ones that do."),
                        ((const AssayVariable *) chosen->pdata[0])->name, odd->name);
}

static gboolean
choose_default (const AssayDataset *dataset, GPtrArray *chosen, GError **error)
{
  guint n, grids = 0;
  const AssayVariable *variables = assay_dataset_get_variables (dataset, &n);

  for (guint i = 0; i < n; i++)
    grids += variables[i].rank > 1;
  for (guint i = 0; i < n; i++)
    if (grids == 0 || variables[i].rank > 1)
      g_ptr_array_add (chosen, (gpointer) &variables[i]);
  if (grids <= 1 && find_odd_one (chosen) == NULL)
    return TRUE;

  g_autofree char *present = list_variables (dataset);

  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("The file holds more than one table. Choose with --variable among %s."),
                     present);
}

static gboolean
fetch_rows (gpointer data, gsize first, gsize rows, guint8 *bytes, GError **error)
{
  const Source *source = data;

  if (source->share != NULL)
    return source->share->read_variable (source->share, source->file, source->variable->id, first,
                                         rows, bytes, rows * source->row_size, error);

  assay_netcdf_lock ();
  const gboolean ok = assay_variable_read (source->variable, first, rows, bytes, error);
  assay_netcdf_unlock ();
  return ok;
}

static void
source_free (gpointer data)
{
  Source *source = data;

  assay_dataset_unref (source->dataset);
  g_free (source);
}

/* Reading by rows crosses every chunk beside them, and unless the cache holds all those, each is
 * unpacked again for each block. Threads may straddle two layers of chunks. */
static void
fit_chunk_cache (const AssayVariable *variable, guint n_variables)
{
  g_autofree size_t *chunk = g_new0 (size_t, variable->shape->len);
  double bytes = variable->type == NC_CHAR ? 2 : 2 * (double) variable->item_size;
  int storage = NC_CONTIGUOUS;

  if (nc_inq_var_chunking (variable->group, variable->id, &storage, chunk) != NC_NOERR
      || storage != NC_CHUNKED)
    return;
  for (guint axis = 0; axis < variable->shape->len; axis++)
    {
      const double length = axis == 0 ? 1 : (double) g_array_index (variable->shape, size_t, axis);

      bytes *= ceil (length / (double) MAX (chunk[axis], 1)) * (double) chunk[axis];
    }
  bytes = MIN (bytes, (double) assay_memory_available () / 4 / n_variables);
  nc_set_var_chunk_cache (variable->group, variable->id, (size_t) bytes, CACHE_SLOTS, 0.75F);
}

static gboolean
add_strings (AssaySchema *schema, const AssayVariable *variable, AssayReading *reading,
             GError **error)
{
  if (variable->rank > 1)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Variable “%s” is a grid of strings, which is not read. Choose others "
                          "with --variable."),
                       variable->name);

  GStringChunk *chunk = assay_schema_new_chunk (schema);
  g_autofree char **strings = g_new0 (char *, STRINGS_PER_READ);
  g_autofree const char **cells =
      assay_new (const char *, variable->rows, _ ("the columns of text"), error);

  if (cells == NULL)
    return FALSE;
  for (gsize first = 0; first < variable->rows; first += STRINGS_PER_READ)
    {
      const gsize rows = MIN (STRINGS_PER_READ, variable->rows - first);

      if (!assay_job_check (reading->job, error)
          || !assay_variable_read (variable, first, rows, strings, error))
        return FALSE;
      for (gsize i = 0; i < rows; i++)
        if (strings[i] != NULL)
          cells[first + i] =
              assay_keep_text (strings[i], strlen (strings[i]), &reading->options->missing, chunk);
      nc_free_string (rows, strings);
    }
  assay_schema_add_texts (schema, variable->name, g_steal_pointer (&cells));
  return TRUE;
}

static gboolean
add_variable (AssaySchema *schema, AssayDataset *dataset, const AssayVariable *variable,
              AssayReading *reading, GError **error)
{
  const double row_size = variable->width * (double) variable->item_size;

  if (variable->type == NC_STRING)
    return add_strings (schema, variable, reading, error);
  if (!assay_check_columns (variable->width, error)
      || !assay_memory_check (row_size, _ ("a row"), error))
    return FALSE;

  AssayElement element;
  g_autofree char *unit = assay_variable_describe (variable, &element, reading);
  Source *source = g_new (Source, 1);

  *source = (Source){ assay_dataset_ref (dataset), variable, reading->share, reading->file,
                      (gsize) row_size };
  assay_schema_add_slab (schema,
                         assay_slab_new_fetched (reading->file, variable->rows, (gsize) row_size,
                                                 fetch_rows, source, source_free));
  return assay_schema_add_field (schema, variable->name, unit, 0, (guint64) variable->width,
                                 &element, error);
}

static gboolean
describe (AssayReading *reading, AssaySchema **schema, GError **error)
{
  g_autoptr (AssayDataset) dataset = assay_dataset_open (reading->file, error);
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();
  const char *list = reading->options->variable;

  if (dataset == NULL
      || !(list != NULL ? choose_listed (dataset, list, chosen, error)
                        : choose_default (dataset, chosen, error)))
    return FALSE;
  if (chosen->len == 0)
    return assay_fail_no_data (error);

  *schema = assay_schema_new (((const AssayVariable *) chosen->pdata[0])->rows);
  for (guint i = 0; i < chosen->len; i++)
    {
      fit_chunk_cache (chosen->pdata[i], chosen->len);
      if (!add_variable (*schema, dataset, chosen->pdata[i], reading, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
assay_read_netcdf (AssayReading *reading, GError **error)
{
  g_autoptr (AssaySchema) schema = NULL;

  assay_netcdf_lock ();
  const gboolean described = describe (reading, &schema, error);
  assay_netcdf_unlock ();
  return described && assay_schema_read (schema, reading, error);
}
