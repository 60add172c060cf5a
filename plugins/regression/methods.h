/* The fitting methods, and the rules that differ between them. */
#pragma once

#include "engine/plugin.h"
#include "regression/fit.h"

typedef enum
{
  METHOD_LMS,
  METHOD_LMS_PAIRS,
  METHOD_LTS,
  METHOD_THEIL_SEN,
  METHOD_REPEATED_MEDIAN,
  METHOD_MM,
  METHOD_OLS,
} MethodId;

/* What a method makes least, which decides its h and its scale. */
typedef enum
{
  CRITERION_NONE,
  CRITERION_MEDIAN,  /* The h-th smallest squared residual. */
  CRITERION_TRIMMED, /* The sum of the h smallest. */
  CRITERION_SCALE,
  CRITERION_SQUARES,
} Criterion;

typedef struct
{
  RegressionMethod fit;
  AssayCost (*cost) (gsize n, guint predictors, gsize problems, gsize starts);
  Criterion criterion;
  gboolean takes_several; /* Predictors. */
  const char *title;      /* Translatable, as is `if_exact`. */
  const char *if_exact;   /* What an exact answer of it is. */
} Method;

extern const Method methods[];
extern const AssayChoice method_choices[];

static inline gboolean
method_has_h (const Method *self)
{
  return self->criterion == CRITERION_MEDIAN || self->criterion == CRITERION_TRIMMED;
}

const char *method_get_name (const Method *self);

/* These take the number of rows, and of coefficients. */
gsize method_get_fewest_rows (const Method *self, gsize p);
gsize method_get_usual_h (const Method *self, gsize n, gsize p);

/* The scales that follow from the objective of a method that covers h < n rows. */
void method_get_scales (const Method *self, const RegressionProblem *problem, double objective,
                        double *raw_scale, double *scale);
