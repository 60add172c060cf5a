#include "figure/detail-private.h"

/* In pixels: how finely the pointer picks. */
#define PICK_SIZE 3

/* One pass that keeps the samples in view, and thins them once there are too many to draw. */
typedef struct
{
  const AssayLayer *layer;
  const AssayProjection *projection;
  GArray *samples;

  AssaySample previous;
  AssayPoint previous_place;
  gboolean previous_kept;

  /* For each square of PICK_SIZE, whether it has its sample. NULL while all are kept. */
  guint8 *picked;
  gsize pick_columns;
} Selection;

/* Whether any of what the sample draws may be in view: for joined layers, the stretch up to it. */
static gboolean
is_in_view (const Selection *self, const AssaySample *sample, AssayPoint place)
{
  const AssayRect near = assay_rect_grow (self->projection->area, ASSAY_MARKER_REACH);
  AssayPoint from = self->previous_place;
  AssayInterval across, down;

  switch (self->layer->kind)
    {
    case ASSAY_LAYER_LINE:
      return assay_rect_contains (near, place) || assay_rect_clip_segment (near, &from, &place);
    case ASSAY_LAYER_SEGMENTS:
      from = assay_sample_anchor (sample, self->layer, self->projection);
      return assay_rect_clip_segment (near, &from, &place);
    case ASSAY_LAYER_BAND:
      across = (AssayInterval){ fmin (from.x, place.x), fmax (from.x, place.x) };
      break;
    default:
      if (!assay_sample_span (sample, self->layer, self->projection, &across, &down)
          || down.max < near.y || down.min > near.y + near.height)
        return FALSE;
      break;
    }
  return isfinite (sample->y) && across.max >= near.x && !(across.min > near.x + near.width);
}

static void
keep_if_first_there (Selection *self, const AssaySample *sample, AssayPoint place)
{
  const AssayRect area = self->projection->area;

  if (!assay_rect_contains (area, place))
    return;

  const gsize column = (gsize) (place.x - area.x) / PICK_SIZE;
  const gsize row = (gsize) (place.y - area.y) / PICK_SIZE;
  guint8 *picked = &self->picked[row * self->pick_columns + column];

  if (!*picked)
    g_array_append_val (self->samples, *sample);
  *picked = TRUE;
}

static void
keep_if_in_view (Selection *self, const AssaySample *sample, AssayPoint place)
{
  const AssayLayerKind kind = self->layer->kind;
  const gboolean joined = kind == ASSAY_LAYER_LINE || kind == ASSAY_LAYER_BAND;
  const gboolean kept = is_in_view (self, sample, place);

  if (kept && joined && !self->previous_kept && sample->index > 0)
    g_array_append_val (self->samples, self->previous);
  if (kept)
    g_array_append_val (self->samples, *sample);
  self->previous = *sample;
  self->previous_place = place;
  self->previous_kept = kept;

  if (self->samples->len > ASSAY_FEW_SAMPLES)
    {
      const AssayRect area = self->projection->area;

      self->pick_columns = (gsize) area.width / PICK_SIZE + 2;
      self->picked = g_malloc0_n (self->pick_columns, (gsize) area.height / PICK_SIZE + 2);
    }
}

static void
select_samples (gpointer data, const AssaySample *samples, gsize n)
{
  Selection *self = data;

  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    {
      if (self->picked != NULL)
        keep_if_first_there (self, sample,
                             assay_sample_anchor (sample, self->layer, self->projection));
      else
        keep_if_in_view (self, sample, assay_sample_place (sample, self->projection));
    }
}

static gboolean
reduce_rows (AssayDetail *self, const AssayLayer *layer, GCancellable *cancellable, GError **error)
{
  Selection selection = {
    .layer = layer,
    .projection = &self->request.projection,
    .samples = self->samples,
    .previous_place = { NAN, NAN },
  };
  const gboolean scanned = assay_layer_scan (layer, select_samples, &selection, cancellable, error);
  const gboolean is_dense = selection.picked != NULL;

  g_free (selection.picked);
  return scanned && (!is_dense || assay_detail_draw_dense (self, layer, cancellable, error));
}

static AssayDetail *
new_empty (const AssayDetailRequest *request)
{
  AssayDetail *self = g_atomic_rc_box_new0 (AssayDetail);

  self->request = *request;
  self->request.selection = NULL;
  self->samples = g_array_new (FALSE, FALSE, sizeof (AssaySample));
  return self;
}

static gboolean
reduce (AssayDetail *self, const AssayLayer *layer, GCancellable *cancellable, GError **error)
{
  if (layer->kind == ASSAY_LAYER_RASTER)
    return assay_detail_draw_raster (self, layer->raster, cancellable, error);
  if (layer->kind == ASSAY_LAYER_POINTS)
    return assay_detail_count_points (self, layer, NULL, cancellable, error);
  return reduce_rows (self, layer, cancellable, error);
}

AssayDetail *
assay_detail_new (const AssayLayer *layer, const AssayDetailRequest *request,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (AssayDetail) self = new_empty (request);

  if (!reduce (self, layer, cancellable, error))
    return NULL;
  if (request->selection != NULL && assay_layer_has_rows (layer))
    {
      self->selected = new_empty (request);
      if (!assay_detail_count_points (self->selected, layer, request->selection, cancellable,
                                      error))
        return NULL;
    }
  return g_steal_pointer (&self);
}

AssayDetail *
assay_detail_ref (AssayDetail *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_detail (gpointer data)
{
  AssayDetail *self = data;

  g_array_unref (self->samples);
  g_free (self->picture.pixels);
  g_free (self->values);
  g_free (self->firsts);
  g_clear_pointer (&self->selected, assay_detail_unref);
}

void
assay_detail_unref (AssayDetail *self)
{
  g_atomic_rc_box_release_full (self, clear_detail);
}

gboolean
assay_detail_request_equal (const AssayDetailRequest *a, const AssayDetailRequest *b)
{
  return assay_projection_matches (&a->projection, &b->projection) && a->theme == b->theme
         && a->scale == b->scale;
}
