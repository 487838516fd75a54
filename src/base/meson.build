sources += files(
  'bytes.cpp',
  'decimal.cpp',
  'error.cpp',
  'error_text.cpp',
  'escape.cpp',
  'float_text.cpp',
  'json_reader.cpp',
  'limits.cpp',
  'name_map.cpp',
  'near_misses.cpp',
  'place.cpp',
  'sha1.cpp',
)
