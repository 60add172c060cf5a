subdir('figure')
subdir('image')

if not adwaita_dep.found()
  subdir_done()
endif

# The oldest supported versions: nothing newer is used, and later deprecations stay quiet.
toolkit_dep = declare_dependency(
  dependencies: adwaita_dep,
  compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
    '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  ],
)

widgets_lib = static_library('assay-widgets',
  window_resources,
  'chooser.c',
  'column-picker-choice.c',
  'column-picker.c',
  'completion.c',
  'expression-entry.c',
  'figure-table.c',
  'figure-view-input.c',
  'figure-view-readout.c',
  'figure-view-select.c',
  'figure-view.c',
  'file-picker.c',
  'gestures.c',
  'image-canvas-input.c',
  'image-canvas-keys.c',
  'image-canvas.c',
  'image-view.c',
  'levels-button.c',
  'notice.c',
  'option-entry.c',
  'option-form-slots.c',
  'option-form.c',
  'option-row.c',
  'option-words.c',
  'parts.c',
  'progress-strip.c',
  'remarks.c',
  'results-panel.c',
  'switcher.c',
  'table-grid.c',
  'table-paint.c',
  'table-view-select.c',
  'table-view.c',
  'timing-overlay.c',
  dependencies: [assay_dep, figure_dep, imaging_dep, toolkit_dep],
)

# Linked whole, since nothing names the resources: they register themselves.
widgets_dep = declare_dependency(
  link_whole: widgets_lib,
  include_directories: include_directories('.'),
  dependencies: [assay_dep, figure_dep, imaging_dep, toolkit_dep],
)
