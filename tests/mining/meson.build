foreach name : ['cluster-plugin', 'scores']
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: test_support_dep),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

subdir('cluster')
subdir('pca')
subdir('summary')
