subdir('cluster')
subdir('pca')
subdir('summary')
