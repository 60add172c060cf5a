lms_shapes = static_library('lms-shapes', 'shapes.c', dependencies: assay_dep)

test('regression-lms',
  executable('test-regression-lms', 'test-lms.c', link_with: lms_shapes,
    dependencies: test_support_dep),
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)

benchmark('regression-lms',
  executable('bench-lms', 'bench-lms.c', link_with: lms_shapes, dependencies: assay_dep),
  args: ['cpu', '100000'],
  timeout: 600,
  verbose: true,
)
