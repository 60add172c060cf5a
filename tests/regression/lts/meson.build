foreach name : ['exact', 'fast']
  test('regression-lts-' + name,
    executable('test-regression-lts-' + name, 'test-' + name + '.c',
      dependencies: test_support_dep),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
