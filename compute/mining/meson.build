compute_sources += files('rows-shared.c', 'rows-strip.c', 'rows-survey.c', 'rows.c')

compute_sources += files('scores.c', 'scores-reference.c', 'scores-silhouette.c')

subdir('cluster')
subdir('pca')
subdir('summary')
