unit_sources += files(
  'base_test.cpp',
  'cuts_test.cpp',
  'models_test.cpp',
)
