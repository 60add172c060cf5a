#pragma once

#include <glib.h>
#include <string.h>

/* For a test that limits or measures memory: a sanitizer reserves terabytes of address space and
 * holds freed blocks back. Returns whether the test was skipped. */
static inline gboolean
assay_test_skip_if_sanitized (void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  g_test_skip ("A sanitizer manages this program's memory");
  return TRUE;
#else
  return FALSE;
#endif
}

/* For what a child wrote to its standard error. Meson shows only a failed test's own. */
static inline void
assay_test_assert_no_finding (const char *messages)
{
  if (strstr (messages, "Sanitizer") != NULL || strstr (messages, "runtime error:") != NULL)
    g_error ("A child has this finding:\n%s", messages);
}
