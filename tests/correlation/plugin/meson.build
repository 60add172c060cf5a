foreach name : ['catalogues', 'estimates', 'figures']
  test('correlation-' + name,
    executable('test-correlation-' + name, 'test-' + name + '.c', 'surveys.c',
      dependencies: test_support_dep,
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
