sources += files(
  'load_text.cpp',
  'numbers.cpp',
  'parser.cpp',
  'printable.cpp',
  'printer.cpp',
  'python_repr.cpp',
  'scanner.cpp',
)
