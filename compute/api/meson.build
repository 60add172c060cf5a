compute_sources += files(
  'analysis-check.c',
  'analysis-offer.c',
  'analysis.c',
  'data.c',
  'describe.c',
  'export.c',
  'import.c',
  'study-report.c',
  'study-sharing.c',
  'study.c',
  'task.c',
)

api_include = include_directories('.')
install_headers('assay/assay.h', 'assay/plugin.h', subdir: 'assay')

configure_file(
  input: 'assay.pc.in',
  output: 'assay.pc',
  configuration: {
    'VERSION': meson.project_version(),
    'LIB_TO_DATA': lib_to_data,
    'LIB_TO_INCLUDE': run_command('realpath', '-ms',
      '--relative-to', get_option('prefix') / get_option('libdir'),
      get_option('prefix') / get_option('includedir'), check: true).stdout().strip(),
  },
  install_dir: get_option('libdir') / 'pkgconfig',
)
