compute_sources += files('formats.c', 'gzip.c', 'json-runs.c', 'json.c', 'npy-header.c', 'npy.c', 'text.c')
compute_deps += [
  dependency('zlib', include_type: 'system'),
  dependency('libcjson', include_type: 'system'),
  cc.find_library('dl'),
]

# These are loaded on demand, and then take libassay's symbols from the process.
format_modules = []
foreach name, module : {
  'fits': {
    'sources': files('fits/fits.c', 'fits/header.c'),
    'libraries': ['cfitsio'],
  },
  'jpeg': {
    'sources': files('jpeg.c'),
    'libraries': ['libjpeg'],
  },
  'tiff': {
    'sources': files('tiff/handle.c', 'tiff/layout.c', 'tiff/pixels.c', 'tiff/read.c',
      'tiff/write.c'),
    'libraries': ['libtiff-4'],
  },
  'netcdf': {
    'sources': files('netcdf/classic.c', 'netcdf/conventions.c', 'netcdf/dataset.c',
      'netcdf/netcdf.c'),
    'libraries': ['netcdf'],
  },
  'xlsx': {
    'sources': files('xlsx/package.c', 'xlsx/sheet.c', 'xlsx/workbook.c', 'xlsx/xlsx.c'),
    'libraries': ['expat', 'libzip'],
  },
}
  module_deps = [gio_dep, math_dep]
  foreach library : module['libraries']
    module_deps += dependency(library, include_type: 'system')
  endforeach
  format_modules += shared_module(name, module['sources'],
    name_prefix: '',
    include_directories: compute_include,
    dependencies: module_deps,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: get_option('libdir') / 'assay' / 'formats',
  )
endforeach
