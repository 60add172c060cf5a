compute_include = include_directories('.')

# Each folder adds to these three.
compute_sources = []
compute_cuda_sources = []
compute_deps = [gio_dep, math_dep, dependency('threads')]

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))

lib_to_data = run_command('realpath', '-ms',
  '--relative-to', get_option('prefix') / get_option('libdir'),
  get_option('prefix') / get_option('datadir'), check: true).stdout().strip()

subdir('base')
subdir('data')
subdir('engine')
subdir('shaping')
subdir('api')
subdir('beat')
subdir('correlation')
subdir('mining')
subdir('median')
subdir('recurrence')
subdir('regression')

compute_args = ['-DASSAY_LIB_TO_DATA="@0@"'.format(lib_to_data)]

if nvcc.found()
  # Machine code also serves the later GPUs of its generation. Any other compiles the PTX at first use.
  architectures = get_option('gpu_architectures')
  if architectures == ['auto']
    architectures = get_option('buildtype') == 'release' ? ['all'] : ['90']
  endif
  if architectures == ['all']
    known = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
    architectures = []
    foreach architecture : ['75', '80', '90', '100', '120']
      if 'sm_' + architecture in known
        architectures += architecture
      endif
    endforeach
  endif
  summary('GPU architectures', architectures, list_sep: ' ')

  # Meson's own CUDA support writes no depfiles, so nvcc is driven by custom targets.
  nvcc_args = ['-std=c++17', '-O3', '-lineinfo', '-fmad=false', '-Xcompiler=-fPIC,-Wall',
    '-I' + meson.current_source_dir(), '-gencode=arch=compute_75,code=compute_75']
  foreach architecture : architectures
    nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
  endforeach
  if get_option('werror')
    nvcc_args += '-Werror=all-warnings'
  endif
  foreach source : compute_cuda_sources
    # Named by its whole path, since families have files of the same name.
    object = '@0@'.format(source).underscorify()
    compute_sources += custom_target(
      input: source,
      output: object + '.o',
      depfile: object + '.d',
      command: [nvcc, nvcc_args, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
    )
  endforeach

  fs = import('fs')
  toolkit = fs.parent(fs.parent(
    run_command('readlink', '-f', nvcc.full_path(), check: true).stdout().strip()))
  compute_args += '-DASSAY_WITH_CUDA'
  if toolkit != '/usr'
    compute_args += ['-isystem', toolkit / 'include']
  endif
  # The static runtime lets one binary start on a machine with no driver.
  compute_deps += [
    cc.find_library('cudart_static', dirs: toolkit / 'lib64'),
    cc.find_library('rt'),
    cc.find_library('dl'),
  ]
endif

libassay = shared_library('assay', compute_sources,
  c_args: compute_args + '-fno-semantic-interposition',
  # The library's calls to itself are direct, and no program's own names can capture them.
  link_args: '-Wl,-Bsymbolic-functions',
  include_directories: compute_include,
  dependencies: compute_deps,
  override_options: get_option('optimization') == '2' ? ['optimization=3'] : [],
  soversion: 0,
  install: true,
)

assay_dep = declare_dependency(
  link_with: libassay,
  include_directories: compute_include,
  dependencies: [gio_dep, math_dep],
)

summary('CUDA', nvcc.found(), bool_yn: true)
