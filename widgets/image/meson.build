# All of the image view that needs no toolkit.
imaging_dep = declare_dependency(
  link_with: static_library('assay-imaging',
    'comparison.c',
    'composition.c',
    'image-viewport.c',
    'image-words.c',
    'levels.c',
    'pyramid.c',
    'sampler.c',
    include_directories: include_directories('..'),
    dependencies: assay_dep,
    override_options: get_option('optimization') == '2' ? ['optimization=3'] : [],
  ),
  include_directories: include_directories('..'),
  dependencies: assay_dep,
)
