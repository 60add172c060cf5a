test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings',
  'GIO_USE_VFS': 'local',
  'LANGUAGE': '',
  'LC_ALL': 'C.UTF-8',
  # The user's measured speeds are neither read nor replaced.
  'XDG_STATE_HOME': meson.current_build_dir() / 'state',
  # Nor are the user's plugins loaded.
  'XDG_DATA_HOME': meson.current_build_dir() / 'share',
})

# For tests that allocate so often that AddressSanitizer's slow unwinder would take minutes. They
# cannot have G_TEST_OPTION_ISOLATE_DIRS, whose leak only that unwinder can name.
allocating_env = test_env
allocating_env.append('ASAN_OPTIONS', 'fast_unwind_on_malloc=1', separator: ':')

# GTK and Open MPI leak from modules that they unload, which no suppression can name, so under
# AddressSanitizer their tests look for everything but leaks.
leaky_env = allocating_env
leaky_env.append('ASAN_OPTIONS', 'detect_leaks=0', separator: ':')

# A test that installs the build needs all of these.
installed_targets = [assay_cli, format_modules, plugin_modules, catalogues, man_pages]
if with_mpi
  installed_targets += assay_mpi
endif
if adwaita_dep.found()
  installed_targets += [assay_program, window_schemas, desktop_file]
endif

subdir('support')
subdir('data')
subdir('engine')
subdir('beat')
subdir('mining')
subdir('median')
subdir('correlation')
subdir('recurrence')
subdir('regression')
subdir('shaping')
subdir('model')
subdir('cli')
subdir('faults')
subdir('api')
subdir('docs')
subdir('r')
subdir('install')
subdir('plugins')
if with_mpi
  subdir('mpi')
endif
subdir('widgets')
if adwaita_dep.found()
  subdir('gui')
endif
subdir('bench')
if get_option('b_sanitize') != 'none'
  subdir('sanitize')
endif
