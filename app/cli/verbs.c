/* The commands that are not analyses. */
#include <glib/gi18n.h>

#include "data/image/write.h"
#include "data/output.h"
#include "engine/devices.h"
#include "projects.h"

/* Gives TRUE if the verb should go on: it has `n` arguments, and no help was asked for. */
static gboolean
take_arguments (const char *name, const char *const *words, guint n, GError **error)
{
  const Verb *verb = verbs;

  while (!g_str_equal (verb->name, name))
    verb++;

  if (g_strv_contains (words, "--help") || g_strv_contains (words, "-h"))
    {
      help_print_usage (name, verb->arguments, _ (verb->summary));
      return FALSE;
    }
  return g_strv_length ((char **) words) == n
         || assay_fail (error, ASSAY_ERROR_USAGE, _ ("Usage: %s %s %s"), program_get ()->name, name,
                        verb->arguments);
}

static gboolean
list (const char *const *words, GError **error)
{
  guint n;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  if (!take_arguments ("list", words, 0, error))
    return *error == NULL;

  for (guint i = 0; i < n; i++)
    {
      printf ("%-14s %s\n", plugins[i]->name,
              assay_plugin_translate (plugins[i], plugins[i]->summary));
      for (const AssayExample *e = plugins[i]->examples; e != NULL && e->name != NULL; e++)
        printf (_ ("  example %-10s %s\n"), e->name,
                assay_plugin_translate (plugins[i], e->summary));
    }
  return TRUE;
}

static gboolean
list_devices (const char *const *words, GError **error)
{
  if (!take_arguments ("devices", words, 0, error))
    return *error == NULL;

  const AssayCpuInfo *cpu = assay_devices_get_cpu ();
  const AssayGpus *gpus = assay_devices_get_gpus ();

  printf (_ ("cpu     %s, %u threads, %s\n"), cpu->name, cpu->threads,
          assay_devices_describe_simd ());
  for (const AssayGpuInfo *gpu = gpus->items; gpu < gpus->items + gpus->n; gpu++)
    {
      g_autofree char *memory = g_format_size_full (gpu->memory, G_FORMAT_SIZE_IEC_UNITS);

      printf (_ ("gpu:%-3d %s, %s, compute capability %d.%d\n"), gpu->index, gpu->name, memory,
              gpu->major, gpu->minor);
    }
  if (gpus->n == 0)
    printf (_ ("No GPU. %s\n"), gpus->why_none);
  return TRUE;
}

static gboolean
write_input (const AssayInput *input, const char *path, GError **error)
{
  const AssayStack *stack = assay_input_get_stack (input);

  if (stack == NULL)
    return assay_table_write_csv (assay_input_get_table (input), path, get_interruption (), error);
  return assay_stack_write (stack, path, assay_image_format_for_path (path, ASSAY_IMAGE_PNG),
                            get_interruption (), error);
}

static gboolean
write_example (const char *const *words, GError **error)
{
  const AssayPlugin *plugin;

  if (!take_arguments ("example", words, 2, error))
    return *error == NULL;

  const AssayExample *example = assay_registry_find_example (words[0], &plugin, error);
  if (example == NULL)
    return FALSE;
  if (g_file_test (words[1], G_FILE_TEST_IS_REGULAR))
    return assay_fail (error, ASSAY_ERROR_OUTPUT,
                       _ ("%s exists already. Choose another name, or remove it first."), words[1]);

  g_autoptr (AssayInput) input = assay_example_make_input (example);
  if (!write_input (input, words[1], error))
    return FALSE;

  g_autofree char *quoted = g_shell_quote (words[1]);
  printf (_ ("Written. Try:\n  %s %s %s"), program_get ()->name, plugin->name, quoted);
  for (const char *const *word = example->settings; word != NULL && *word != NULL; word += 2)
    {
      const AssayOption *option = assay_options_find (plugin->options, word[0]);

      if (option == NULL || option->type != ASSAY_OPTION_FLAG)
        printf (" --%s %s", word[0], word[1]);
      else if (g_str_equal (word[1], "true"))
        printf (" --%s", word[0]);
    }
  putchar ('\n');
  return TRUE;
}

const Verb verbs[] = {
  { "inspect", "FILE", N_ ("Show what the reader sees in a file"), inspect },
  { "run", "FILE.assay", N_ ("Replay the runs of a project"), replay },
  { "example", "NAME FILE", N_ ("Write an example's data"), write_example },
  { "list", "", N_ ("List the analyses and their examples"), list },
  { "devices", "", N_ ("List the CPU and the GPUs"), list_devices },
  { "bench", "[ANALYSIS...]", N_ ("Time each device against the size of the problem"), bench },
  { NULL },
};
