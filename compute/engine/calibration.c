#include "engine/calibration.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#include "data/output.h"
#include "engine/devices.h"

/* The file is a GKeyFile: this group, and then one for each curve. */
#define HEAD "Speeds"

#define NUMBERS_PER_POINT (sizeof (AssayCurvePoint) / sizeof (double))
#define MOST_SIZE 1e15
#define LATEST_TIME G_GINT64_CONSTANT (100000000000)

AssayCurve *
assay_curve_new (const char *analysis, const char *name, int gpu, guint threads)
{
  AssayCurve *self = g_atomic_rc_box_new (AssayCurve);

  *self = (AssayCurve){ g_strdup (analysis),
                        g_utf8_make_valid (name, -1),
                        gpu,
                        threads,
                        g_get_real_time () / G_USEC_PER_SEC,
                        g_array_new (FALSE, FALSE, sizeof (AssayCurvePoint)) };
  return self;
}

static AssayCurve *
curve_ref (const AssayCurve *self)
{
  return g_atomic_rc_box_acquire ((AssayCurve *) self);
}

static void
curve_clear (gpointer data)
{
  AssayCurve *self = data;

  g_free (self->analysis);
  g_free (self->name);
  g_array_unref (self->points);
}

void
assay_curve_unref (AssayCurve *self)
{
  g_atomic_rc_box_release_full (self, curve_clear);
}

double
assay_curve_correct (const AssayCurve *self, double estimate)
{
  const AssayCurvePoint *below = NULL, *above = NULL;

  for (guint i = 0; i < self->points->len && above == NULL; i++)
    {
      const AssayCurvePoint *point = &g_array_index (self->points, AssayCurvePoint, i);

      if (point->estimate > 0)
        *(point->estimate < estimate ? &below : &above) = point;
    }

  /* A straight line on logarithmic axes between points, and the nearest one's error beyond. */
  if (below != NULL && above != NULL)
    return below->seconds
           * pow (above->seconds / below->seconds,
                  log (estimate / below->estimate) / log (above->estimate / below->estimate));

  const AssayCurvePoint *nearest = below != NULL ? below : above;
  return nearest != NULL ? estimate * nearest->seconds / nearest->estimate : NAN;
}

AssayCalibration *
assay_calibration_new (void)
{
  AssayCalibration *self = g_new0 (AssayCalibration, 1);

  self->curves = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_curve_unref);
  return self;
}

void
assay_calibration_free (AssayCalibration *self)
{
  g_ptr_array_unref (self->curves);
  g_free (self);
}

const AssayCurve *
assay_calibration_find (const AssayCalibration *self, const char *analysis, const char *gpu_name)
{
  for (guint i = 0; i < self->curves->len; i++)
    {
      const AssayCurve *curve = self->curves->pdata[i];

      if (g_str_equal (curve->analysis, analysis)
          && g_strcmp0 (curve->gpu >= 0 ? curve->name : NULL, gpu_name) == 0)
        return curve;
    }
  return NULL;
}

void
assay_calibration_add (AssayCalibration *self, const AssayCurve *curve)
{
  const AssayCurve *old =
      assay_calibration_find (self, curve->analysis, curve->gpu >= 0 ? curve->name : NULL);

  g_ptr_array_add (self->curves, curve_ref (curve));
  g_ptr_array_remove (self->curves, (gpointer) old);
}

char *
assay_calibration_dup_path (void)
{
  const AssayCpuInfo *cpu = assay_devices_get_cpu ();
  g_autofree char *hardware = g_strdup_printf ("%s\n%u\n%d\n%s", cpu->name, cpu->threads,
                                               (int) assay_devices_get_simd (), ASSAY_VERSION);
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, hardware, -1);
  g_autofree char *name = g_strdup_printf ("speeds-%.12s.ini", hash);

  return g_build_filename (g_get_user_state_dir (), "assay", name, NULL);
}

static gboolean
is_sound (const AssayCurve *curve)
{
  double smaller = 0;

  for (guint i = 0; i < curve->points->len; i++)
    {
      const AssayCurvePoint *point = &g_array_index (curve->points, AssayCurvePoint, i);

      if (!(point->size > smaller && point->size < MOST_SIZE && point->seconds > 0
            && point->estimate >= 0 && isfinite (point->seconds + point->estimate)))
        return FALSE;
      smaller = point->size;
    }
  return curve->points->len > 0 && curve->gpu >= -1 && curve->threads > 0 && curve->measured >= 0
         && curve->measured < LATEST_TIME;
}

