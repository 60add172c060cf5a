# One routine is needed. Taken from Debian's static reference libraries it is 100 kB, where the shared
# LAPACK may bring 40 MB of OpenBLAS. Elsewhere, any LAPACK will do.
system_libraries = '/usr/lib' / run_command(cc.cmd_array(), '-print-multiarch', check: false).stdout().strip()
lapack_archives = [system_libraries / 'lapack/liblapack.a', system_libraries / 'blas/libblas.a']
if import('fs').exists(lapack_archives[0]) and import('fs').exists(lapack_archives[1])
  lapack_dep = declare_dependency(
    link_args: lapack_archives + ['-l:libgfortran.so.5', '-lm', '-Wl,--exclude-libs,ALL'])
else
  lapack_dep = dependency('lapack', include_type: 'system')
endif

lapack_module = shared_module('lapack', 'module.c',
  name_prefix: '',
  dependencies: lapack_dep,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'assay',
)
