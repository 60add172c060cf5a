faults_child = static_library('faults-child', 'child.c', dependencies: test_support_dep)

foreach name : ['absurd-sizes', 'cancel', 'changed-input', 'memory', 'writing']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: [faults_child, cli_program],
      dependencies: [test_support_dep, common_dep, cjson_dep]),
    depends: [assay_cli, format_modules, plugin_modules],
    env: test_env,
    protocol: 'tap',
    suite: 'faults',
    timeout: 300,
  )
endforeach
