#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"
#include "engine/crew.h"

#define MOST_CALLS 40

typedef struct
{
  atomic_uint calls[MOST_CALLS];
  gsize failing;
} Tally;

static gboolean
count_call (gpointer data, gsize index, GError **error)
{
  Tally *tally = data;

  tally->calls[index]++;
  return index < tally->failing || assay_fail (error, ASSAY_ERROR_INPUT, "%zu", index);
}

static gpointer
share_often (gpointer unused)
{
  for (gsize turn = 0; turn < 300; turn++)
    {
      const gsize count = turn % MOST_CALLS;
      Tally tally = { .failing = MOST_CALLS };

      g_assert_true (assay_crew_share (count, 1 + turn % 3, count_call, &tally, NULL));
      for (gsize i = 0; i < MOST_CALLS; i++)
        g_assert_cmpuint (tally.calls[i], ==, i < count);
    }
  return NULL;
}

static void
test_each_index_once (void)
{
  pthread_t callers[10];

  for (gsize i = 0; i < G_N_ELEMENTS (callers); i++)
    g_assert_cmpint (pthread_create (&callers[i], NULL, share_often, NULL), ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (callers); i++)
    pthread_join (callers[i], NULL);
}

static void
test_failure (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (assay_crew_share (MOST_CALLS, 3, count_call, &(Tally){ .failing = 7 }, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
  g_assert_true (assay_crew_share (7, 3, count_call, &(Tally){ .failing = 7 }, NULL));
}

static void
test_offers (void)
{
  Tally tally = { .failing = MOST_CALLS };
  AssayCrewTask *task = assay_crew_begin (count_call, &tally);

  for (gsize count = 4; count <= 20; count += 4)
    {
      assay_crew_offer (task, count, 3);
      while (assay_crew_help (task))
        continue;
      g_assert_cmpuint (tally.calls[count], ==, 0);
    }
  g_assert_true (assay_crew_end (task, NULL));
  for (gsize i = 0; i < MOST_CALLS; i++)
    g_assert_cmpuint (tally.calls[i], ==, i < 20);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/crew/each-index-once", test_each_index_once);
  g_test_add_func ("/crew/failure", test_failure);
  g_test_add_func ("/crew/offers", test_offers);
  return g_test_run ();
}
