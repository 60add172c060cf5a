model_tests = [
]

foreach name : model_tests
  test('model-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: model_dep),
    env: test_env,
    depends: [plugin_modules, assay_cli],
    suite: 'model',
    protocol: 'tap',
    timeout: 300,
  )
endforeach
