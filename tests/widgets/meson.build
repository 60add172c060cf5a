figure_fixtures = static_library('figure-fixtures', 'fixtures.c', dependencies: figure_dep)

foreach name : ['detail', 'export', 'layers', 'layout', 'loader', 'navigation', 'selection', 'sheet', 'style', 'ticks', 'timing-summary']
  program = executable('test-figure-' + name, 'test-' + name + '.c',
    link_with: figure_fixtures,
    dependencies: [figure_dep, test_tools_dep],
  )
  test('figure-' + name, program, protocol: 'tap', env: test_env, suite: 'widgets')
endforeach

foreach name : ['image-composition', 'image-viewport']
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: imaging_dep)
  test(name, program, protocol: 'tap', env: test_env, suite: 'widgets')
endforeach

benchmark('image-view',
  executable('bench-image-view', 'bench-image-view.c', dependencies: imaging_dep),
  timeout: 120,
  verbose: true,
)
