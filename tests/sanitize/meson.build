# A finding ends the program with a status that no test expects of a child. Assay survives a
# failed allocation, so the sanitizers must let one fail.
fatal = 'halt_on_error=1:exitcode=99:allocator_may_return_null=1'

# Options that are already in the environment come last, and so count.
sanitizer_env = environment({'G_SLICE': 'always-malloc'})
foreach variable, options : {
  # Only the slow unwinder sees through GLib to the names in leaks.supp; few frames keep it cheap.
  # With GCC 12, the check for use after return misaligns AVX-512 variables.
  'ASAN_OPTIONS': [fatal, 'fast_unwind_on_malloc=0', 'malloc_context_size=8',
    'detect_stack_use_after_return=0'],
  'LSAN_OPTIONS': ['suppressions="@0@"'.format(meson.current_source_dir() / 'leaks.supp'),
    'print_suppressions=0'],
  'TSAN_OPTIONS': [fatal, 'suppressions="@0@"'.format(meson.current_source_dir() / 'races.supp')],
  'UBSAN_OPTIONS': [fatal, 'print_stacktrace=1'],
}
  sanitizer_env.prepend(variable, options, separator: ':')
endforeach

add_test_setup('sanitized',
  env: sanitizer_env,
  exclude_suites: 'unsanitized',
  is_default: true,
  timeout_multiplier: 5,
)
