compute_sources += files('fit.c')

subdir('linear')
subdir('lms')
subdir('lts')
subdir('pairs')
subdir('slopes')
