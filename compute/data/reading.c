#include "data/reading.h"

#include <glib/gi18n-lib.h>

#define MAX_PER_TOPIC 20

void
assay_reading_warn (AssayReading *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_ptr_array_add (self->warnings, g_utf8_make_valid (message, -1));
}

void
assay_reading_suggest (AssayReading *self, const char *option, const char *value)
{
  const AssaySuggestion suggestion = { self->warnings->len - 1, option, g_strdup (value) };

  g_array_append_val (self->suggestions, suggestion);
}

gboolean
assay_reading_admit (AssayReading *self, AssayTopic topic)
{
  return ++self->raised[topic] <= MAX_PER_TOPIC;
}

void
assay_reading_warn_of_rest (AssayReading *self)
{
  static const char *const formats[ASSAY_N_TOPICS] = {
    [ASSAY_TOPIC_STRAYS] = N_ ("More columns have stray cells that were made missing: %s."),
    [ASSAY_TOPIC_GROUPING] = N_ ("More columns were taken to group thousands: %s."),
    [ASSAY_TOPIC_TYPE] = N_ ("More columns may not have the type that was meant: %s."),
    [ASSAY_TOPIC_INFINITY] = N_ ("More columns have infinities that were made missing: %s."),
    [ASSAY_TOPIC_SENTINEL] = N_ ("More columns may mark gaps with nines: %s."),
  };

  for (int topic = 0; topic < ASSAY_N_TOPICS; topic++)
    if (self->raised[topic] > MAX_PER_TOPIC)
      assay_reading_warn (self, _ (formats[topic]),
                          assay_format_count (self->raised[topic] - MAX_PER_TOPIC).text);
}

void
assay_reading_warn_of_infinities (AssayReading *self, const char *column, gsize count)
{
  if (count > 0 && assay_reading_admit (self, ASSAY_TOPIC_INFINITY))
    assay_reading_warn (self,
                        g_dngettext (GETTEXT_PACKAGE,
                                     "Column “%s”: %s infinite value was made missing.",
                                     "Column “%s”: %s infinite values were made missing.", count),
                        column, assay_format_count (count).text);
}

gboolean
assay_reading_add_up (AssayReading *self, guint64 *counts, gsize n, GError **error)
{
  return self->share == NULL || self->share->ranks->add_up (self->share->ranks, counts, n, error);
}

gboolean
assay_fail_no_data (GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT, _ ("There is no data: the table has no rows."));
}

gboolean
assay_fail_no_memory (GError **error)
{
  return assay_fail (error, ASSAY_ERROR_MEMORY, _ ("There is no memory left to read the file."));
}

gboolean
assay_fail_damaged (const char *cause, GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("The file is cut off or damaged (%s). Copy or save it again."), cause);
}
