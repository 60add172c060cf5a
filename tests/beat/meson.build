foreach name : ['peaks', 'plugin']
  test('beat-' + name,
    executable('test-beat-' + name, 'test-' + name + '.c', dependencies: test_support_dep),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

benchmark('beat',
  executable('bench-beat', 'bench-beat.c', dependencies: test_support_dep),
  args: ['cpu', '1000000'],
  depends: plugin_modules,
  timeout: 600,
  verbose: true,
)
