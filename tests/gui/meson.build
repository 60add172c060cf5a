xvfb_run = find_program('xvfb-run')

# No display, session bus or setting of the user's is touched.
gui_env = leaky_env
gui_env.set('GDK_BACKEND', 'x11')
gui_env.set('GSK_RENDERER', 'cairo')
gui_env.set('GTK_A11Y', 'none')
gui_env.set('GSETTINGS_BACKEND', 'memory')
gui_env.set('DBUS_SESSION_BUS_ADDRESS', 'disabled:')

gui_harness = static_library('gui-harness',
  'choosing.c', 'controls.c', 'harness.c', 'images.c', 'input.c', 'oven.c', 'steps.c',
  dependencies: [window_dep, test_tools_dep])

gui_tests = [
  'access',
  'batch',
  'devices',
  'endurance',
  'form',
  'history',
  'images',
  'importing',
  'mishaps',
  'offers',
  'paper',
  'plugins',
  'project',
  'results',
  'runs',
  'selection',
  'shaping',
  'shaping-jobs',
  'shortcuts',
  'sources',
  'stopping',
  'table',
  'tasks-fit',
  'tasks-german',
  'tasks-results',
]

foreach name : gui_tests
  program = executable('test-' + name, 'test-@0@.c'.format(name),
    link_with: [gui_harness, figure_fixtures],
    dependencies: [window_dep, test_support_dep, test_tools_dep, cjson_dep],
  )
  test(name, xvfb_run,
    args: ['-a', '-s', '-screen 0 1280x720x24 -nolisten tcp', program],
    env: gui_env,
    depends: [plugin_modules, outside_plugins, assay_cli, assay_program],
    suite: 'gui',
    protocol: 'tap',
    timeout: 600,
    # Two of xvfb-run that start together can pick the same display.
    is_parallel: false,
  )
endforeach
