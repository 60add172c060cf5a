data_support_dep = declare_dependency(
  link_with: static_library('data-support', 'makers.c', 'support.c',
    dependencies: [assay_dep, dependency('zlib')]),
  include_directories: include_directories('.'),
  dependencies: assay_dep,
)

foreach name : ['cells', 'files', 'fits', 'netcdf', 'no-memory', 'npy', 'round-trip', 'short-cuts', 'table-formats', 'text', 'xlsx']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name),
      dependencies: [
        data_support_dep,
        test_tools_dep,
        name == 'netcdf' ? dependency('netcdf', include_type: 'system') : [],
      ],
    ),
    # Run by hand, a test draws a new seed each time.
    args: '--seed=R02S00000001000000020000000300000004',
    depends: format_modules, env: test_env, protocol: 'tap', suite: 'data', timeout: 120,
  )
endforeach

subdir('image')

# With libFuzzer in the build the targets are fuzzers; without, tests that replay their seeds.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
foreach target, seeds : {
  'cell': ['cell'],
  'expression': ['expression'],
  'file': ['fits', 'gzip', 'json', 'npy'],
  'image': ['image'],
  'text': ['text'],
  'xlsx': ['xlsx'],
}
  fuzzer = executable('fuzz-' + target, '../fuzz/fuzz-@0@.c'.format(target), '../fuzz/fuzz.c',
    fuzzing ? [] : '../fuzz/replay.c',
    link_args: fuzzing ? '-fsanitize=fuzzer' : [],
    dependencies: data_support_dep,
  )
  foreach folder : fuzzing ? [] : seeds
    test('seeds-' + folder, fuzzer,
      args: meson.current_source_dir() / '../fuzz/seeds' / folder,
      depends: format_modules, env: test_env, protocol: 'tap', suite: 'data')
  endforeach
endforeach
