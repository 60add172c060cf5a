/* For the tests of projects. Each has a folder of its own, which is the current one. */
#pragma once

#include "model/project/file.h"
#include "model/project/keeper.h"
#include "session.h"
#include "support/files.h"
#include "support/runs.h"

void projects_add_test (const char *path, void (*test) (void));

/* Copies the sample of format 1 and its files into the folder "work". */
#define SAMPLE "work/sample.assay"
void copy_sample (void);

AssayProject *must_load (const char *path);

/* A document with its keeper. */
typedef struct
{
  Session session;
  AssayKeeper *keeper;
} Kept;

/* Waits until it is open. With no path it is empty. */
Kept kept_open (const char *path);
void kept_clear (Kept *self);
void kept_settle (Kept *self);
gboolean kept_save (Kept *self, const char *path, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Kept, kept_clear)
