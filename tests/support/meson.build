test_support_dep = declare_dependency(
  link_with: static_library('test-support', 'backends.c', 'files.c', 'images.c', 'ranks.c', 'runs.c',
    dependencies: assay_dep),
  include_directories: include_directories('..'),
  dependencies: assay_dep,
)

# Few machines have a German locale installed.
german_locale = []
if import('fs').exists('/usr/share/i18n/locales/de_DE')
  german_locale = custom_target(
    output: 'de_DE.UTF-8',
    command: [find_program('localedef'), '-i', 'de_DE', '-f', 'UTF-8', '@OUTPUT@'],
  )
endif

test_tools_dep = declare_dependency(
  link_with: static_library('test-tools', 'tools.c', dependencies: gio_dep,
    c_args: '-DLOCALE_FOLDER="@0@"'.format(meson.current_build_dir())),
  sources: [german_locale, catalogues],
  include_directories: include_directories('..'),
)
