foreach name : ['rows']
  test('mining-' + name,
    executable('test-mining-' + name, 'test-' + name + '.c', dependencies: test_support_dep),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
