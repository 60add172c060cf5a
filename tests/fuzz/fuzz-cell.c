/* One cell: the short cut must agree with the full rules and with strtod, and whatever is read must
 * be written so that it reads the same again. */
#include <math.h>
#include <string.h>

#include "data/calendar.h"
#include "data/cells/plain-number.h"
#include "fuzz.h"

static const AssayCellRules rules = { &(const AssayMarks){ 0 }, TRUE };

static void
check_short_cut (AssaySpan text, const AssayParsedCell *cell, int mark)
{
  const int length = (int) (text.end - text.start);
  g_autofree char *padded =
      g_strdup_printf ("%0*d%.*s", ASSAY_NUMBER_MARGIN, 7, length, text.start);
  const char *const start = padded + ASSAY_NUMBER_MARGIN;
  double value = 0;
  const AssayCellKind kind =
      assay_read_plain_number ((AssaySpan){ start, start + length }, mark, &value);

  if (kind == ASSAY_CELL_WORD)
    return;
  g_assert_cmpint (kind, ==, cell->kind);
  g_assert_cmpmem (&value, sizeof value, &cell->value[mark], sizeof value);
  if (mark == ASSAY_POINT)
    g_assert_cmpfloat (value, ==, g_ascii_strtod (text.start, NULL));
}

static void
check_round_trip (double value, gboolean is_time)
{
  const AssayText text = is_time ? assay_format_time (value) : assay_format_exact (value);
  const AssaySpan span = { text.text, text.text + strlen (text.text) };

  /* Within a second of 1970 a double is finer than the decimals that a time is written with. */
  if (!isnan (value) && !(is_time && fabs (value) < 1))
    g_assert_cmpfloat (assay_cell_read (span, &rules).value[0], ==, value);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *copy = g_strndup ((const char *) data, size);
  const AssaySpan text = assay_span_trim ((AssaySpan){ copy, copy + strlen (copy) });
  const AssayParsedCell cell = assay_cell_read (text, &rules);

  for (int reading = 0; reading < 2; reading++)
    {
      check_short_cut (text, &cell, reading);
      check_round_trip (cell.value[reading],
                        cell.kind >= ASSAY_CELL_TIME && cell.kind <= ASSAY_CELL_UNSURE_ORDER);
    }
  return 0;
}
