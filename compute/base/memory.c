#include "base/memory.h"

#include <glib/gi18n-lib.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory-private.h"

/* Asking the kernel costs more than a smaller allocation does. */
#define SMALLEST_CHECKED (16 << 20)

/* Under a limit on addresses, small blocks are checked once they add up to this. As much again
 * must stay free, for GLib's own blocks and for the error. */
#define SMALL_BLOCKS_CHECKED ((gsize) 4 << 20)

/* The first version of cgroups writes a number above this where the second writes "max". */
#define NO_LIMIT ((guint64) 1 << 62)

#define HUGE_PAGE ((guintptr) 2 << 20)

/* The number after `key` in a file of /proc or /sys, or `fallback`. */
static guint64
read_number (const char *path, const char *key, guint64 fallback)
{
  g_autofree char *text = NULL;
  char *end;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return fallback;

  const char *found = strstr (text, key);
  if (found == NULL)
    return fallback;

  const guint64 number = g_ascii_strtoull (found + strlen (key), &end, 10);
  return end == found + strlen (key) ? fallback : number;
}

static guint64
room_under (guint64 limit, guint64 used)
{
  return limit > used ? limit - used : 0;
}

/* A container or a batch job may have a limit at any level of its cgroup's path. */
static guint64
room_along_path (const char *mount, char *group, const char *limit_file, const char *used_key)
{
  guint64 room = G_MAXUINT64;

  for (char *end = group + strlen (group); end != NULL; end = strrchr (group, '/'))
    {
      *end = '\0';
      g_autofree char *max = g_build_filename (mount, group, limit_file, NULL);
      g_autofree char *stat = g_build_filename (mount, group, "memory.stat", NULL);
      const guint64 limit = read_number (max, "", G_MAXUINT64);

      if (limit < NO_LIMIT)
        room = MIN (room, room_under (limit, read_number (stat, used_key, 0)));
    }
  return room;
}

guint64
assay_memory_room_in_cgroups (const char *memberships, const char *mount)
{
  g_auto (GStrv) lines = g_strsplit (memberships, "\n", -1);
  g_autofree char *first_version = g_build_filename (mount, "memory", NULL);
  guint64 least = G_MAXUINT64;

  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, ":", 3);
      guint64 room = G_MAXUINT64;

      if (g_strv_length (fields) < 3)
        continue;
      if (*fields[1] == '\0')
        room = room_along_path (mount, fields[2], "memory.max", "anon ");
      else if (g_str_equal (fields[1], "memory"))
        room = room_along_path (first_version, fields[2], "memory.limit_in_bytes", "total_rss ");
      least = MIN (least, room);
    }
  return least;
}

/* Translated ahead, since that takes memory. */
static const char *last_words;

static gboolean addresses_are_limited;

/* GLib aborts when it is refused a small block or a thread of its own. Nothing can go on then, but
 * the user can be told the cause. */
static void
fatal_error_cb (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  if (strstr (message, "failed to allocate") == NULL && strstr (message, "creating thread") == NULL)
    {
      g_log_default_handler (domain, level, message, data);
      return;
    }
  fputs (last_words, stderr);
  fputc ('\n', stderr);
  _exit (EXIT_FAILURE);
}

void
assay_memory_init (void)
{
  struct rlimit limit;

  /* malloc() reserves 64 MiB of addresses for each thread's arena. Under a limit on addresses, as
   * batch systems set it, those would leave nothing for the data. */
  addresses_are_limited = getrlimit (RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  if (addresses_are_limited)
    mallopt (M_ARENA_MAX, 1);

  last_words = _ ("Assay has run out of memory or threads. Raise the limits on memory and "
                  "processes (ulimit), or close other programs.");
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, fatal_error_cb, NULL);
}

guint64
assay_memory_available (void)
{
  const guint64 free_kib = read_number ("/proc/meminfo", "MemAvailable:", G_MAXUINT64 / 1024);
  g_autofree char *memberships = NULL;
  const guint64 in_cgroup = g_file_get_contents ("/proc/self/cgroup", &memberships, NULL, NULL)
                                ? assay_memory_room_in_cgroups (memberships, "/sys/fs/cgroup")
                                : G_MAXUINT64;
  guint64 room = MIN (free_kib * 1024, in_cgroup);
  struct rlimit limit;

  if (getrlimit (RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    {
      const guint64 mapped = read_number ("/proc/self/statm", "", 0) * sysconf (_SC_PAGESIZE);

      room = MIN (room, room_under (limit.rlim_cur, mapped));
    }
  return room;
}

static gboolean
refuse (double bytes, const char *what, GError **error)
{
  g_autofree char *needed = g_format_size (bytes < 1e19 ? (guint64) bytes : G_MAXUINT64);
  g_autofree char *available = g_format_size (assay_memory_available ());

  return assay_fail (error, ASSAY_ERROR_MEMORY,
                     _ ("Not enough memory for %s: %s needed, %s available. "
                        "Use less data, or close other programs."),
                     what, needed, available);
}

gboolean
assay_memory_check (double bytes, const char *what, GError **error)
{
  return bytes < SMALLEST_CHECKED || bytes <= (double) assay_memory_available ()
         || refuse (bytes, what, error);
}

/* Touching fresh memory in small pages costs more than most of what is then done with it. */
static void
ask_for_huge_pages (char *memory, gsize bytes)
{
  const gsize lead = -(guintptr) memory % HUGE_PAGE;

  if (bytes >= lead + HUGE_PAGE)
    madvise (memory + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

static gboolean
check_small_blocks (gsize bytes, const char *what, GError **error)
{
  static atomic_size_t unchecked;
  const gsize wanted = bytes + 2 * SMALL_BLOCKS_CHECKED;

  if (!addresses_are_limited || atomic_fetch_add (&unchecked, bytes) + bytes < SMALL_BLOCKS_CHECKED)
    return TRUE;
  if (assay_memory_available () < wanted)
    return refuse ((double) wanted, what, error);
  unchecked = 0;
  return TRUE;
}

static gpointer
allocate (gpointer (*try_malloc) (gsize, gsize), gsize count, gsize item_size, const char *what,
          GError **error)
{
  const double bytes = (double) count * (double) item_size;

  if (!assay_memory_check (bytes, what, error)
      || !check_small_blocks (count * item_size, what, error))
    return NULL;

  gpointer memory = try_malloc (MAX (count, 1), MAX (item_size, 1));
  if (memory == NULL)
    refuse (bytes, what, error);
  else
    ask_for_huge_pages (memory, count * item_size);
  return memory;
}

gpointer
assay_alloc (gsize count, gsize item_size, const char *what, GError **error)
{
  return allocate (g_try_malloc0_n, count, item_size, what, error);
}

gpointer
assay_alloc_uncleared (gsize count, gsize item_size, const char *what, GError **error)
{
  return allocate (g_try_malloc_n, count, item_size, what, error);
}
