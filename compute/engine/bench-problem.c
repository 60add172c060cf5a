#include "engine/bench-problem.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/registry.h"

#define BLOCK_ROWS 65536
#define COLOURS 3

/* A column or an image while the threads fill it. */
typedef struct
{
  const AssayBenchmark *benchmark;
  guint column;
  gsize rows;
  const AssayColumn *model_column; /* What is repeated, if there is no benchmark. */
  const AssayImage *model_image;
  double *numbers;
  AssayImage *image;
} Filling;

const char *
assay_bench_problem_describe (const AssayPlugin *plugin)
{
  if (plugin->benchmark != NULL)
    return assay_plugin_translate (plugin, plugin->benchmark->summary);
  if (plugin->examples != NULL && plugin->examples->name != NULL)
    return assay_plugin_translate (plugin, plugin->examples->title);
  return NULL;
}

AssayBenchProblem
assay_bench_problem_init (const AssayPlugin *plugin)
{
  const AssayBenchmark *benchmark = plugin->benchmark;

  if (benchmark != NULL)
    return (AssayBenchProblem){
      plugin, assay_example_make_settings (&(AssayExample){ .settings = benchmark->settings }),
      .bytes_each = plugin->takes_images
                        ? COLOURS
                        : sizeof (double) * g_strv_length ((char **) benchmark->columns)
    };

  AssayInput *example = assay_example_make_input (plugin->examples);
  const AssayStack *stack = assay_input_get_stack (example);
  const AssayTable *table = assay_input_get_table (example);

  /* The example's settings may not suit a mere part of its table. */
  return (AssayBenchProblem){ plugin, assay_example_make_settings (plugin->examples), example,
                              assay_table_get_rows (table),
                              stack != NULL ? assay_shape_pixel_bytes (
                                  assay_image_get_shape (assay_stack_get_page (stack, 0)))
                                            : sizeof (double) * assay_table_get_n_columns (table) };
}

void
assay_bench_problem_clear (AssayBenchProblem *self)
{
  g_clear_pointer (&self->settings, assay_settings_free);
  g_clear_pointer (&self->example, assay_input_unref);
}

static gboolean
fill_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Filling *self = data;
  const AssayColumn *model = self->model_column;

  for (gsize row = block * BLOCK_ROWS; row < MIN ((block + 1) * BLOCK_ROWS, self->rows); row++)
    self->numbers[row] = model != NULL
                             ? assay_column_get_number (model, row % assay_column_get_rows (model))
                             : self->benchmark->make_cell (self->column, row);
  return TRUE;
}

static AssayColumn *
repeat_texts (const AssayColumn *model, gsize rows, GError **error)
{
  g_autofree const char **cells = assay_new (const char *, rows, _ ("the benchmark"), error);

  if (cells == NULL)
    return NULL;
  for (gsize row = 0; row < rows; row++)
    cells[row] = assay_column_get_text (model, row % assay_column_get_rows (model));
  return assay_column_new_texts (assay_column_get_name (model), cells, rows);
}

static AssayColumn *
make_column (Filling filling, AssayJob *job, GError **error)
{
  const AssayColumn *model = filling.model_column;
  const AssayColumnType type = model != NULL ? assay_column_get_type (model) : ASSAY_COLUMN_NUMBER;
  const char *name =
      model != NULL ? assay_column_get_name (model) : filling.benchmark->columns[filling.column];

  if (type == ASSAY_COLUMN_TEXT)
    return repeat_texts (model, filling.rows, error);

  g_autofree double *numbers = filling.numbers =
      assay_alloc_uncleared (filling.rows, sizeof (double), _ ("the benchmark"), error);
  if (numbers == NULL
      || !assay_job_for_each (job, assay_divide_up (filling.rows, BLOCK_ROWS), 0, fill_block,
                              &filling, error))
    return NULL;
  if (type == ASSAY_COLUMN_TIME)
    return assay_column_new_times (name, g_steal_pointer (&numbers), filling.rows);
  return assay_column_new_numbers (name, model != NULL ? assay_column_get_unit (model) : NULL,
                                   g_steal_pointer (&numbers), filling.rows);
}

static AssayInput *
make_table (const AssayBenchProblem *self, gsize rows, AssayJob *job, GError **error)
{
  const AssayTable *model = self->example != NULL ? assay_input_get_table (self->example) : NULL;
  g_autoptr (AssayTable) table = assay_table_new ();

  for (guint c = 0; c < self->bytes_each / sizeof (double); c++)
    {
      AssayColumn *column =
          make_column ((Filling){ self->plugin->benchmark, c, rows,
                                  model != NULL ? assay_table_get_column (model, c) : NULL },
                       job, error);

      if (column == NULL)
        return NULL;
      assay_table_add (table, column);
    }
  return assay_input_new_for_table (self->plugin->name, table);
}

static gboolean
paint_line (gpointer data, gsize y, guint thread, GError **error)
{
  const Filling *self = data;
  const gsize bytes = assay_shape_row_bytes (assay_image_get_shape (self->image));
  guint8 *line = (guint8 *) assay_image_get_samples (self->image) + y * bytes;

  for (gsize i = 0; i < bytes; i++)
    line[i] = (guint8) self->benchmark->make_cell (i % COLOURS, (y * bytes + i) / COLOURS);
  return TRUE;
}

static gboolean
tile_line (gpointer data, gsize y, guint thread, GError **error)
{
  const Filling *self = data;
  const AssayImageShape *tile = assay_image_get_shape (self->model_image);
  const gsize bytes = assay_shape_row_bytes (assay_image_get_shape (self->image));
  const gsize tile_bytes = assay_shape_row_bytes (tile);
  const guint8 *from =
      (const guint8 *) assay_image_peek (self->model_image) + y % tile->height * tile_bytes;
  guint8 *line = (guint8 *) assay_image_get_samples (self->image) + y * bytes;

  for (gsize at = 0; at < bytes; at += tile_bytes)
    memcpy (line + at, from, MIN (tile_bytes, bytes - at));
  return TRUE;
}

static AssayInput *
make_image (const AssayBenchProblem *self, gsize *pixels, AssayJob *job, GError **error)
{
  const AssayImage *model = self->example != NULL
                                ? assay_stack_get_page (assay_input_get_stack (self->example), 0)
                                : NULL;
  AssayImageShape shape =
      model != NULL ? *assay_image_get_shape (model) : (AssayImageShape){ 0, 0, COLOURS, 8 };

  shape.width = shape.height = (guint) lrint (sqrt ((double) *pixels));
  *pixels = assay_shape_pixels (&shape);

  g_autoptr (AssayImage) image = assay_image_new (&shape, error);
  Filling filling = { self->plugin->benchmark, .model_image = model, .image = image };

  if (image == NULL
      || !assay_job_for_each (job, shape.height, 0, model != NULL ? tile_line : paint_line,
                              &filling, error))
    return NULL;

  g_autoptr (AssayStack) stack = assay_stack_new (NULL);
  assay_stack_add (stack, g_steal_pointer (&image));
  return assay_input_new_for_stack (self->plugin->name, stack);
}

AssayInput *
assay_bench_problem_make_input (const AssayBenchProblem *self, gsize *size, AssayJob *job,
                                GError **error)
{
  return self->plugin->takes_images ? make_image (self, size, job, error)
                                    : make_table (self, *size, job, error);
}
