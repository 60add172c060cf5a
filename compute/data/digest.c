#include "data/digest.h"

#include <nettle/sha2.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#define BLOCK ((gsize) 256 << 10)
#define NICENESS 10

struct AssayDigest
{
  AssayFile *file;
  atomic_bool stop;
  char hex[2 * SHA256_DIGEST_SIZE + 1];

  pthread_mutex_t lock; /* Guards the two below. */
  pthread_t thread;
  gboolean running;
};

static void *
hash_file (void *data)
{
  AssayDigest *self = data;
  g_autoptr (AssayFile) file = g_steal_pointer (&self->file);
  g_autofree guint8 *block = g_malloc (BLOCK);
  const guint64 size = assay_file_get_size (file);
  guint8 digest[SHA256_DIGEST_SIZE];
  struct sha256_ctx context;

  sha256_init (&context);
  for (guint64 offset = 0; offset < size; offset += BLOCK)
    {
      const gsize length = MIN (BLOCK, size - offset);

      if (self->stop || !assay_file_read (file, offset, length, block, NULL))
        return NULL;
      sha256_update (&context, length, block);
    }
  sha256_digest (&context, sizeof digest, digest);
  for (gsize i = 0; i < sizeof digest; i++)
    g_snprintf (self->hex + 2 * i, 3, "%02x", digest[i]);
  return NULL;
}

/* The hash is wanted last, and should not hold up a worker that the others wait for. */
static void *
hash_in_background (void *data)
{
  setpriority (PRIO_PROCESS, gettid (), getpriority (PRIO_PROCESS, getpid ()) + NICENESS);
  return hash_file (data);
}

AssayDigest *
assay_digest_start (AssayFile *file)
{
  AssayDigest *self = g_new0 (AssayDigest, 1);

  self->file = assay_file_ref (file);
  pthread_mutex_init (&self->lock, NULL);
  self->running = assay_file_get_size (file) > BLOCK
                  && pthread_create (&self->thread, NULL, hash_in_background, self) == 0;
  if (!self->running)
    hash_file (self);
  return self;
}

const char *
assay_digest_wait (AssayDigest *self)
{
  pthread_mutex_lock (&self->lock);
  if (self->running)
    pthread_join (self->thread, NULL);
  self->running = FALSE;
  pthread_mutex_unlock (&self->lock);
  return self->hex[0] != '\0' ? self->hex : NULL;
}

void
assay_digest_free (AssayDigest *self)
{
  self->stop = TRUE;
  assay_digest_wait (self);
  pthread_mutex_destroy (&self->lock);
  g_free (self);
}
