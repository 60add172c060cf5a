/* The speeds that were measured on this hardware, kept in the user's state folder. */
#pragma once

#include "engine/plugin.h"

typedef struct
{
  double size;     /* Rows or pixels. */
  double seconds;  /* Measured. */
  double estimate; /* The plugin's AssayCost on that kind of device, or 0 if it gave none. */
} AssayCurvePoint;

/* One analysis on one device, by rising size. */
typedef struct
{
  char *analysis;
  char *name;      /* Of the device. GPUs of one model share a curve. */
  int gpu;         /* Its index, or -1 for the CPU. */
  guint threads;   /* Of the CPU. */
  gint64 measured; /* In seconds since 1970. */
  GArray *points;  /* AssayCurvePoint */
} AssayCurve;

typedef struct
{
  GPtrArray *curves;        /* AssayCurve; none is empty. */
  double gpu_start_seconds; /* Loading the driver and starting the contexts; 0 if not measured. */
} AssayCalibration;

AssayCurve *assay_curve_new (const char *analysis, const char *name, int gpu, guint threads);
void assay_curve_unref (AssayCurve *self);

/* The seconds to expect for an estimate, going by how far off those of like size were. NaN if the
 * curve has no estimates. */
double assay_curve_correct (const AssayCurve *self, double estimate);

AssayCalibration *assay_calibration_new (void);
void assay_calibration_free (AssayCalibration *self);

/* Takes a reference, in the place of any curve of the same analysis and device. */
void assay_calibration_add (AssayCalibration *self, const AssayCurve *curve);

/* `gpu_name` is NULL for the CPU. Gives NULL if that was not measured. */
const AssayCurve *assay_calibration_find (const AssayCalibration *self, const char *analysis,
                                          const char *gpu_name);

/* The file for this processor and this version of Assay. Finding it touches no GPU. */
char *assay_calibration_dup_path (void);

/* Never NULL: empty if there is no file, and also if it is damaged, which `damage` then tells. */
AssayCalibration *assay_calibration_load (GError **damage);

/* Adds these measurements to the stored ones. */
gboolean assay_calibration_store (const AssayCalibration *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayCurve, assay_curve_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayCalibration, assay_calibration_free)
