foreach name : ['exact', 'fits']
  test('regression-slopes-' + name,
    executable('test-slopes-' + name, 'test-' + name + '.c', 'shapes.c',
      dependencies: test_support_dep),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

benchmark('regression-slopes',
  executable('bench-slopes', 'bench-slopes.c', 'shapes.c', dependencies: test_support_dep),
  args: ['cpu', '100001', '1'],
  timeout: 600,
  verbose: true,
)
