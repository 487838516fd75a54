sources += files(
  'bytes.cpp',
  'error.cpp',
  'escape.cpp',
  'limits.cpp',
  'name_map.cpp',
  'place.cpp',
  'sha1.cpp',
  'strings.cpp',
)
