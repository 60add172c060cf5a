#include "data/binary/schema.h"

#include <glib/gi18n-lib.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "data/bounds.h"
#include "data/column-private.h"
#include "data/column-traits.h"
#include "data/names.h"

#define ALWAYS_LOADED_BYTES (16 << 20)
#define CACHE_BYTES ((gsize) 256 << 20)
#define TEXT_BLOCK 16384
#define COLUMNS_AHEAD 4
#define PREFETCHED_CELLS 64

typedef struct
{
  AssaySlab *slab; /* NULL for text that came ready. */
  gsize offset;
  guint bit;
  const AssayElement *element;
  const char *unit;
  gboolean as_digits; /* A long integer, read as text to keep all of them. */
  gpointer cells;     /* While it is being loaded. */
  atomic_size_t infinite;
} Place;

struct AssaySchema
{
  gsize rows;
  GPtrArray *slabs;
  GArray *places;
  GPtrArray *names;
  GPtrArray *details; /* The elements and units that places share. */
  GPtrArray *chunks;  /* What cells of text point into. */
  AssayMarks missing;
  char *file_name;
};

AssaySchema *
assay_schema_new (gsize rows)
{
  AssaySchema *self = g_atomic_rc_box_new0 (AssaySchema);

  self->rows = rows;
  self->slabs = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_slab_free);
  self->places = g_array_new (FALSE, FALSE, sizeof (Place));
  self->names = g_ptr_array_new_with_free_func (g_free);
  self->details = g_ptr_array_new_with_free_func (g_free);
  self->chunks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_string_chunk_free);
  return self;
}

static Place *
get_place (const AssaySchema *self, guint column)
{
  return &g_array_index (self->places, Place, column);
}

static void
schema_clear (gpointer data)
{
  AssaySchema *self = data;

  for (guint c = 0; c < self->places->len; c++)
    g_free (get_place (self, c)->cells);
  g_ptr_array_unref (self->slabs);
  g_array_unref (self->places);
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->details);
  g_ptr_array_unref (self->chunks);
  assay_marks_clear (&self->missing);
  g_free (self->file_name);
}

void
assay_schema_unref (AssaySchema *self)
{
  g_atomic_rc_box_release_full (self, schema_clear);
}

void
assay_schema_add_slab (AssaySchema *self, AssaySlab *slab)
{
  g_ptr_array_add (self->slabs, slab);
}

static gpointer
keep_detail (AssaySchema *self, gpointer detail)
{
  g_ptr_array_add (self->details, detail);
  return detail;
}

/* `parts` is 2 for complex numbers. */
static gboolean
add_elements (AssaySchema *self, const char *name, const char *unit, gsize offset, guint64 count,
              guint parts, const AssayElement *element, GError **error)
{
  if (!assay_check_columns ((double) count * parts + self->places->len, error))
    return FALSE;

  const gboolean is_bit = element->storage == ASSAY_STORED_BIT;
  Place place = {
    .slab = self->slabs->pdata[self->slabs->len - 1],
    .element = keep_detail (self, g_memdup2 (element, sizeof *element)),
    .unit = keep_detail (self, unit != NULL ? g_utf8_make_valid (unit, -1) : NULL),
  };

  for (guint i = 0; i < count * parts; i++)
    {
      GString *label = g_string_new (name);

      if (parts == 2)
        g_string_append_printf (label, "%s%s", label->len > 0 ? "_" : "", i % 2 ? "im" : "re");
      if (count > 1 && label->len > 0)
        g_string_append_printf (label, "_%u", i / parts + 1);
      g_ptr_array_add (self->names, g_string_free (label, FALSE));
      place.offset = offset + (is_bit ? i / 8 : i * element->size);
      place.bit = i % 8;
      g_array_append_val (self->places, place);
    }
  return TRUE;
}

gboolean
assay_schema_add_field (AssaySchema *self, const char *name, const char *unit, gsize offset,
                        guint64 count, const AssayElement *element, GError **error)
{
  return add_elements (self, name, unit, offset, count, 1, element, error);
}

gboolean
assay_schema_add_complex (AssaySchema *self, const char *name, const char *unit, gsize offset,
                          guint64 count, const AssayElement *part, GError **error)
{
  return add_elements (self, name, unit, offset, count, 2, part, error);
}

void
assay_schema_add_texts (AssaySchema *self, const char *name, const char **cells)
{
  static const AssayElement text = { ASSAY_STORED_CHARS };
  const Place place = { .element = &text, .cells = cells };

  g_ptr_array_add (self->names, g_strdup (name));
  g_array_append_val (self->places, place);
}

