/* The entry points. R's errors and interrupts are long jumps, so R is called only from this
 * package's own frames, and whatever libassay has allocated is freed by R_ExecWithCleanup(). */
#include "trees.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Utils.h>

#define POLL_MILLISECONDS 50

typedef struct
{
  SEXP request;
  AssayData *data;
  AssayTask *task;
} Call;

static void
clear_cb (void *data)
{
  Call *call = data;

  assay_task_free (call->task);
  assay_data_free (call->data);
}

static SEXP
convert_cb (void *data)
{
  return make_object (((Call *) data)->data);
}

static SEXP
run_cb (void *data)
{
  Call *call = data;
  const AssayData *outcome;

  add_elements (call->data, call->request);
  call->task = assay_task_start (call->data);
  while ((outcome = assay_task_wait (call->task, POLL_MILLISECONDS)) == NULL)
    R_CheckUserInterrupt ();
  return make_object (outcome);
}

/* Frees `data`. */
static SEXP
convert (AssayData *data)
{
  Call call = { .data = data };

  return R_ExecWithCleanup (convert_cb, &call, clear_cb, &call);
}

static SEXP
describe_analyses (void)
{
  return convert (assay_describe_analyses ());
}

static SEXP
describe_devices (void)
{
  return convert (assay_describe_devices ());
}

static SEXP
describe_example (SEXP name)
{
  return convert (assay_describe_example (Rf_translateCharUTF8 (Rf_asChar (name))));
}

static SEXP
run (SEXP request)
{
  Call call = { .request = request, .data = assay_data_new () };

  return R_ExecWithCleanup (run_cb, &call, clear_cb, &call);
}

/* By way of the one function type that any other may be cast to. */
#define ROUTINE(name, arguments)                                                                   \
  {                                                                                                \
#name, (DL_FUNC) (void (*)(void))(name), arguments                                             \
  }

void R_init_assay (DllInfo *library);

void
R_init_assay (DllInfo *library)
{
  static const R_CallMethodDef routines[] = {
    ROUTINE (describe_analyses, 0),
    ROUTINE (describe_devices, 0),
    ROUTINE (describe_example, 1),
    ROUTINE (run, 1),
    { NULL, NULL, 0 },
  };

  R_registerRoutines (library, NULL, routines, NULL, NULL);
  R_useDynamicSymbols (library, FALSE);
}
