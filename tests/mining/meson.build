subdir('cluster')
subdir('pca')
