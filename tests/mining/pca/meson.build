foreach name : ['fit', 'plugin', 'shares']
  test('pca-' + name,
    executable('test-pca-' + name, 'test-' + name + '.c', dependencies: shares_dep),
    depends: plugin_modules,
    env: allocating_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

benchmark('pca',
  executable('bench-pca', 'bench-pca.c', dependencies: test_support_dep),
  args: ['cpu', '500000', '64', '3'],
  depends: plugin_modules,
  timeout: 600,
  verbose: true,
)