GStringChunk *
assay_schema_new_chunk (AssaySchema *self)
{
  GStringChunk *chunk = g_string_chunk_new (TEXT_BLOCK);

  g_ptr_array_add (self->chunks, chunk);
  return chunk;
}

static gboolean
holds_text (const Place *place)
{
  return place->as_digits || assay_element_get_type (place->element) == ASSAY_COLUMN_TEXT;
}

static gboolean
stream_column (gpointer source, guint index, gsize first, gsize rows, double *values,
               GError **error)
{
  const AssaySchema *self = source;
  const Place *place = get_place (self, index);
  const gsize stride = assay_slab_get_row_size (place->slab);

  for (gsize done = 0; done < rows;)
    {
      gsize n = rows - done;
      g_autoptr (GBytes) bytes = assay_slab_get_rows (place->slab, first + done, &n, error);

      if (bytes == NULL)
        {
          g_prefix_error (error, "%s: ", self->file_name);
          return FALSE;
        }
      assay_element_decode (place->element,
                            (const guint8 *) g_bytes_get_data (bytes, NULL) + place->offset, stride,
                            place->bit, n, &self->missing, values + done);
      done += n;
    }
  return TRUE;
}

/* One block of the slab that holds the columns from `first` to before `end`. */
typedef struct
{
  guint first, end;
  gsize block;
} Task;

typedef struct
{
  AssaySchema *schema;
  const Task *tasks;
  GStringChunk **chunks; /* One a thread. */
} Load;

/* A block of a wide table is a few cache lines of each column, which no hardware foresees. */
static void
prefetch_cells (const Place *place, gsize first, gsize rows)
{
  for (gsize i = 0; place->cells != NULL && i < MIN (rows, PREFETCHED_CELLS); i += 8)
    __builtin_prefetch ((double *) place->cells + first + i, 1);
}

static gboolean
load_block (gpointer data, gsize index, guint thread, GError **error)
{
  const Load *load = data;
  const AssaySchema *self = load->schema;
  const Task *task = &load->tasks[index];
  AssaySlab *slab = get_place (self, task->first)->slab;
  const gsize stride = assay_slab_get_row_size (slab);
  const gsize first = task->block * assay_slab_get_block_rows (slab);
  gsize rows = self->rows - first;
  g_autoptr (GBytes) block = assay_slab_get_rows (slab, first, &rows, error);

  if (block == NULL)
    return FALSE;
  for (guint c = task->first; c < task->end; c++)
    {
      Place *place = get_place (self, c);
      const guint8 *bytes = (const guint8 *) g_bytes_get_data (block, NULL) + place->offset;
      gsize infinite = 0;

      prefetch_cells (get_place (self, MIN (c + COLUMNS_AHEAD, task->end - 1)), first, rows);
      if (place->as_digits)
        for (gsize i = 0; i < rows; i++)
          ((const char **) place->cells)[first + i] =
              assay_element_decode_long (place->element, bytes + i * stride, load->chunks[thread]);
      else if (holds_text (place))
        for (gsize i = 0; i < rows; i++)
          ((const char **) place->cells)[first + i] = assay_element_decode_text (
              place->element, bytes + i * stride, &self->missing, load->chunks[thread]);
      else if (place->cells != NULL)
        infinite = assay_element_decode (place->element, bytes, stride, place->bit, rows,
                                         &self->missing, (double *) place->cells + first);
      if (infinite > 0)
        place->infinite += infinite;
    }
  return TRUE;
}

static GArray *
list_tasks (const AssaySchema *self)
{
  GArray *tasks = g_array_new (FALSE, FALSE, sizeof (Task));

  for (Task task = { 0 }; task.first < self->places->len; task.first = task.end)
    {
      const AssaySlab *slab = get_place (self, task.first)->slab;
      gboolean wanted = FALSE;

      for (; task.end < self->places->len && get_place (self, task.end)->slab == slab; task.end++)
        wanted |= slab != NULL && get_place (self, task.end)->cells != NULL;
      for (task.block = 0; wanted && task.block < assay_slab_count_blocks (slab); task.block++)
        g_array_append_val (tasks, task);
    }
  return tasks;
}

