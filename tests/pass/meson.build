unit_sources += files(
  'batch_test.cpp',
  'narrowing_test.cpp',
  'precision_test.cpp',
  'random_edits_test.cpp',
  'rewiring_test.cpp',
  'simplify_test.cpp',
  'sizes_test.cpp',
  'versions_test.cpp',
  'weights_test.cpp',
)