static gboolean
read_curve (AssayCalibration *self, GKeyFile *file, const char *group)
{
  gsize n = 0;
  g_autoptr (GError) error = NULL;
  g_autofree char *analysis = g_key_file_get_string (file, group, "analysis", NULL);
  g_autofree char *name = g_key_file_get_string (file, group, "name", NULL);
  g_autofree double *numbers = g_key_file_get_double_list (file, group, "points", &n, NULL);
  const int gpu = g_key_file_get_integer (file, group, "gpu", &error);
  const int threads = g_key_file_get_integer (file, group, "threads", NULL);

  if (analysis == NULL || name == NULL || error != NULL || n % NUMBERS_PER_POINT != 0)
    return FALSE;

  g_autoptr (AssayCurve) curve = assay_curve_new (analysis, name, gpu, MAX (threads, 0));

  curve->measured = g_key_file_get_int64 (file, group, "measured", NULL);
  g_array_append_vals (curve->points, numbers, n / NUMBERS_PER_POINT);
  assay_calibration_add (self, curve);
  return is_sound (curve);
}

static gboolean
read_file (AssayCalibration *self, GKeyFile *file)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  self->gpu_start_seconds = g_key_file_get_double (file, HEAD, "gpu-start", NULL);
  for (char **group = groups; *group != NULL; group++)
    if (!g_str_equal (*group, HEAD) && !read_curve (self, file, *group))
      return FALSE;
  return g_key_file_has_group (file, HEAD) && self->gpu_start_seconds >= 0
         && isfinite (self->gpu_start_seconds);
}

AssayCalibration *
assay_calibration_load (GError **damage)
{
  g_autofree char *path = assay_calibration_dup_path ();

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return assay_calibration_new ();

  g_autoptr (AssayCalibration) self = assay_calibration_new ();
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *shown = g_filename_display_name (path);

  if (g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, NULL) && read_file (self, file))
    return g_steal_pointer (&self);
  g_set_error (damage, ASSAY_ERROR, ASSAY_ERROR_INPUT,
               _ ("The measured speeds in %s are damaged, and were ignored. Measuring again, as "
                  "with “assay-cli bench”, replaces them."),
               shown);
  return assay_calibration_new ();
}

static gboolean
write_file (FILE *stream, gconstpointer data, GError **error)
{
  const AssayCalibration *self = data;
  g_autoptr (GKeyFile) file = g_key_file_new ();

  g_key_file_set_double (file, HEAD, "gpu-start", self->gpu_start_seconds);
  for (guint i = 0; i < self->curves->len; i++)
    {
      const AssayCurve *curve = self->curves->pdata[i];
      g_autofree char *group = g_strdup_printf ("Curve %u", i + 1);

      g_key_file_set_string (file, group, "analysis", curve->analysis);
      g_key_file_set_string (file, group, "name", curve->name);
      g_key_file_set_integer (file, group, "gpu", curve->gpu);
      g_key_file_set_integer (file, group, "threads", (int) curve->threads);
      g_key_file_set_int64 (file, group, "measured", curve->measured);
      g_key_file_set_double_list (file, group, "points", &g_array_index (curve->points, double, 0),
                                  NUMBERS_PER_POINT * curve->points->len);
    }

  g_autofree char *text = g_key_file_to_data (file, NULL, NULL);
  fputs (text, stream);
  return TRUE;
}

gboolean
assay_calibration_store (const AssayCalibration *self, GError **error)
{
  g_autoptr (AssayCalibration) all = assay_calibration_load (NULL);
  g_autofree char *path = assay_calibration_dup_path ();
  g_autofree char *folder = g_path_get_dirname (path);

  for (guint i = 0; i < self->curves->len; i++)
    assay_calibration_add (all, self->curves->pdata[i]);
  if (self->gpu_start_seconds > 0)
    all->gpu_start_seconds = self->gpu_start_seconds;

  if (g_mkdir_with_parents (folder, 0700) != 0)
    return assay_fail (error, ASSAY_ERROR_OUTPUT, _ ("Cannot write to the folder %s: %s."), folder,
                       g_strerror (errno));
  return assay_write_file (path, write_file, all, error);
}
