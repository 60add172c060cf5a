foreach name, library : {'jpeg': 'libjpeg', 'png': 'zlib', 'tiff': 'libtiff-4'}
  test(name,
    executable('test-' + name, 'test-@0@.c'.format(name), 'checks.c',
      dependencies: [data_support_dep, test_support_dep, dependency(library, include_type: 'system')],
    ),
    depends: format_modules, env: test_env, protocol: 'tap', suite: 'data', timeout: 120,
  )
endforeach

benchmark('images',
  executable('bench-images', 'bench-images.c', dependencies: test_support_dep),
  depends: [format_modules, plugin_modules], timeout: 600, verbose: true,
)
