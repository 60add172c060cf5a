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

if adwaita_dep.found()
  bench_window = executable('bench-window', 'bench-window.c',
    include_directories: include_directories('../gui'),
    link_with: gui_harness,
    dependencies: window_dep,
  )
  foreach name : ['frames', 'stalls']
    benchmark('window-' + name, xvfb_run,
      args: ['-a', '-s', '-screen 0 1280x720x24 -nolisten tcp', bench_window, '-p', '/' + name],
      env: gui_env,
      depends: plugin_modules,
      timeout: 600,
      verbose: true,
    )
  endforeach
endif
