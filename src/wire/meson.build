sources += files(
  'packed.cpp',
  'token.cpp',
)
