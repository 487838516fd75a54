sources += files(
  'bytes.cpp',
  'error.cpp',
  'escape.cpp',
  'limits.cpp',
  'name_map.cpp',
  'near_misses.cpp',
  'place.cpp',
  'sha1.cpp',
  'strings.cpp',
)
