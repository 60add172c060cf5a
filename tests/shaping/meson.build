foreach name : ['expressions', 'groups', 'jobs', 'steps']
  test('shaping-' + name,
    executable('test-shaping-' + name, 'test-' + name + '.c', 'commands.c',
      dependencies: [test_support_dep, common_dep],
    ),
    depends: plugin_modules,
    env: test_env,
    protocol: 'tap',
    timeout: 120,
  )
endforeach

benchmark('shaping',
  executable('bench-shaping', 'bench-shaping.c', dependencies: test_support_dep),
  args: '10000000',
  verbose: true,
)
