foreach name : ['cluster-plugin', 'cluster-shares', 'preparation', 'scores']
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: test_support_dep),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

benchmark('scores',
  executable('bench-scores', 'bench-scores.c', dependencies: test_support_dep),
  verbose: true,
)

subdir('cluster')
subdir('pca')
subdir('summary')
