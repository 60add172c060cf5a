#include "data/text/runs.h"

#include "data/cells/plain-number.h"

#ifdef __x86_64__
#include <immintrin.h>

/* With so many decimals, it depends on the other digits whether the mark might group thousands. */
#define GROUP 3

/* For the window that a cell ends. */
typedef struct
{
  AssayWindow least, range; /* Of the bytes that may stand at each place. */
  AssayWindow optional;     /* Where a cell may have begun later, or have its minus. */
  AssayWindow order;        /* Moves the digits together. */
  double divisor;
} Form;

static gboolean
find_form (Form *form, AssaySpan cell, char mark)
{
  const int tail = cell.end[-1] == '\r';
  const char *const found = memchr (cell.start, mark, cell.end - cell.start);
  const int decimals = found != NULL ? (int) (cell.end - tail - found - 1) : 0;
  const int last = ASSAY_WINDOW - 1 - tail, point = found != NULL ? last - decimals : -1;

  if (cell.end - cell.start > ASSAY_EXACT_DIGITS || !g_ascii_isdigit (cell.end[-1 - tail])
      || decimals == GROUP || memchr (cell.start, 'e', cell.end - cell.start) != NULL
      || memchr (cell.start, 'E', cell.end - cell.start) != NULL)
    return FALSE;
  for (int i = 0; i < ASSAY_WINDOW; i++)
    {
      form->least[i] = i == point ? mark : i > last ? '\r' : '0';
      form->range[i] = i == point || i > last ? 0 : 9;
      form->optional[i] = i < (found != NULL ? point : last) ? G_MAXUINT8 : 0;
      form->order[i] = i - tail - (i - tail <= point);
    }
  form->divisor = 1;
  for (int i = 0; i < decimals; i++)
    form->divisor *= 10;
  return TRUE;
}

ASSAY_AVX2 static inline __m256i
join_windows (AssayWindow low, AssayWindow high)
{
  return _mm256_set_m128i ((__m128i) high, (__m128i) low);
}

/* Each half's number, twice. It is below 2^52, and so is the fraction of a double. */
ASSAY_AVX2 static inline __m256d
convert_digits (__m256i digits)
{
  const __m256i twos = _mm256_maddubs_epi16 (digits, _mm256_set1_epi16 (1 << 8 | 10));
  const __m256i fours = _mm256_madd_epi16 (twos, _mm256_set1_epi32 (1 << 16 | 100));
  const __m256i eights =
      _mm256_madd_epi16 (_mm256_packs_epi32 (fours, fours), _mm256_set1_epi32 (1 << 16 | 10000));
  const __m256i whole =
      _mm256_mul_epu32 (eights, _mm256_set1_epi64x (100000000)) + _mm256_srli_epi64 (eights, 32);

  return (__m256d) (whole | (__m256i) _mm256_set1_pd (0x1p52)) - 0x1p52;
}

ASSAY_AVX2 static guint
read_pairs (AssayTextIndex index, guint first, guint end, guint column, const Form *form,
            double *values)
{
  const __m256i least = join_windows (form->least, form->least);
  const __m256i range = join_windows (form->range, form->range);
  const __m256i optional = join_windows (form->optional, form->optional);
  const __m256i order = join_windows (form->order, form->order);
  const __m256d divisor = _mm256_set1_pd (form->divisor);
  gsize line = first;

  for (; line + 2 <= end; line += 2, values += 2)
    {
      const AssaySpan a = assay_text_index_get_field (&index, line, column);
      const AssaySpan b = assay_text_index_get_field (&index, line + 1, column);

      if (((a.end - a.start) | (b.end - b.start)) > ASSAY_EXACT_DIGITS)
        break;

      const __m256i windows = join_windows (assay_window_load (a.end - ASSAY_WINDOW),
                                            assay_window_load (b.end - ASSAY_WINDOW));
      const __m256i filled =
          join_windows (assay_keep_last (a.end - a.start), assay_keep_last (b.end - b.start))
          & ~_mm256_cmpeq_epi8 (windows, _mm256_set1_epi8 (' '));
      const __m256i begun = _mm256_slli_si256 (filled, 1);
      const __m256i minus = _mm256_cmpeq_epi8 (windows, _mm256_set1_epi8 ('-')) & filled;
      const __m256i digits = _mm256_sub_epi8 (windows, least);
      const __m256i fitting = _mm256_cmpeq_epi8 (_mm256_min_epu8 (digits, range), digits) & filled;

      if (_mm256_movemask_epi8 (fitting | ((minus | ~filled) & ~begun & optional)) != -1)
        break;

      const __m256i unsigned_halves = _mm256_cmpeq_epi64 (minus, _mm256_setzero_si256 ());
      const __m256i signs = ~(unsigned_halves & _mm256_shuffle_epi32 (unsigned_halves, 0x4e))
                            & _mm256_set1_epi64x (G_MININT64);
      const __m256d sizes =
          convert_digits (_mm256_shuffle_epi8 (digits & fitting, order)) / divisor;
      const __m256d numbers = (__m256d) ((__m256i) sizes | signs);

      _mm_storeu_pd (values, _mm256_castpd256_pd128 (_mm256_permute4x64_pd (numbers, 2 << 2)));
    }
  return line - first;
}
#endif

guint
assay_read_run (const AssayTextIndex *index, guint first, guint end, guint column, char mark,
                double *values)
{
#ifdef __x86_64__
  Form form;

  if (find_form (&form, assay_text_index_get_field (index, first - 1, column), mark))
    return read_pairs (*index, first, end, column, &form, values);
#endif
  return 0;
}
