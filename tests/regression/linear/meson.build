test('regression-linear',
  executable('test-regression-linear', 'test-linear.c', dependencies: test_support_dep),
  env: test_env,
  protocol: 'tap',
  timeout: 120,
)
