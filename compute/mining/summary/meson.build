compute_sources += files(
  'histogram.c',
  'moments.c',
  'pool.c',
  'ranks.c',
  'reference.c',
  'summary.c',
  'sweep.c',
  'window.c',
)
