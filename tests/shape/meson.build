unit_sources += files(
  'rule_cases.cpp',
  'rules_test.cpp',
  'shapes_test.cpp',
  'size_test.cpp',
)
