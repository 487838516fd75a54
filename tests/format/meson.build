unit_sources += files(
  'printable_test.cpp',
  'text_format_test.cpp',
)
