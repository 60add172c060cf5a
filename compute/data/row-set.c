#include "data/row-set.h"

struct AssayRowSet
{
  guint64 *words;
  gsize n_words;
};

AssayRowSet *
assay_row_set_ref (const AssayRowSet *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear_set (gpointer data)
{
  g_free (((AssayRowSet *) data)->words);
}

void
assay_row_set_unref (AssayRowSet *self)
{
  g_atomic_rc_box_release_full (self, clear_set);
}
