cluster_shapes = static_library('cluster-shapes', 'same.c', 'shapes.c', dependencies: assay_dep)

foreach name : ['balance', 'definition', 'fits', 'plugin', 'ranks', 'rows', 'shares']
  test('cluster-' + name,
    executable('test-cluster-' + name, 'test-' + name + '.c',
      link_with: cluster_shapes,
      dependencies: shares_dep,
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

benchmark('cluster',
  executable('bench-cluster', 'bench-cluster.c',
    link_with: cluster_shapes,
    dependencies: test_support_dep,
  ),
  args: ['cpu', 'blobs', 'outliers', 'ties', 'far-apart', 'small-range'],
  timeout: 600,
  verbose: true,
)
