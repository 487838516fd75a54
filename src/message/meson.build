sources += files(
  'arena.cpp',
  'copy.cpp',
  'equality.cpp',
  'message.cpp',
  'reflection.cpp',
  'schema.cpp',
  'slots.cpp',
  'sources.cpp',
  'storage.cpp',
  'walk.cpp',
)
