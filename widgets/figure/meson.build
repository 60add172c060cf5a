figure_deps = [
  assay_dep,
  dependency('cairo', version: '>= 1.16', include_type: 'system'),
  dependency('pangocairo', version: '>= 1.50', include_type: 'system'),
]
figure_include = include_directories('..')

libfigure = static_library('assay-figure',
  'detail-dense.c',
  'detail-raster.c',
  'detail.c',
  'figure-export.c',
  'layout.c',
  'legend.c',
  'loader.c',
  'navigation.c',
  'paint-frame.c',
  'paint-layer.c',
  'paint-notes.c',
  'paint-picture.c',
  'projection.c',
  'readout.c',
  'restyle.c',
  'samples.c',
  'scene.c',
  'style.c',
  'text.c',
  'theme.c',
  'tick-dates.c',
  'tick-numbers.c',
  'ticks.c',
  'timing-summary.c',
  'tracks.c',
  'viewport-fit.c',
  'viewport.c',
  include_directories: figure_include,
  dependencies: figure_deps,
)

figure_dep = declare_dependency(
  link_with: libfigure,
  include_directories: figure_include,
  dependencies: figure_deps,
)
