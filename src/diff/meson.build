sources += files(
  'diff.cpp',
)
