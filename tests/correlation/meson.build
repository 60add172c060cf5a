foreach name : ['counts', 'large-counts']
  test('correlation-' + name,
    executable('test-correlation-' + name, 'test-' + name + '.c', 'skies.c',
      dependencies: test_support_dep),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

benchmark('correlation-counts',
  executable('bench-correlation-counts', 'bench-counts.c', 'skies.c',
    dependencies: test_support_dep),
  args: ['cpu', '0.1'],
  timeout: 600,
  verbose: true,
)

subdir('plugin')
