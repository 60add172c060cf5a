shares_dep = declare_dependency(
  link_with: static_library('shares', 'shares.c', dependencies: test_support_dep),
  include_directories: include_directories('.'),
  dependencies: test_support_dep,
)

foreach name : ['preparation', 'scores']
  test('mining-' + name,
    executable('test-mining-' + name, 'test-' + name + '.c', dependencies: shares_dep),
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
