foreach name : ['statistics', 'plugin', 'shares']
  test('summary-' + name,
    executable('test-summary-' + name, 'test-' + name + '.c', dependencies: shares_dep),
    depends: plugin_modules,
    env: allocating_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
