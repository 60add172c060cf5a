benchmark('glance',
  executable('bench-glance', 'bench-glance.c', dependencies: assay_dep),
  timeout: 600,
  verbose: true,
)

if adwaita_dep.found()
  foreach name : ['changes', 'window']
    program = executable('bench-' + name, 'bench-@0@.c'.format(name),
      include_directories: include_directories('../gui'),
      link_with: gui_harness,
      dependencies: [window_dep, test_tools_dep],
    )
    foreach part : name == 'window' ? ['frames', 'stalls'] : ['drag', 'separate-runs']
      benchmark(name + '-' + part, xvfb_run,
        args: ['-a', '-s', '-screen 0 1280x720x24 -nolisten tcp', program, '-p', '/' + part],
        env: gui_env,
        depends: plugin_modules,
        timeout: 600,
        verbose: true,
      )
    endforeach
  endforeach
endif
