unit_sources += files(
  'load_stream_test.cpp',
  'load_test.cpp',
  'mapped_files_test.cpp',
)
