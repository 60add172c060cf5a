foreach name : ['counts', 'embedding', 'plugin']
  test('recurrence-' + name,
    executable('test-recurrence-' + name, 'test-' + name + '.c', dependencies: test_support_dep),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

benchmark('recurrence',
  executable('bench-recurrence', 'bench-recurrence.c', dependencies: test_support_dep),
  args: ['cpu', '40000'],
  depends: plugin_modules,
  timeout: 600,
  verbose: true,
)
