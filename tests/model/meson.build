model_session = static_library('model-session', 'session.c', dependencies: model_dep)

model_tests = [
  'comparison',
  'history',
  'undo',
]

foreach name : model_tests
  test('model-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: model_session,
      dependencies: model_dep),
    env: test_env,
    depends: [plugin_modules, assay_cli],
    suite: 'model',
    protocol: 'tap',
    timeout: 300,
  )
endforeach
