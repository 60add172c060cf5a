compute_sources += files(
  'distributions.c',
  'middle.c',
  'mm.c',
  'ols.c',
  'qr.c',
  'reference.c',
  'reweight.c',
  'subsample.c',
  'team.c',
)
