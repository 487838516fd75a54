unit_sources += files(
  'save_test.cpp',
)
