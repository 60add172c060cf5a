compute_sources += files(
  'bisect.c',
  'cluster.c',
  'distinct.c',
  'draws.c',
  'per-row.c',
  'reference.c',
  'sums.c',
)
