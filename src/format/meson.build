sources += files(
  'listing/printable.cpp',
  'listing/python_repr.cpp',
  'npy/load_npy.cpp',
  'npy/npy_header.cpp',
  'text/load_text.cpp',
  'text/numbers.cpp',
  'text/parser.cpp',
  'text/printer.cpp',
  'text/scanner.cpp',
)
