stale_plugin = shared_module('stale', 'stale-plugin.c', name_prefix: '', dependencies: assay_dep)

foreach name : ['bench', 'calibration', 'crew', 'groups', 'options', 'results', 'scheduler']
  test('engine-' + name,
    executable('test-engine-' + name, 'test-' + name + '.c',
      dependencies: [test_support_dep, dependency('libcjson', include_type: 'system')],
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
  )
endforeach
