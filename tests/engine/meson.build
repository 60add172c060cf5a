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
    suite: 'engine',
    timeout: 300,
  )
endforeach

if nvcc.found()
  # It takes all the memory of the GPUs, so nothing may run beside it.
  test('engine-gpu-memory',
    executable('test-engine-gpu-memory', 'test-gpu-memory.c',
      c_args: compute_args,
      dependencies: [test_support_dep, compute_deps],
    ),
    env: test_env,
    is_parallel: false,
    protocol: 'tap',
    timeout: 120,
  )

  # The engine's own code, with a stand-in for CUDA that can be told to fail.
  engine_sources = []
  foreach name : ['cuda/lanes', 'cuda/probe', 'dealer', 'devices', 'flow', 'job', 'placement',
                  'scheduler', 'transfer', 'worker']
    engine_sources += files('../../compute/engine' / name + '.c')
  endforeach
  test('engine-gpu-faults',
    executable('test-engine-gpu-faults', 'test-gpu-faults.c', 'pretend-cuda.c',
      engine_sources,
      c_args: compute_args,
      dependencies: [assay_dep, dependency('threads')],
    ),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endif

# With its own copy of the transfers, which then call the test's lane.
test('engine-transfers',
  executable('test-engine-transfers', 'test-transfers.c',
    '../../compute/engine/flow.c', '../../compute/engine/transfer.c',
    dependencies: assay_dep,
  ),
  env: test_env,
  protocol: 'tap',
  suite: 'engine',
  timeout: 120,
)

benchmark('transfers',
  executable('bench-transfers', 'bench-transfers.c', dependencies: test_support_dep),
  verbose: true,
)
