stale_plugin = shared_module('stale', 'stale-plugin.c', name_prefix: '', dependencies: assay_dep)

engine_tests = [
  'anywhere',
  'bench',
  'calibration',
  'crew',
  'groups',
  'options',
  'results',
  'scheduler',
  'select',
  'sharing',
]

foreach name : engine_tests
  test('engine-' + name,
    executable('test-engine-' + name, 'test-' + name + '.c',
      c_args: nvcc.found() ? '-DASSAY_WITH_CUDA' : [],
      dependencies: [test_support_dep, dependency('libcjson', include_type: 'system')],
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

benchmark('transfers',
  executable('bench-transfers', 'bench-transfers.c', dependencies: test_support_dep),
  verbose: true,
)
