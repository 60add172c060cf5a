/* What is under the pointer. It looks only at the details, so it is quick at any size. */
#pragma once

#include "figure/scene.h"

typedef struct
{
  char *text; /* A few lines, or NULL if there is nothing to say. */

  /* What the text is about: a sample's place, with no size, or a cell. */
  gboolean has_target;
  AssayRect target;
  gsize row; /* The sample's in the file, or 0. */
} AssayReadout;

AssayReadout assay_scene_read_out (const AssayScene *self, AssayPoint place);
