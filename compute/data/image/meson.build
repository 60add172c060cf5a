compute_sources += files(
  'deflate.c',
  'folder.c',
  'hash.c',
  'image.c',
  'inspect.c',
  'metadata.c',
  'png-chunks.c',
  'png-read.c',
  'png-write.c',
  'stack.c',
  'summary.c',
  'write.c',
)
compute_deps += dependency('libpng', include_type: 'system')
