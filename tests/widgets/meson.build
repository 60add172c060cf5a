figure_fixtures = static_library('figure-fixtures', 'fixtures.c', dependencies: figure_dep)

foreach name : ['detail', 'export', 'layers', 'layout', 'loader', 'navigation', 'ticks', 'timing-summary']
  program = executable('test-figure-' + name, 'test-' + name + '.c',
    link_with: figure_fixtures,
    dependencies: figure_dep,
  )
  test('figure-' + name, program, protocol: 'tap', env: test_env, suite: 'widgets')
endforeach
