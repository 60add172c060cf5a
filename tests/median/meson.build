test('median-filters',
  executable('test-median-filters', 'test-filters.c', dependencies: test_support_dep),
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)

benchmark('median-filters',
  executable('bench-median-filters', 'bench-filters.c', dependencies: test_support_dep),
  args: ['cpu', '1024'],
  timeout: 600,
  verbose: true,
)
