unit_sources += files(
  'changed_source_test.cpp',
  'guard_test.cpp',
  'hidden_data_test.cpp',
  'movable_test.cpp',
  'save_test.cpp',
  'turns_test.cpp',
)
