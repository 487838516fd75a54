unit_sources += files(
  'json_test.cpp',
  'printable_test.cpp',
  'safetensors_test.cpp',
  'text_format_test.cpp',
)
