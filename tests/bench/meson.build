benchmark('recurrence',
  executable('bench-recurrence', 'bench-recurrence.c', dependencies: test_support_dep),
  args: ['cpu', '40000'],
  depends: plugin_modules,
  timeout: 600,
  verbose: true,
)

benchmark('glance',
  executable('bench-glance', 'bench-glance.c', dependencies: assay_dep),
  timeout: 600,
  verbose: true,
)
