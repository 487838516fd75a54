sources += files(
  'bytes.cpp',
  'decimal.cpp',
  'error.cpp',
  'escape.cpp',
  'float_text.cpp',
  'limits.cpp',
  'name_map.cpp',
  'near_misses.cpp',
  'place.cpp',
  'sha1.cpp',
  'strings.cpp',
)
