/* The errors of libassay. A message names its cause and what to do, and writes an option as its
 * flag (--dimension), which is how the window finds the control to mark. Cancellation is
 * G_IO_ERROR_CANCELLED. */
#pragma once

#include <gio/gio.h>

#define ASSAY_ERROR (assay_error_quark ())

typedef enum
{
  ASSAY_ERROR_USAGE,  /* An option is unknown, malformed or out of range. */
  ASSAY_ERROR_INPUT,  /* The data cannot be read, or does not suit the request. */
  ASSAY_ERROR_MEMORY, /* Host or device memory is too small. */
  ASSAY_ERROR_DEVICE, /* The GPU is absent or failed. */
  ASSAY_ERROR_OUTPUT, /* A file cannot be written. */
} AssayError;

GQuark assay_error_quark (void);

/* Sets an ASSAY_ERROR and gives FALSE, for `return assay_fail (...)`. A macro, so that static
 * analysis sees the FALSE. */
#define assay_fail(error, code, ...)                                                               \
  (g_set_error ((error), ASSAY_ERROR, (code), __VA_ARGS__), FALSE)
