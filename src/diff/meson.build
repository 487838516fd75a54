sources += files(
  'describe.cpp',
  'diff.cpp',
  'elements.cpp',
  'pairing.cpp',
)
