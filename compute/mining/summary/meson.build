compute_sources += files(
  'histogram.c',
  'moments.c',
  'ranks.c',
  'reference.c',
  'summary.c',
  'sweep.c',
  'window.c',
)
