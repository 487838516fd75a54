unit_sources += files(
  'depth_test.cpp',
  'edit_test.cpp',
  'memory_test.cpp',
  'mutable_repeated_test.cpp',
  'threads_test.cpp',
  'walk_test.cpp',
)
