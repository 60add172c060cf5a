#include "correlation/grades.h"

#include "base/shared.h"

#define BINADES_PER_GRADE 10
#define ROWS_PER_PIECE 65536

/* A double is below 2 to the power of its binade less this. */
#define BIAS 1022

typedef struct
{
  const CorrelationCatalogue *catalogue;
  guint32 *rows; /* [threads][binades] */
} Census;

static gboolean
count_piece (gpointer data, gsize piece, guint thread, GError **error)
{
  const Census *self = data;
  const gsize end = MIN ((piece + 1) * ROWS_PER_PIECE, self->catalogue->n);
  guint32 *rows = self->rows + (gsize) thread * CORRELATION_BINADES;

  for (gsize i = piece * ROWS_PER_PIECE; i < end; i++)
    rows[correlation_get_binade (self->catalogue->weights[i])]++;
  return TRUE;
}

/* Makes a grade of the binades that hold most rows, so that strays do not divide the bulk. */
static gboolean
take_grade (CorrelationGrades *self, guint32 *rows)
{
  guint32 most = 0, within = 0;
  int top = 0;

  for (int binade = 0; binade < CORRELATION_BINADES - 1; binade++)
    {
      within += rows[binade] - (binade >= BINADES_PER_GRADE ? rows[binade - BINADES_PER_GRADE] : 0);
      if (within > most)
        {
          most = within;
          top = binade;
        }
    }
  if (most == 0)
    return FALSE;

  for (int binade = MAX (top - BINADES_PER_GRADE + 1, 0); binade <= top; binade++)
    if (rows[binade] > 0)
      {
        self->of_binade[binade] = self->n;
        rows[binade] = 0;
      }
  self->exponents[self->n++] = (gint16) (top - BIAS - CORRELATION_WEIGHT_BITS);
  return TRUE;
}

gboolean
correlation_grades_init (CorrelationGrades *self, AssayJob *job,
                         const CorrelationCatalogue *catalogue, GError **error)
{
  *self = (CorrelationGrades){ .n = 1 };
  if (catalogue->weights == NULL)
    return TRUE;

  const gsize size = (gsize) assay_job_get_threads (job) * CORRELATION_BINADES;
  g_autofree guint32 *rows = g_new0 (guint32, size);

  if (!assay_job_for_each (job, assay_divide_up (catalogue->n, ROWS_PER_PIECE), 0, count_piece,
                           &(Census){ catalogue, rows }, error))
    return FALSE;
  for (gsize i = CORRELATION_BINADES; i < size; i++)
    rows[i % CORRELATION_BINADES] += rows[i];

  for (self->n = 0; take_grade (self, rows);)
    continue;
  self->n = MAX (self->n, 1);
  return TRUE;
}
