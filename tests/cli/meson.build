cli_program = static_library('cli-program', 'program.c', dependencies: test_support_dep)

foreach name : ['cli', 'for-paper', 'german', 'projects']
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: cli_program,
      dependencies: [test_support_dep, test_tools_dep]),
    depends: [assay_cli, format_modules, plugin_modules],
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach
