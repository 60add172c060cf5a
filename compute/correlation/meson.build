compute_sources += files(
  'answer.c',
  'count.c',
  'reference.c',
  'sky.c',
)
