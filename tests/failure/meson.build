# What happens when the caller has a bug, and when memory runs out.
if host_machine.system() != 'windows'
  unit_sources += files('abort_test.cpp')
endif

# It replaces glibc's malloc, as a sanitizer would too.
replaces_malloc = not meson.is_cross_build() and get_option('b_sanitize') == 'none'
can_fail_malloc = replaces_malloc and get_option('exceptions') and cpp.has_function('__libc_malloc')
if can_fail_malloc
  test(
    'out_of_memory',
    executable(
      'out_of_memory',
      'checking.cpp',
      'copying.cpp',
      'failing_malloc.cpp',
      'out_of_memory.cpp',
      dependencies: test_support,
      override_options: unoptimised + ['unity=off'],
    ),
    timeout: 300,
  )
endif
