#include "module.h"

#include <lapack.h>

int
pca_lapack_solve (const PcaLapackCall *call)
{
  const int first = call->order - call->count + 1;
  const int n_work = PCA_LAPACK_WORK * call->order, n_ints = (PCA_LAPACK_INTS - 2) * call->order;
  const double zero = 0;
  int found = 0, info = 0;

  LAPACK_dstevr ("V", "I", &call->order, call->diagonal, call->beside, &zero, &zero, &first,
                 &call->order, &zero, &found, call->values, call->vectors, &call->order,
                 call->ints + n_ints, call->work, &n_work, call->ints, &n_ints, &info);
  return info == 0 && found != call->count ? -1 : info;
}
