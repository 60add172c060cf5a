# The user's work, with no GTK in it. The window and assay-cli share it.
model_lib = static_library('assay-model',
  'definition.c',
  'document-runs.c',
  'document-shaping.c',
  'document-sources.c',
  'document-styles.c',
  'document.c',
  'export-job.c',
  'opener.c',
  'order.c',
  'preview.c',
  'previewer.c',
  'recipe-load.c',
  'recipe.c',
  'runner.c',
  'source.c',
  'time-guess.c',
  dependencies: common_dep,
)

model_dep = declare_dependency(link_with: model_lib, dependencies: common_dep)
