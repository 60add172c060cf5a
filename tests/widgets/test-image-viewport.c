/* Which part of an image is in view. */
#include "image/image-viewport.h"
#include "image/image-words.h"

static AssayImageViewport
make_viewport (guint width, guint height)
{
  AssayImageViewport viewport = { 0 };

  assay_image_viewport_set_image (&viewport, width, height);
  assay_image_viewport_set_pane (&viewport, 600, 400);
  return viewport;
}

static void
assert_span (const AssayImageAxis *axis, double zoom, int first, int end)
{
  int span[2];

  assay_image_axis_get_span (axis, zoom, &span[0], &span[1]);
  g_assert_cmpint (span[0], ==, first);
  g_assert_cmpint (span[1], ==, end);
}

static void
test_fit (void)
{
  AssayImageViewport viewport = make_viewport (3000, 1000);
  guint x, y;

  g_assert_cmpfloat (viewport.zoom, ==, 0.2);
  assert_span (&viewport.x, viewport.zoom, 0, 600);
  assert_span (&viewport.y, viewport.zoom, 100, 300);
  g_assert_false (assay_image_viewport_locate (&viewport, 300, 99.9, &x, &y));
  g_assert_true (assay_image_viewport_locate (&viewport, 599.9, 100, &x, &y));
  g_assert_cmpuint (x, ==, 2997);
  g_assert_cmpuint (y, ==, 2);

  assay_image_viewport_set_pane (&viewport, 1500, 900);
  g_assert_cmpfloat (viewport.zoom, ==, 0.5);

  viewport = make_viewport (1000000, 1);
  assert_span (&viewport.y, viewport.zoom, 199, 200);
}

static void
test_steps (void)
{
  static const char *const steps[] = { "200%", "400%", "800%", "1600%", "3200%", "6400%", "6400%" };
  AssayImageViewport viewport = make_viewport (451, 300);

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      assay_image_viewport_zoom_at (&viewport, assay_image_viewport_next_zoom (&viewport, 1), 0, 0);

      g_autofree char *text = assay_zoom_describe (viewport.zoom);

      g_assert_cmpstr (text, ==, steps[i]);
    }
  for (int i = 0; i < 10; i++)
    assay_image_viewport_zoom_at (&viewport, assay_image_viewport_next_zoom (&viewport, -1), 0, 0);
  g_assert_cmpfloat (viewport.zoom, ==, 1);
}

static void
test_zoom_at_pointer (void)
{
  AssayImageViewport viewport = make_viewport (600, 400);
  guint x, y;

  for (int zoom = 3; zoom < 60; zoom += 7)
    {
      assay_image_viewport_zoom_at (&viewport, zoom, 123.5, 301.5);
      g_assert_true (assay_image_viewport_locate (&viewport, 123.5, 301.5, &x, &y));
      g_assert_cmpuint (x, ==, 123);
      g_assert_cmpuint (y, ==, 301);
    }
}

static void
test_pan (void)
{
  AssayImageViewport viewport = make_viewport (600, 400);

  assay_image_viewport_zoom_at (&viewport, 8, 300, 200);
  assay_image_viewport_pan (&viewport, 1e9, -1e9);
  g_assert_cmpfloat (assay_image_axis_get_origin (&viewport.x, 8), ==, 0);
  g_assert_cmpfloat (assay_image_axis_get_origin (&viewport.y, 8), ==, 400 - 3200);
  assay_image_viewport_pan (&viewport, -17, 0);

  assay_image_viewport_set_image (&viewport, 600, 400);
  g_assert_cmpfloat (assay_image_axis_get_origin (&viewport.x, viewport.zoom), ==, -17);
  assay_image_viewport_set_image (&viewport, 1200, 400);
  g_assert_cmpfloat (viewport.zoom, ==, 0.5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/image-viewport/fit", test_fit);
  g_test_add_func ("/image-viewport/steps", test_steps);
  g_test_add_func ("/image-viewport/zoom-at-pointer", test_zoom_at_pointer);
  g_test_add_func ("/image-viewport/pan", test_pan);
  return g_test_run ();
}
