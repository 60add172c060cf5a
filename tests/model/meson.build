model_session = static_library('model-session', 'projects.c', 'session.c', dependencies: model_dep,
  include_directories: include_directories('..'))

model_tests = [
  'commands',
  'comparison',
  'history',
  'import',
  'keeper',
  'project-file',
  'selection',
  'undo',
]

foreach name : model_tests
  test('model-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: model_session,
      dependencies: [model_dep, test_support_dep, test_tools_dep,
        dependency('libcjson', include_type: 'system')]),
    env: test_env,
    depends: [plugin_modules, assay_cli],
    suite: 'model',
    protocol: 'tap',
    timeout: 300,
  )
endforeach
