compute_sources += files('rows-survey.c', 'rows.c')

subdir('cluster')
subdir('pca')
subdir('summary')
