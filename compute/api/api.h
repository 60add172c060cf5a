/* What the files behind <assay/assay.h> share. */
#pragma once

#include "api/assay/assay.h"
#include "engine/run.h"

/* These take over `column` and `image`. */
void api_add_column (AssayData *parent, const char *name, AssayDataKind kind, AssayColumn *column);
void api_add_page (AssayData *parent, const char *name, AssayImage *image);

void api_add_nothing (AssayData *parent, const char *name);
void api_add_number (AssayData *parent, const char *name, double number);
void api_add_count (AssayData *parent, const char *name, guint64 count);
void api_add_flag (AssayData *parent, const char *name, gboolean flag);

/* NULL becomes nothing. */
void api_add_text (AssayData *parent, const char *name, const char *text);

/* NULL for data of another kind. */
const AssayColumn *api_get_column (const AssayData *data);
const AssayImage *api_get_page (const AssayData *data);

/* From the engine's objects to trees. */
void api_export_table (AssayData *parent, const char *name, const AssayTable *table);
void api_export_stack (AssayData *parent, const char *name, const AssayStack *stack);
AssayData *api_export_result (const AssayPlugin *plugin, const AssayResult *result);
AssayData *api_export_error (const GError *error);

/* A request in the engine's terms. */
typedef struct
{
  const AssayPlugin *plugin;
  AssaySettings *settings;
  GPtrArray *inputs;
  AssayResult *extras; /* Holds the inputs that options name, and the warnings of importing. */
} ApiRequest;

gboolean api_request_init (ApiRequest *self, const AssayData *data, GError **error);
void api_request_clear (ApiRequest *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ApiRequest, api_request_clear)
