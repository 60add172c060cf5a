/* A document with a table open, and a regression set up for it. */
#pragma once

#include "model/runs.h"

typedef struct
{
  AssayDocument *document;
  char *folder, *path;
} Session;

/* Nothing repeats by itself, and a gesture never ends by the clock. */
void session_add_test (const char *path, void (*test) (Session *self));

/* Writes 40 rows of y = slope · x + 1, and opens them. Rows 5 and 30 are far off. */
void session_open_line (Session *self, const char *path, double slope);

/* Waits until nothing is loading, being previewed or running. */
void session_settle (Session *self);

/* An option of the chosen analysis. */
void session_set (Session *self, const char *option, const char *text);
const char *session_get (Session *self, const char *option);

/* Sets the option unless it is NULL, and runs to the end. */
const AssayRun *session_run (Session *self, const char *option, const char *text);

guint session_count_runs (Session *self);
