# What the cluster, pca and summary plugins share.
mining_dep = declare_dependency(
  link_with: static_library('mining-shared',
    'apply.c', 'columns.c', 'guesses.c', 'numbering.c', 'preparation.c', 'sample.c',
    dependencies: assay_dep,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
  include_directories: include_directories('.'),
  dependencies: assay_dep,
)
