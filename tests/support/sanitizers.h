#pragma once

#include <glib.h>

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
