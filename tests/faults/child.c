#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli/program.h"
#include "support/files.h"
#include "support/sanitizers.h"

/* A child that hangs in a loop is ended by SIGXCPU. */
#define MOST_CPU_SECONDS 60
#define POLL_MICROSECONDS 500

void
ending_clear (Ending *self)
{
  g_free (self->err);
}

static void
limit (int resource, rlim_t most)
{
  if (most > 0 && setrlimit (resource, &(struct rlimit){ most, most }) != 0)
    _exit (99);
}

static void
refuse_nameless_files (void)
{
  struct sock_filter steps[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, nr)),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, args[2])),
    BPF_JUMP (BPF_JMP | BPF_JSET | BPF_K, O_TMPFILE & ~O_DIRECTORY, 0, 1),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const struct sock_fprog filter = { G_N_ELEMENTS (steps), steps };

  if (prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0
      || prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    _exit (99);
}

static void
set_up_child (gpointer data)
{
  const Trial *trial = data;

  limit (RLIMIT_CPU, MOST_CPU_SECONDS);
  limit (RLIMIT_FSIZE, trial->file_size);
  limit (RLIMIT_AS, trial->address_space);
  if (trial->unprivileged)
    prctl (PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
  if (trial->as_on_nfs)
    refuse_nameless_files ();
}

static void
drain (int fd, GString *text)
{
  char chunk[4096];

  for (gssize n; (n = read (fd, chunk, sizeof chunk)) > 0;)
    g_string_append_len (text, chunk, n);
}

Ending
run_trial (const Trial *trial, const char *format, ...)
{
  va_list values;

  va_start (values, format);
  g_autofree char *words = g_strdup_vprintf (format, values);
  va_end (values);

  g_auto (GStrv) arguments = make_arguments (words);
  GString *err = g_string_new (NULL);
  Ending ending = { 0 };
  GPid child;
  int fd, status;

  g_assert_true (g_spawn_async_with_pipes (
      NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, set_up_child,
      (gpointer) trial, &child, NULL, NULL, &fd, NULL));
  g_assert_no_errno (fcntl (fd, F_SETFL, O_NONBLOCK));
  while (waitpid (child, &status, WNOHANG) == 0)
    {
      if (!ending.disturbed && trial->is_due != NULL && trial->is_due (trial, child))
        ending.disturbed = kill (child, trial->signal) == 0;
      drain (fd, err);
      g_usleep (POLL_MICROSECONDS);
    }
  drain (fd, err);
  close (fd);
  ending.status = WIFEXITED (status) ? WEXITSTATUS (status) : -WTERMSIG (status);
  ending.err = g_strstrip (g_string_free (err, FALSE));
  g_test_message ("%s => %d %s", words, ending.status, ending.err);
  assay_test_assert_no_finding (ending.err);
  return ending;
}

gboolean
has_computed (const Trial *self, GPid child)
{
  clockid_t clock;
  struct timespec used;

  return clock_getcpuclockid (child, &clock) == 0 && clock_gettime (clock, &used) == 0
         && (double) used.tv_sec + 1e-9 * (double) used.tv_nsec >= self->seconds;
}

static void
make_apply (const AssayOption *options, const AssayOption *option, AssaySettings *settings)
{
  for (const AssayOption *other = options; other->name != NULL; other++)
    if (option->one_of != NULL && g_strcmp0 (other->one_of, option->one_of) == 0)
      assay_settings_set (settings, other->name, NULL);

  g_auto (GStrv) condition =
      g_strsplit_set (option->shown_if != NULL ? option->shown_if : "", "=,", -1);

  if (g_strv_length (condition) > 1)
    assay_settings_set (settings, condition[0], condition[1]);
}

char *
prepare_example (const AssayPlugin *plugin, const AssayExample *example, const AssayOption *option,
                 const char *value)
{
  g_autofree char *path = g_strconcat (example->name, plugin->takes_images ? ".png" : ".csv", NULL);
  g_autoptr (AssaySettings) settings = assay_example_make_settings (example);
  GString *words = g_string_new (NULL);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    {
      g_auto (Ending) made = run_trial (&(Trial){ 0 }, "example %s %s", example->name, path);

      g_assert_cmpint (made.status, ==, 0);
    }
  if (option != NULL)
    {
      make_apply (plugin->options, option, settings);
      assay_settings_set (settings, option->name, value);
    }

  g_auto (GStrv) names = assay_settings_dup_names (settings);

  g_string_printf (words, "%s %s --device cpu --threads 2", plugin->name, path);
  for (char **name = names; *name != NULL; name++)
    {
      const AssayOption *known = assay_options_find (plugin->options, *name);
      g_autofree char *quoted = g_shell_quote (assay_settings_get (settings, *name));

      g_string_append_printf (words, " --%s", *name);
      if (known == NULL || known->type != ASSAY_OPTION_FLAG)
        g_string_append_printf (words, "=%s", quoted);
    }
  return g_string_free (words, FALSE);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 (*(char *const *) a, *(char *const *) b);
}

char *
describe_folder (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  if (dir == NULL)
    return NULL;
  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *content = NULL;
      gsize size;

      g_assert_true (g_file_get_contents (path, &content, &size, NULL));

      g_autofree char *sum = g_compute_checksum_for_data (G_CHECKSUM_MD5, (guchar *) content, size);

      g_ptr_array_add (lines, g_strdup_printf ("%s %s\n", name, sum));
    }
  g_ptr_array_sort (lines, compare_lines);
  g_ptr_array_add (lines, NULL);
  return g_strjoinv ("", (char **) lines->pdata);
}

void
add_for_each_plugin (const char *path, GTestDataFunc test)
{
  guint n;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  g_assert_cmpuint (n, >, 0);
  for (guint i = 0; i < n; i++)
    {
      g_autofree char *name = g_strjoin ("/", path, plugins[i]->name, NULL);

      g_test_add_data_func (name, plugins[i], test);
    }
}