/* Text is always loaded, since it is handed out by pointer. */
static gboolean
load_columns (AssaySchema *self, gboolean text_only, AssayJob *job, GError **error)
{
  double text_bytes = 0;

  for (guint c = 0; c < self->places->len; c++)
    if (holds_text (get_place (self, c)))
      text_bytes += (double) self->rows * (sizeof (char *) + get_place (self, c)->element->size);
  if (!assay_memory_check (text_bytes, _ ("the columns of text"), error))
    return FALSE;

  for (guint c = 0; c < self->places->len; c++)
    {
      Place *place = get_place (self, c);

      if (place->slab != NULL && (!text_only || holds_text (place))
          && (place->cells = assay_new (double, self->rows, _ ("the table"), error)) == NULL)
        return FALSE;
    }

  g_autoptr (GArray) tasks = list_tasks (self);
  g_autofree GStringChunk **chunks = g_new (GStringChunk *, assay_job_get_threads (job));

  for (guint i = 0; i < assay_job_get_threads (job); i++)
    chunks[i] = assay_schema_new_chunk (self);
  assay_job_set_stage (job, _ ("Reading"), tasks->len);
  return assay_job_for_each (job, tasks->len, tasks->len, load_block,
                             &(Load){ self, (const Task *) tasks->data, chunks }, error);
}

/* Each of `processes` wants as much of this machine's memory. */
static gboolean
should_stream (const AssaySchema *self, guint processes)
{
  const double bytes = (double) self->rows * self->places->len * sizeof (double);

  if (g_getenv ("ASSAY_STREAM") != NULL)
    return TRUE;
  return bytes > ALWAYS_LOADED_BYTES && bytes * processes > (double) assay_memory_available () / 4;
}

static AssayColumn *
make_column (AssaySchema *self, guint c)
{
  Place *place = get_place (self, c);
  const AssayColumnType type = assay_element_get_type (place->element);
  const char *name = self->names->pdata[c];
  gpointer cells = g_steal_pointer (&place->cells);

  if (holds_text (place))
    return assay_column_new_stored_texts (name, place->unit, cells, self->rows, self->chunks);
  if (cells != NULL)
    return assay_column_new_doubles (name, place->unit, type, cells, self->rows);
  return assay_column_new_streamed (name, place->unit, type, self->rows, stream_column,
                                    g_atomic_rc_box_acquire (self), c,
                                    (GDestroyNotify) assay_schema_unref);
}

static void
keep_share (AssaySchema *self, AssayReading *reading)
{
  gsize first;

  reading->whole_rows = self->rows;
  self->rows = assay_share_find (reading->share->ranks, reading->whole_rows, &first);
  for (guint i = 0; i < self->slabs->len; i++)
    assay_slab_narrow (self->slabs->pdata[i], reading->share, first, self->rows);
}

static gboolean
warn_of_infinities (const AssaySchema *self, AssayReading *reading, GError **error)
{
  g_autofree guint64 *counts = g_new (guint64, self->places->len);

  for (guint c = 0; c < self->places->len; c++)
    counts[c] = get_place (self, c)->infinite;
  if (!assay_reading_add_up (reading, counts, self->places->len, error))
    return FALSE;
  for (guint c = 0; c < self->places->len; c++)
    assay_reading_warn_of_infinities (reading, self->names->pdata[c], counts[c]);
  return TRUE;
}

gboolean
assay_schema_read (AssaySchema *self, AssayReading *reading, GError **error)
{
  if (self->rows == 0 || self->places->len == 0)
    return assay_fail_no_data (error);
  if (reading->share != NULL)
    keep_share (self, reading);

  /* If one rank must stream, all do, so that the warnings hold for the whole. */
  guint64 stream =
      should_stream (self, reading->share != NULL ? reading->share->ranks->node_count : 1);

  if (!assay_reading_add_up (reading, &stream, 1, error))
    return FALSE;
  assay_marks_init (&self->missing, reading->options->missing_text);
  self->file_name = g_strdup (assay_file_get_name (reading->file));
  for (guint c = 0; reading->options->verbatim && c < self->places->len; c++)
    get_place (self, c)->as_digits = assay_element_is_long (get_place (self, c)->element);
  if (!load_columns (self, stream > 0, reading->job, error))
    return FALSE;

  if (stream)
    {
      const gsize cache = MIN (CACHE_BYTES, assay_memory_available () / 8);

      for (guint i = 0; i < self->slabs->len; i++)
        assay_slab_set_cache (self->slabs->pdata[i], cache / self->slabs->len);
      assay_reading_warn (reading, _ ("The table is large for this machine's memory, so it is read "
                                      "from the file as needed. Infinities in it count as missing, "
                                      "and marks like -999 were not looked for."));
    }
  assay_names_make_unique (self->names);
  for (guint c = 0; c < self->places->len; c++)
    {
      const AssayElement *element = get_place (self, c)->element;
      AssayColumn *column = make_column (self, c);

      if (element->storage == ASSAY_STORED_FLOAT && element->size == 4 && !element->scaled
          && element->seconds == 0)
        assay_column_add_traits (column, ASSAY_TRAIT_SINGLE);
      assay_table_add (reading->table, column);
    }
  return warn_of_infinities (self, reading, error);
}
