unit_sources += files(
  'depth_test.cpp',
  'edit_test.cpp',
  'walk_test.cpp',
)
