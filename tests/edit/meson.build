unit_sources += files(
  'models_test.cpp',
  'narrowing_test.cpp',
  'random_edits_test.cpp',
  'rewiring_test.cpp',
  'sizes_test.cpp',
  'weights_test.cpp',
)
