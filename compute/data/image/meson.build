compute_sources += files(
  'deflate.c',
  'image.c',
  'metadata.c',
  'png-chunks.c',
  'png-read.c',
  'png-write.c',
  'stack.c',
  'write.c',
)
compute_deps += dependency('libpng', include_type: 'system')
