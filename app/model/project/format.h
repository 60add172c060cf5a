/* A project to and from JSON. `folder` is where the file lies, and is what its paths are relative
 * to; with NULL they are written in full. */
#pragma once

#include "json.h"
#include "project.h"

#define ASSAY_PROJECT_FORMAT "assay-project"

/* The words for AssayOriginKind, ending with NULL. */
extern const char *const assay_origin_kind_names[];

cJSON *assay_project_encode (const AssayProject *self, const char *folder);
AssayProject *assay_project_decode (AssayJson *json, const char *folder);

/* A run's digest, as members of the run's object. */
void assay_digest_encode (const AssayResult *digest, cJSON *run);
AssayResult *assay_digest_decode (AssayJson *json, const cJSON *run);
