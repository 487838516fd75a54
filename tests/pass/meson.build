unit_sources += files(
  'narrowing_test.cpp',
  'random_edits_test.cpp',
  'rewiring_test.cpp',
  'sizes_test.cpp',
  'weights_test.cpp',
)
