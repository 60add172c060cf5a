foreach name : ['counts', 'embedding', 'plugin']
  test('recurrence-' + name,
    executable('test-recurrence-' + name, 'test-' + name + '.c', dependencies: test_support_dep),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
