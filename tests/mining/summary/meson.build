foreach name : ['statistics', 'plugin']
  test('summary-' + name,
    executable('test-summary-' + name, 'test-' + name + '.c', dependencies: test_support_dep),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
