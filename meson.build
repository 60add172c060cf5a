project('assay', 'c', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

app_id = 'org.assay.Assay'

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Assay"',
  '-DGETTEXT_PACKAGE="assay"',
  '-DASSAY_VERSION="@0@"'.format(meson.project_version()),
  '-DASSAY_APP_ID="@0@"'.format(app_id),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  # The definitions round every operation on its own; a fused one is written as fma().
  '-ffp-contract=off',
  '-fno-math-errno',
  '-Wshadow',
  '-Wformat=2',
  '-Wno-format-nonliteral',
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  language: ['c', 'cpp'],
)
add_project_arguments('-Wmissing-prototypes', '-Wstrict-prototypes', '-Wvla', language: 'c')

gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
math_dep = cc.find_library('m')
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system',
  required: get_option('window'))

# Installed programs and plugins find libassay from where they stand, so a prefix can move.
program_rpath = '$ORIGIN/..' / get_option('libdir')

subdir('compute')
subdir('plugins')
subdir('resources')
subdir('widgets')
subdir('app')
subdir('po')
subdir('packaging')
if get_option('tests')
  subdir('tests')
endif
