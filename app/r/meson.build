# R builds the package itself. Its C is compiled here too, for the warnings and for clang-tidy.
r_dep = dependency('libR', include_type: 'system', required: false)
if r_dep.found() and get_option('tests')
  static_library('r-package', 'src/calls.c', 'src/from-r.c', 'src/to-r.c',
    include_directories: api_include,
    dependencies: r_dep.partial_dependency(compile_args: true),
  )
endif
