unit_sources += files(
  'guard_test.cpp',
  'save_test.cpp',
  'turns_test.cpp',
)
