unit_sources += files(
  'operators_test.cpp',
  'rule_cases.cpp',
  'rules_test.cpp',
  'shapes_test.cpp',
  'size_test.cpp',
)
