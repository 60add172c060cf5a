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

foreach name : ['batch', 'plugin', 'scores']
  test('median-' + name,
    executable('test-median-' + name, 'test-@0@.c'.format(name), dependencies: test_support_dep),
    depends: [format_modules, plugin_modules], env: test_env, protocol: 'tap', timeout: 120,
  )
endforeach
